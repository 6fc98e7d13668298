#include "core/stats/gate/series.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <numbers>

#include "absl/types/span.h"
#include "core/stats/change_points/steps.h"
#include "core/stats/numerics/order.h"

namespace benchwatch::stats {
namespace {

// The variance of the median of `count` readings, in that of one.
double VarianceOfMedian(size_t count) {
  return (count < 3 ? 1 : std::numbers::pi / 2) / static_cast<double>(count);
}

using ValuesByMachine = std::map<int, std::vector<double>>;
using MachineOffsets = std::map<int, double>;

ValuesByMachine SplitByMachine(const std::vector<RunValue>& readings) {
  ValuesByMachine values;
  for (const RunValue& reading : readings) {
    values[reading.machine].push_back(reading.value);
  }
  return values;
}

bool HasOneMachine(const std::vector<RunValue>& readings) {
  return std::ranges::all_of(readings, [&](const RunValue& reading) {
    return reading.machine == readings.front().machine;
  });
}

// How far each kind of machine lies from the commonest. Only readings that are
// close in time are compared, so that a step in the code does not count.
MachineOffsets OffsetsFromNeighbours(const std::vector<RunValue>& past) {
  constexpr size_t kNeighbours = 3;
  const ValuesByMachine values = SplitByMachine(past);
  const auto& [commonest, reference] = *std::ranges::max_element(
      values, {}, [](const auto& entry) { return entry.second.size(); });
  ValuesByMachine gaps;
  size_t seen = 0;
  for (const RunValue& reading : past) {
    if (reading.machine == commonest) {
      ++seen;
      continue;
    }
    const size_t end =
        std::min(std::max(seen + 1, kNeighbours), reference.size());
    const size_t begin = end - std::min(end, kNeighbours);
    gaps[reading.machine].push_back(
        reading.value -
        Median(absl::MakeConstSpan(reference).subspan(begin, end - begin)));
  }
  MachineOffsets offsets = {{commonest, 0}};
  for (const auto& [machine, own] : gaps) offsets[machine] = Median(own);
  return offsets;
}

void SubtractOffsets(const MachineOffsets& offsets, Deviations& deviations) {
  std::vector<double> of_head;
  for (RunValue& reading : deviations.past) {
    reading.value -= offsets.at(reading.machine);
  }
  for (RunValue& reading : deviations.head) {
    reading.value -= of_head.emplace_back(offsets.at(reading.machine));
  }
  deviations.level += Median(of_head);
}

// With the levels gone, all of a machine's readings can sharpen its offset.
void RefineOffsets(Deviations& deviations) {
  const ValuesByMachine values = SplitByMachine(deviations.past);
  MachineOffsets offsets;
  for (const auto& [machine, own] : values) offsets[machine] = Median(own);
  SubtractOffsets(offsets, deviations);
  size_t fewest = deviations.past.size();
  for (const RunValue& reading : deviations.head) {
    fewest = std::min(fewest, values.at(reading.machine).size());
  }
  deviations.level_variance += VarianceOfMedian(fewest);
}

// Levels change only between commits, so each commit is one point of the fit.
std::vector<int> LevelStarts(const std::vector<RunValue>& past,
                             double min_step) {
  const std::vector<double> values = ValuesOf(past);
  std::vector<int> firsts;
  std::vector<double> medians;
  for (size_t begin = 0, end = 0; begin < past.size(); begin = end) {
    while (end < past.size() && past[end].commit == past[begin].commit) ++end;
    firsts.push_back(static_cast<int>(begin));
    medians.push_back(end - begin == 1 ? values[begin]
                                       : Median({&values[begin], end - begin}));
  }
  std::vector<int> starts;
  for (const Segment& segment : FitLevels(medians, min_step)) {
    starts.push_back(firsts[segment.begin]);
  }
  return starts;
}

// Subtracts the median of past[begin, end) from those readings.
double CentreRange(size_t begin, size_t end, std::vector<RunValue>& past) {
  std::vector<double> values;
  values.reserve(end - begin);
  for (size_t i = begin; i < end; ++i) values.push_back(past[i].value);
  const double median = Median(values);
  for (size_t i = begin; i < end; ++i) past[i].value -= median;
  return median;
}

void MoveLevel(double shift, Deviations& deviations) {
  deviations.level += shift;
  for (RunValue& reading : deviations.head) reading.value -= shift;
}

void WidenBase(double deviation, Deviations& deviations) {
  deviations.base_low = std::min(deviations.base_low, deviation);
  deviations.base_high = std::max(deviations.base_high, deviation);
}

// A step can show on one kind of machine alone.
void AllowForMoveOnHeadMachines(Deviations& deviations) {
  constexpr size_t kNewest = 3;
  const ValuesByMachine values = SplitByMachine(deviations.past);
  for (const RunValue& reading : deviations.head) {
    const absl::Span<const double> own = values.at(reading.machine);
    if (own.size() < kNewest) continue;
    const auto [low, high] = std::ranges::minmax(own.last(kNewest));
    WidenBase(std::clamp(0.0, low, high), deviations);
  }
}

}  // namespace

std::vector<double> ValuesOf(const std::vector<RunValue>& readings) {
  std::vector<double> values;
  values.reserve(readings.size());
  for (const RunValue& reading : readings) values.push_back(reading.value);
  return values;
}

double NewestValue(const std::vector<RunValue>& past) {
  const auto first =
      std::ranges::lower_bound(past, past.back().commit, {}, &RunValue::commit);
  return Median(ValuesOf({first, past.end()}));
}

Deviations ComputeDeviations(const GateSeries& series, double min_step) {
  Deviations deviations{.past = series.past, .head = series.head};
  const bool mixed = !HasOneMachine(series.past);
  if (mixed) SubtractOffsets(OffsetsFromNeighbours(series.past), deviations);
  deviations.starts = LevelStarts(deviations.past, min_step);
  deviations.level_begin = deviations.starts.back();
  deviations.level_variance =
      VarianceOfMedian(deviations.past.size() - deviations.starts.back());
  Recentre(deviations);
  if (mixed) RefineOffsets(deviations);
  return deviations;
}

void Recentre(Deviations& deviations) {
  const std::vector<int>& starts = deviations.starts;
  for (size_t i = 0; i + 1 < starts.size(); ++i) {
    CentreRange(starts[i], starts[i + 1], deviations.past);
  }
  MoveLevel(CentreRange(starts.back(), deviations.past.size(), deviations.past),
            deviations);
}

void AllowForRecentMove(double min_step, Deviations& deviations) {
  constexpr double kNoiseWidths = 4;
  constexpr size_t kMinEarlier = 3;
  // How far beyond all earlier deviations a move must lie to be a new one.
  constexpr double kFreshFactor = 1.5;
  std::vector<RunValue>& past = deviations.past;
  if (!HasOneMachine(past)) AllowForMoveOnHeadMachines(deviations);

  const std::vector<double> values = ValuesOf(past);
  const double side = values.back() < 0 ? -1 : 1;
  const double edge = std::max(min_step, kNoiseWidths * NeighbourNoise(values));
  const size_t first = deviations.starts.back();
  size_t begin = past.size();
  while (begin > first + 1 && side * values[begin - 1] > edge) --begin;
  if (begin == past.size()) return;

  double widest = 0;
  for (size_t i = 0; i < begin; ++i) {
    widest = std::max(widest, side * values[i]);
  }
  const double move = Median(absl::MakeConstSpan(values).subspan(begin));
  deviations.fresh_move =
      begin >= kMinEarlier && side * move > kFreshFactor * widest;
  if (deviations.fresh_move) {
    CentreRange(begin, past.size(), past);
    deviations.starts.push_back(static_cast<int>(begin));
  }
  if (deviations.fresh_move && past.size() - begin > 1) {
    MoveLevel(move, deviations);
    deviations.level_begin = static_cast<int>(begin);
    deviations.level_variance += VarianceOfMedian(past.size() - begin);
    deviations.base_low = deviations.base_high = 0;
  } else {
    WidenBase(move, deviations);
  }
}

}  // namespace benchwatch::stats
