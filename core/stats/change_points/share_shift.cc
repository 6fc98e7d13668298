#include "core/stats/change_points/share_shift.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <vector>

#include "core/stats/change_points/tuning.h"

namespace benchwatch::stats {
namespace {

double CountTimesLog(int count) {
  static const auto kSmall = [] {
    std::array<double, 1024> table{};
    for (size_t i = 1; i < table.size(); ++i) table[i] = i * std::log(i);
    return table;
  }();
  return count < std::ssize(kSmall) ? kSmall[count] : count * std::log(count);
}

double TallyLikelihood(int hits, int trials) {
  return CountTimesLog(hits) + CountTimesLog(trials - hits) -
         CountTimesLog(trials);
}

// How many times more the hits vary than independent trials would; at least 1.
double Overdispersion(absl::Span<const Tally> tallies,
                      const ShareShift& shift) {
  double expected = 0;
  double squares = 0;
  double products = 0;
  double previous = 0;
  for (int i = 0; const Tally& tally : tallies) {
    const double share =
        i++ < shift.place.likeliest ? shift.share_before : shift.share_after;
    const double surplus = tally.hits - share * tally.trials;
    expected += tally.trials * share * (1 - share);
    squares += surplus * surplus;
    products += surplus * previous;
    previous = surplus;
  }
  if (expected == 0) return 1;
  const double chance = squares / std::sqrt(tallies.size());
  return std::max(1.0,
                  (squares + 2 * std::max(0.0, products - chance)) / expected);
}

}  // namespace

ShareShift FindShareShift(absl::Span<const Tally> tallies, int min_points) {
  const int count = static_cast<int>(tallies.size());
  if (count < 2 * min_points) return {};
  std::vector<Tally> sums(count + 1);
  for (int i = 0; i < count; ++i) {
    sums[i + 1] = {sums[i].hits + tallies[i].hits,
                   sums[i].trials + tallies[i].trials};
  }
  const Tally all = sums.back();
  const auto likelihood = [&](int at) {
    return TallyLikelihood(sums[at].hits, sums[at].trials) +
           TallyLikelihood(all.hits - sums[at].hits,
                           all.trials - sums[at].trials);
  };
  const double unchanged = TallyLikelihood(all.hits, all.trials);
  double best = unchanged + 1;
  int at = 0;
  for (int i = min_points; i <= count - min_points; ++i) {
    // The best place is always next to a hit.
    if (tallies[i - 1].hits + tallies[i].hits == 0) continue;
    if (const double here = likelihood(i); here > best) {
      best = here;
      at = i;
    }
  }
  if (at == 0) return {};

  ShareShift shift{
      .place = {at, at, at},
      .share_before = static_cast<double>(sums[at].hits) / sums[at].trials,
      .share_after = static_cast<double>(all.hits - sums[at].hits) /
                     (all.trials - sums[at].trials)};
  const double overdispersion = Overdispersion(tallies, shift);
  shift.evidence = (best - unchanged) / overdispersion;
  const double least = best - kSpreadTuning.ruled_out_nats * overdispersion;
  ChangeLocation& place = shift.place;
  while (place.earliest > 1 && likelihood(place.earliest - 1) > least) {
    --place.earliest;
  }
  while (place.latest + 1 < count && likelihood(place.latest + 1) > least) {
    ++place.latest;
  }
  return shift;
}

}  // namespace benchwatch::stats
