#include "core/stats/gate/series.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <numbers>

#include "absl/types/span.h"
#include "core/stats/change_points/changes.h"
#include "core/stats/change_points/steps.h"
#include "core/stats/gate/settings.h"
#include "core/stats/numerics/order.h"

namespace benchwatch::stats {
namespace {

// The variance of the median of `count` readings, in that of one.
double VarianceOfMedian(size_t count) {
  return (count < 3 ? 1 : std::numbers::pi / 2) / static_cast<double>(count);
}

std::vector<double> ValuesOf(const std::vector<RunValue>& readings) {
  std::vector<double> values(readings.size());
  std::ranges::transform(readings, values.begin(), &RunValue::value);
  return values;
}

using ValuesByMachine = std::map<int, std::vector<double>>;
using MachineOffsets = std::map<int, double>;

ValuesByMachine SplitByMachine(const Deviations& deviations) {
  ValuesByMachine values;
  for (size_t i = 0; i < deviations.past.size(); ++i) {
    values[deviations.series->past[i].machine].push_back(deviations.past[i]);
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
MachineOffsets OffsetsFromNeighbours(const Deviations& deviations) {
  const ValuesByMachine values = SplitByMachine(deviations);
  const auto& [commonest, reference] = *std::ranges::max_element(
      values, {}, [](const auto& entry) { return entry.second.size(); });
  ValuesByMachine gaps;
  size_t seen = 0;
  for (const RunValue& reading : deviations.series->past) {
    if (reading.machine == commonest) {
      ++seen;
      continue;
    }
    const size_t end = std::min(std::max(seen + 1, kGate.machine_neighbours),
                                reference.size());
    const size_t begin = end - std::min(end, kGate.machine_neighbours);
    gaps[reading.machine].push_back(
        reading.value -
        Median(absl::MakeConstSpan(reference).subspan(begin, end - begin)));
  }
  MachineOffsets offsets = {{commonest, 0}};
  for (const auto& [machine, own] : gaps) offsets[machine] = Median(own);
  return offsets;
}

void SubtractOffsets(const MachineOffsets& offsets, Deviations& deviations) {
  const GateSeries& series = *deviations.series;
  for (size_t i = 0; i < series.past.size(); ++i) {
    deviations.past[i] -= offsets.at(series.past[i].machine);
  }
  std::vector<double> of_head(series.head.size());
  for (size_t i = 0; i < series.head.size(); ++i) {
    of_head[i] = offsets.at(series.head[i].machine);
    deviations.head[i] -= of_head[i];
  }
  deviations.level += Median(of_head);
}

// With the levels gone, all of a machine's readings can sharpen its offset.
void RefineOffsets(Deviations& deviations) {
  const ValuesByMachine values = SplitByMachine(deviations);
  MachineOffsets offsets;
  for (const auto& [machine, own] : values) offsets[machine] = Median(own);
  SubtractOffsets(offsets, deviations);
  size_t fewest = deviations.past.size();
  for (const RunValue& reading : deviations.series->head) {
    fewest = std::min(fewest, values.at(reading.machine).size());
  }
  deviations.level_variance += VarianceOfMedian(fewest);
}

// Levels change only between commits, so each commit is one point of the fit.
void FindLevels(Deviations& deviations) {
  const std::vector<RunValue>& past = deviations.series->past;
  if (std::ssize(past) < 2 * kLastingPoints) return;
  std::vector<int> firsts;
  std::vector<double> medians;
  firsts.reserve(past.size());
  medians.reserve(past.size());
  for (size_t begin = 0, end = 0; begin < past.size(); begin = end) {
    while (end < past.size() && past[end].commit == past[begin].commit) ++end;
    firsts.push_back(static_cast<int>(begin));
    const double* first = &deviations.past[begin];
    medians.push_back(end - begin == 1 ? *first : Median({first, end - begin}));
  }
  const std::vector<Segment> segments = FitLevels(medians, deviations.min_step);
  for (const Segment& segment : segments) {
    if (segment.begin > 0) deviations.steps.push_back(firsts[segment.begin]);
    const double height = segment.level - segments.back().level;
    deviations.worst_level = std::max(deviations.worst_level, height);
    deviations.best_level = std::min(deviations.best_level, height);
  }
  deviations.level_begin = firsts[segments.back().begin];
}

// Subtracts the median of past[begin, end) from those deviations.
double CentreRange(size_t begin, size_t end, std::vector<double>& past) {
  const absl::Span<double> range(&past[begin], end - begin);
  const double median = Median(range);
  for (double& deviation : range) deviation -= median;
  return median;
}

void MoveLevel(double shift, Deviations& deviations) {
  deviations.level += shift;
  for (double& deviation : deviations.head) deviation -= shift;
}

}  // namespace

double NewestDeviation(const Deviations& deviations) {
  const std::vector<RunValue>& past = deviations.series->past;
  const auto first =
      std::ranges::lower_bound(past, past.back().commit, {}, &RunValue::commit);
  return Median(absl::MakeConstSpan(deviations.past).last(past.end() - first));
}

double LeastNoise(const Deviations& deviations) {
  return std::max(kGate.least_noise * deviations.min_step,
                  deviations.series->tick / 2);
}

Deviations ComputeDeviations(const GateSeries& series, double min_step) {
  Deviations deviations{.series = &series,
                        .past = ValuesOf(series.past),
                        .head = ValuesOf(series.head),
                        .min_step = min_step};
  const bool mixed = !HasOneMachine(series.past);
  if (mixed) SubtractOffsets(OffsetsFromNeighbours(deviations), deviations);
  FindLevels(deviations);
  deviations.level_variance =
      VarianceOfMedian(deviations.past.size() - deviations.level_begin);
  const double recent =
      deviations.level +
      Median(absl::MakeConstSpan(deviations.past)
                 .last(std::min<size_t>(15, deviations.past.size())));
  Recentre(deviations);
  deviations.recent_level = recent - deviations.level;
  if (mixed) RefineOffsets(deviations);
  return deviations;
}

void Recentre(Deviations& deviations) {
  int begin = 0;
  for (const int end : deviations.steps) {
    CentreRange(begin, end, deviations.past);
    begin = end;
  }
  MoveLevel(CentreRange(begin, deviations.past.size(), deviations.past),
            deviations);
}

double TakeOutRecentMove(Deviations& deviations) {
  std::vector<double>& past = deviations.past;
  if (std::abs(past.back()) <= deviations.min_step) return 0;
  const double side = past.back() < 0 ? -1 : 1;
  const double edge = std::max(deviations.min_step,
                               kGate.move_deviations * NeighbourNoise(past));
  const size_t first = deviations.level_begin;
  size_t begin = past.size();
  while (begin > first + 1 && side * past[begin - 1] > edge) --begin;
  if (begin == past.size() || begin < kGate.move_min_earlier) return 0;

  double widest = 0;
  for (size_t i = 0; i < begin; ++i) widest = std::max(widest, side * past[i]);
  const double move = Median(absl::MakeConstSpan(past).subspan(begin));
  if (side * move <= kGate.move_factor * widest) return 0;

  CentreRange(begin, past.size(), past);
  deviations.steps.push_back(static_cast<int>(begin));
  if (begin + 1 == past.size()) {
    deviations.base_move = move;
    return 0;
  }
  MoveLevel(move, deviations);
  deviations.level_begin = static_cast<int>(begin);
  deviations.level_variance += VarianceOfMedian(past.size() - begin);
  deviations.recent_level -= move;
  deviations.worst_level = std::max(deviations.worst_level - move, 0.0);
  deviations.best_level = std::min(deviations.best_level - move, 0.0);
  return move;
}

}  // namespace benchwatch::stats
