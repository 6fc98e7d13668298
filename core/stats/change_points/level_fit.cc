#include "core/stats/change_points/level_fit.h"

#include <algorithm>
#include <cmath>
#include <cstdlib>

#include "core/stats/change_points/noise_model.h"
#include "core/stats/change_points/separation.h"
#include "core/stats/numerics/order.h"

namespace benchwatch::stats {
namespace {

// Noise below this share of the smallest step of interest counts as that much.
constexpr double kLeastNoise = 0.2;
// Multiples of ln(points) that a change must gain to be tried, and to be kept.
constexpr double kTrialPenalty = 1.3;
constexpr double kFinalPenalty = 1.5;

// What a change must gain, in a series of `count` points.
int ChangePenalty(double factor, size_t count) {
  return static_cast<int>(kGainPerNat * factor *
                          std::log(static_cast<double>(count) + 10));
}

}  // namespace

LevelFit::LevelFit(absl::Span<const double> values, double min_step)
    : values_(values),
      noise_(NoiseScale(values, kLeastNoise * min_step)),
      cells_(ToCells(values, noise_)),
      table_(HeavyTailedGains()) {
  const int penalty = ChangePenalty(kTrialPenalty, cells_.size());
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
  // A run that ended sooner was a burst of noise.
  constexpr int kEndedRun = 6;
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
      const int needed = end == std::ssize(cells_) ? kLastingPoints : kEndedRun;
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
  const auto spike_share = [&](const Stretch& stretch) {
    const auto spikes = std::ranges::count_if(CellsOf(stretch), [&](int cell) {
      return table_.At(cell - stretch.level.cell) == 0;
    });
    return (spikes + 0.5) / (stretch.size() + 10);
  };
  // A point that fits neither level goes with the side that has more such.
  const int spike_gain = static_cast<int>(
      kGainPerNat * std::log(spike_share(before) / spike_share(after)));
  // The farther apart the levels, the less likely a spike lands on the other.
  const double apart = std::abs(after.level.cell - before.level.cell);
  const int clear_gain =
      apart < kFarCells
          ? 0
          : static_cast<int>(kGainPerNat * (2 + std::log(apart / kFarCells)));
  std::vector<int> gains;
  gains.reserve(after.end - before.begin);
  for (int i = before.begin, gain = 0; i + 1 < after.end; ++i) {
    const int as_before = table_.At(cells_[i] - before.level.cell);
    const int as_after = table_.At(cells_[i] - after.level.cell);
    gain += as_before - as_after;
    if (as_before == 0) gain += as_after == 0 ? spike_gain : -clear_gain;
    if (as_before > 0 && as_after == 0) gain += clear_gain;
    gains.push_back(gain);
  }
  return gains;
}

// At least 1 for a change that is significant.
double LevelFit::Strength(int index) const {
  const Stretch& before = stretches_[index - 1];
  const Stretch& after = stretches_[index];
  const Separation separation = MannWhitneySeparation(
      CellsOf(before), before.level.cell, CellsOf(after), after.level.cell);
  if (separation.complete) return separation.strength;
  return std::min(separation.strength,
                  kGainPerNat * EvidenceOf(index) /
                      ChangePenalty(kFinalPenalty, cells_.size()));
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
        MoveStart(near);
        strengths[near - 1] = Strength(near);
      }
    }
  }
}

void LevelFit::MoveStart(int index) {
  const std::vector<int> gains = StartGains(index);
  const int begin = stretches_[index - 1].begin;
  const auto best = std::max_element(gains.begin() + kLastingPoints - 1,
                                     gains.end() - (kLastingPoints - 1));
  const int start = begin + 1 + static_cast<int>(best - gains.begin());
  if (start == stretches_[index].begin) return;
  stretches_[index - 1] = MakeStretch(begin, start);
  stretches_[index] = MakeStretch(start, stretches_[index].end);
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
  // Places this much less likely than the best are ruled out.
  constexpr int kRuledOut = 4 * kGainPerNat;
  // Neighbouring points are not quite independent, so their gains overstate.
  constexpr double kTrust = 0.6;
  const Stretch& before = stretches_[index - 1];
  const Stretch& after = stretches_[index];
  const std::vector<int> gains = StartGains(index);
  // Each change keeps to its own half of a stretch.
  const int first = after.begin - (before.size() - 1) / 2;
  const int last = after.begin + (after.size() - 1) / 2;
  const auto gain_at = [&](int at) { return gains[at - before.begin - 1]; };
  int best = gain_at(first);
  for (int at = first; at <= last; ++at) best = std::max(best, gain_at(at));
  ChangeLocation place{.earliest = first, .latest = last};
  while (gain_at(place.earliest) < best - kRuledOut) ++place.earliest;
  while (gain_at(place.latest) < best - kRuledOut) --place.latest;
  // The posterior median is more often near the true place than the mode is.
  std::vector<double> mass;
  double total = 0;
  for (int at = place.earliest; at <= place.latest; ++at) {
    total += std::exp(kTrust * (gain_at(at) - best) / kGainPerNat);
    mass.push_back(total);
  }
  place.likeliest = place.earliest +
                    static_cast<int>(std::ranges::lower_bound(mass, total / 2) -
                                     mass.begin());
  return place;
}

}  // namespace benchwatch::stats
