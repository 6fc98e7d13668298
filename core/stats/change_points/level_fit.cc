#include "core/stats/change_points/level_fit.h"

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <numeric>

#include "core/stats/change_points/noise_model.h"
#include "core/stats/change_points/separation.h"
#include "core/stats/change_points/tuning.h"
#include "core/stats/numerics/order.h"

namespace benchwatch::stats {

std::vector<double> SharesOfPlaces(absl::Span<const double> nats) {
  const double best = std::ranges::max(nats);
  std::vector<double> shares(nats.begin(), nats.end());
  double total = 0;
  for (double& share : shares) {
    share = std::exp(kLevelTuning.trust * (share - best));
    total += share;
  }
  for (double& share : shares) share /= total;
  return shares;
}

ChangeLocation Locate(int first, absl::Span<const double> nats) {
  const double least = std::ranges::max(nats) - kLevelTuning.ruled_out_nats;
  for (; nats.front() < least; ++first) nats.remove_prefix(1);
  while (nats.back() < least) nats.remove_suffix(1);
  // The posterior median is more often near the true place than the mode is.
  std::vector<double> mass = SharesOfPlaces(nats);
  std::partial_sum(mass.begin(), mass.end(), mass.begin());
  const auto median = std::ranges::lower_bound(mass, mass.back() / 2);
  return {.likeliest = first + static_cast<int>(median - mass.begin()),
          .earliest = first,
          .latest = first + static_cast<int>(nats.size()) - 1,
          .nats = {nats.begin(), nats.end()}};
}

LevelFit::LevelFit(absl::Span<const double> values, double min_step)
    : values_(values),
      noise_(NoiseScale(values, kNoiseTuning.least * min_step)),
      cells_(ToCells(values, noise_)),
      table_(HeavyTailedGains()) {
  const int penalty =
      static_cast<int>(kGainPerNat * kLevelTuning.penalty *
                       std::log(static_cast<double>(cells_.size()) + 10));
  SetStarts(BestPartition(cells_, table_, penalty));
  table_ = LearnGains(CellResiduals());
  SetStarts(BestPartition(cells_, table_, penalty));
  SplitOffRuns();
  Prune();
}

absl::Span<const int> LevelFit::CellsOf(const Stretch& stretch) const {
  return absl::MakeSpan(cells_).subspan(stretch.begin, stretch.size());
}

LevelFit::Stretch LevelFit::MakeStretch(int begin, int end) const {
  return {begin, end, BestLevel(CellsOf({begin, end}), table_)};
}

void LevelFit::SetStarts(const std::vector<int>& starts) {
  stretches_.clear();
  for (size_t i = 0; i < starts.size(); ++i) {
    stretches_.push_back(MakeStretch(
        starts[i], i + 1 < starts.size() ? starts[i + 1]
                                         : static_cast<int>(cells_.size())));
  }
  JoinShortStretches();
}

std::vector<int> LevelFit::CellResiduals() const {
  std::vector<int> residuals = cells_;
  for (const Stretch& stretch : stretches_) {
    for (int i = stretch.begin; i < stretch.end; ++i) {
      residuals[i] -= stretch.level.cell;
    }
  }
  return residuals;
}

// Removes the change at the start of the stretch with this index.
void LevelFit::Join(int index) {
  stretches_[index - 1] =
      MakeStretch(stretches_[index - 1].begin, stretches_[index].end);
  stretches_.erase(stretches_.begin() + index);
}

// A short stretch is a spike, and goes to the neighbour that it is closer to.
void LevelFit::JoinShortStretches() {
  for (int i = 0; i < std::ssize(stretches_) && stretches_.size() > 1;) {
    if (stretches_[i].size() >= kLastingPoints) {
      ++i;
      continue;
    }
    const auto distance = [&](int other) {
      return std::abs(stretches_[other].level.cell - stretches_[i].level.cell);
    };
    const bool to_next = i == 0 || (i + 1 < std::ssize(stretches_) &&
                                    distance(i + 1) < distance(i - 1));
    Join(to_next ? i + 1 : i);
  }
}

// Points that are much noisier than the rest agree on no level, so the search
// takes them for spikes, however many come in a row.
void LevelFit::SplitOffRuns() {
  const std::vector<int> residuals = CellResiduals();
  const auto side = [&](int i) {
    return (residuals[i] > kFarCells ? 1 : 0) -
           (residuals[i] < -kFarCells ? 1 : 0);
  };
  std::vector<int> starts;
  for (const Stretch& stretch : stretches_) {
    starts.push_back(stretch.begin);
    for (int begin = stretch.begin, end = begin; end < stretch.end;
         begin = end) {
      while (end < stretch.end && side(end) == side(begin)) ++end;
      const int needed =
          end == std::ssize(cells_) ? kLastingPoints : kLevelTuning.far_run;
      if (side(begin) == 0 || end - begin < needed) continue;
      if (begin > starts.back()) starts.push_back(begin);
      if (end < stretch.end) starts.push_back(end);
    }
  }
  if (starts.size() > stretches_.size()) SetStarts(starts);
}

// What the stretch and the one before gain together for each place of the
// change between them, from the second point of the earlier one on.
std::vector<int> LevelFit::StartGains(int index) const {
  const Stretch& before = stretches_[index - 1];
  const Stretch& after = stretches_[index];
  // The farther apart the levels, the less likely a spike lands on the other.
  const double apart = std::abs(after.level.cell - before.level.cell);
  const int clear_gain =
      apart < kFarCells
          ? 0
          : static_cast<int>(kGainPerNat * (kLevelTuning.far_spike_nats +
                                            std::log(apart / kFarCells)));
  std::vector<int> gains;
  gains.reserve(after.end - before.begin);
  for (int i = before.begin, gain = 0; i + 1 < after.end; ++i) {
    const int as_before = table_.At(cells_[i] - before.level.cell);
    const int as_after = table_.At(cells_[i] - after.level.cell);
    gain += as_before - as_after;
    if (as_before == 0 && as_after > 0) gain -= clear_gain;
    if (as_before > 0 && as_after == 0) gain += clear_gain;
    gains.push_back(gain);
  }
  return gains;
}

// At least 1 for a change that is significant.
double LevelFit::Strength(int index) const {
  const Stretch& before = stretches_[index - 1];
  const Stretch& after = stretches_[index];
  return MannWhitneySeparation(CellsOf(before), before.level.cell,
                               CellsOf(after), after.level.cell);
}

double LevelFit::EvidenceOf(int index) const {
  const Stretch& before = stretches_[index - 1];
  const Stretch& after = stretches_[index];
  const int gain = before.level.gain + after.level.gain -
                   MakeStretch(before.begin, after.end).level.gain;
  return static_cast<double>(gain) / kGainPerNat;
}

// Backward elimination: removes the weakest change until all are significant.
void LevelFit::Prune() {
  std::vector<double> strengths;
  for (int i = 1; i < std::ssize(stretches_); ++i) {
    strengths.push_back(Strength(i));
  }
  while (!strengths.empty()) {
    const auto weakest = std::ranges::min_element(strengths);
    if (*weakest >= 1) break;
    const int index = static_cast<int>(weakest - strengths.begin()) + 1;
    strengths.erase(weakest);
    Join(index);
    for (const int near : {index - 1, index}) {
      if (near > 0 && near < std::ssize(stretches_)) {
        strengths[near - 1] = Strength(near);
      }
    }
  }
}

std::vector<Segment> LevelFit::Segments() const {
  std::vector<Segment> segments;
  segments.reserve(stretches_.size());
  for (const Stretch& stretch : stretches_) {
    segments.push_back(
        {stretch.begin, stretch.end,
         Median(values_.subspan(stretch.begin, stretch.size()))});
  }
  return segments;
}

ChangeLocation LevelFit::LocationOf(int index) const {
  const Stretch& before = stretches_[index - 1];
  const Stretch& after = stretches_[index];
  const std::vector<int> gains = StartGains(index);
  // Each change keeps to its own half of a stretch.
  const int first = after.begin - (before.size() - 1) / 2;
  const int last = after.begin + (after.size() - 1) / 2;
  std::vector<double> nats;
  nats.reserve(last + 1 - first);
  for (int at = first; at <= last; ++at) {
    nats.push_back(static_cast<double>(gains[at - before.begin - 1]) /
                   kGainPerNat);
  }
  return Locate(first, nats);
}

}  // namespace benchwatch::stats
