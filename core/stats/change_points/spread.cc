#include "core/stats/change_points/spread.h"

#include <algorithm>
#include <cmath>
#include <optional>

#include "core/stats/change_points/share_shift.h"
#include "core/stats/change_points/tuning.h"
#include "core/stats/numerics/order.h"

namespace benchwatch::stats {
namespace {

// The median size of a standard normal value.
constexpr double kMedianDeviation = 0.6745;

// How far each trial of each point lies from its level.
class TrialResiduals {
 public:
  void Add(double deviation) { all_.push_back(deviation); }
  void EndPoint() { starts_.push_back(all_.size()); }

  int size() const { return static_cast<int>(starts_.size()) - 1; }

  // Those of the points from `begin` up to but not including `end`.
  absl::Span<const double> Of(int begin, int end) const {
    return absl::MakeSpan(all_).subspan(starts_[begin],
                                        starts_[end] - starts_[begin]);
  }

  // Tallies those beyond `limit`, either way, for the points from `begin` on.
  // Returns how many points have any.
  int CountFar(int begin, double limit, absl::Span<Tally> tallies) const {
    int points = 0;
    const size_t* start = &starts_[begin];
    for (Tally& tally : tallies) {
      tally = {0, static_cast<int>(start[1] - start[0])};
      for (size_t i = start[0]; i < start[1]; ++i) {
        tally.hits += std::abs(all_[i]) > limit ? 1 : 0;
      }
      points += tally.hits > 0 ? 1 : 0;
      ++start;
    }
    return points;
  }

 private:
  std::vector<double> all_;
  std::vector<size_t> starts_ = {0};
};

// The median absolute deviation (MAD), scaled to a standard deviation.
double RobustDeviation(absl::Span<const double> deviations) {
  std::vector<double> sizes(deviations.size());
  std::ranges::transform(deviations, sizes.begin(),
                         [](double value) { return std::abs(value); });
  return Median(sizes) / kMedianDeviation;
}

std::vector<double> Above(absl::Span<const double> deviations, double limit) {
  std::vector<double> above;
  for (const double deviation : deviations) {
    if (deviation > limit) above.push_back(deviation);
  }
  return above;
}

class SpreadSearch {
 public:
  SpreadSearch(const TrialResiduals& trials, double min_step)
      : trials_(trials), min_step_(min_step) {}

  // Appends, in order, the changes among the points from `begin` to `end`.
  void Search(int begin, int end, std::vector<SpreadChange>& changes) const {
    const std::optional<SpreadChange> change = Strongest(begin, end);
    if (!change) return;
    Search(begin, change->place.likeliest, changes);
    changes.push_back(*change);
    Search(change->place.likeliest, end, changes);
  }

 private:
  // Tries ever larger limits for what counts as far from the level.
  std::optional<SpreadChange> Strongest(int begin, int end) const {
    const int count = end - begin;
    const bool several_trials = std::ssize(trials_.Of(begin, end)) >= 3 * count;
    const int min_points = several_trials ? kLastingPoints : 2 * kLastingPoints;
    const int min_far = several_trials ? kLastingPoints : kLastingPoints + 1;
    // A long series has more places at which chance can look like a change.
    const double surcharge =
        2 * std::log(std::max(1.0, count / kSpreadTuning.usual_points));
    std::optional<SpreadChange> strongest;
    double most = kSpreadTuning.unmistakable_nats;
    std::vector<Tally> tallies(count);
    for (double limit = kSpreadTuning.first_limit * min_step_;
         trials_.CountFar(begin, limit, absl::MakeSpan(tallies)) >= min_far;
         limit *= kSpreadTuning.limit_growth) {
      const auto consider = [&](int from, int to, double charge) {
        const ShareShift shift = FindShareShift(
            absl::MakeSpan(tallies).subspan(from, to - from), min_points);
        const double evidence = shift.evidence - charge;
        if (evidence < most) return shift;
        const auto change = Describe(shift, limit, begin + from, begin + to);
        if (change &&
            (IsUnmistakable(*change) || evidence >= kSpreadTuning.nats)) {
          most = evidence;
          strongest = change;
          strongest->provisional =
              evidence < kSpreadTuning.recent_nats &&
              trials_.size() - change->place.likeliest < kMaturePoints;
        }
        return shift;
      };
      const ShareShift shift = consider(0, count, surcharge);
      // A mode that came and went shows only once one calm side is cut off.
      if (strongest || shift.evidence < 1) continue;
      const bool later = shift.share_after > shift.share_before;
      const int at = shift.place.likeliest;
      consider(later ? at : 0, later ? count : at,
               surcharge + kSpreadTuning.second_look_nats);
    }
    return strongest;
  }

  bool IsUnmistakable(const SpreadChange& change) const {
    const double calm = std::min(change.before.noise, change.after.noise);
    return change.slow_offset >=
           kSpreadTuning.unmistakable_offset * std::max(min_step_, calm);
  }

  // Nothing if the change is too small to matter.
  std::optional<SpreadChange> Describe(const ShareShift& shift, double limit,
                                       int begin, int end) const {
    const auto [low, high] = std::minmax(shift.share_before, shift.share_after);
    if (high < std::max(kSpreadTuning.least_far_share,
                        kSpreadTuning.share_factor * low))
      return std::nullopt;
    const int at = begin + shift.place.likeliest;
    const auto before = trials_.Of(begin, at);
    const auto after = trials_.Of(at, end);
    SpreadChange change{
        .place = {at, begin + shift.place.earliest, begin + shift.place.latest},
        .begin = begin,
        .end = end,
        .widened = shift.share_after > shift.share_before,
        .before = {RobustDeviation(before)},
        .after = {RobustDeviation(after)}};
    const auto wild = change.widened ? after : before;
    const double wide = (change.widened ? change.after : change.before).noise;
    const double calm = (change.widened ? change.before : change.after).noise;

    const std::vector<double> slow = Above(wild, limit);
    const double offset = slow.empty() ? 0 : Median(slow);
    if (offset >= kSpreadTuning.slow_offset * std::max(min_step_, calm)) {
      const auto share = [&](absl::Span<const double> side) {
        return static_cast<double>(Above(side, offset / 2).size()) /
               side.size();
      };
      change.slow_offset = offset;
      change.before.slow_share = share(before);
      change.after.slow_share = share(after);
      if (change.widened ==
          (change.after.slow_share > change.before.slow_share))
        return change;
    } else if (wide >=
               std::max(kSpreadTuning.noise_factor * calm, calm + min_step_)) {
      return change;
    }
    return std::nullopt;
  }

  const TrialResiduals& trials_;
  double min_step_;
};

}  // namespace

std::vector<SpreadChange> FindSpreadChanges(absl::Span<const double> residuals,
                                            const HiddenSpread& hidden,
                                            double min_step) {
  const auto& [trials, removed] = hidden;
  const int count = static_cast<int>(residuals.size());
  TrialResiduals from_level;
  for (int i = 0; i < count; ++i) {
    const double residual = residuals[i] + (removed.empty() ? 0 : removed[i]);
    if (trials.empty() || trials[i].empty()) {
      from_level.Add(residual);
    } else {
      for (const double trial : trials[i]) {
        from_level.Add(trial + residual);
      }
    }
    from_level.EndPoint();
  }
  std::vector<SpreadChange> changes;
  SpreadSearch(from_level, min_step).Search(0, count, changes);
  for (size_t i = 1; i < changes.size(); ++i) {
    changes[i - 1].end = changes[i].place.likeliest;
    changes[i].begin = changes[i - 1].place.likeliest;
  }
  return changes;
}

}  // namespace benchwatch::stats
