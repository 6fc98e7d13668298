#include "core/analysis/compare/precision.h"

#include <algorithm>
#include <cmath>
#include <vector>

#include "core/model/metrics.h"
#include "core/stats/numerics/order.h"

namespace benchwatch::analysis::comparison {
namespace {

// Whether the values leave a level by more than `size` and are back within two
// points. Code does that rarely, and noise all the time.
bool Flickers(absl::Span<const double> values, double size) {
  for (size_t i = 0; i + 2 < values.size(); ++i) {
    const double away = std::abs(values[i + 1] - values[i]);
    if (away <= size) continue;
    for (const double later : values.subspan(i + 2, 2)) {
      if (std::abs(later - values[i]) < away / 2) return true;
    }
  }
  return false;
}

std::vector<double> AllTrials(absl::Span<const ValuedObservation> side) {
  std::vector<double> values;
  for (const ValuedObservation& valued : side) {
    const absl::Span<const double> samples = valued.observation->samples;
    const absl::Span<const double> own =
        samples.empty() ? TrialsOf(valued) : samples;
    values.insert(values.end(), own.begin(), own.end());
  }
  return values;
}

bool MostlyRepeats(absl::Span<const ValuedObservation> side) {
  size_t repeats = 0;
  for (size_t i = 1; i < side.size(); ++i) {
    repeats += side[i].value == side[i - 1].value;
  }
  return 4 * (repeats + 1) >= side.size();
}

bool IsMultiple(double value, double tick) {
  constexpr double kRounding = 1e-3;
  return std::abs(std::remainder(value, tick)) <= kRounding * tick;
}

bool AllMultiples(absl::Span<const ValuedObservation> side, double tick) {
  return std::ranges::all_of(side, [&](const ValuedObservation& valued) {
    return IsMultiple(valued.value, tick);
  });
}

// The gap between the readings that a series flickers among, or 0.
double OwnTick(const Pair& pair) {
  if (!MostlyRepeats(pair.base)) return 0;
  std::vector<double> values = ValuesOf(pair.base);
  if (!Flickers(values, 0)) return 0;
  std::ranges::sort(values);
  double tick = values.back() - values.front();
  for (size_t i = 1; i < values.size(); ++i) {
    const double gap = values[i] - values[i - 1];
    if (gap > 0) tick = std::min(tick, gap);
  }
  return AllMultiples(pair.base, tick) ? tick : 0;
}

}  // namespace

bool IsTimed(const v1::Row& row) {
  return row.unit() == "s" || row.unit() == "1/s" || row.unit() == "B/s";
}

bool IsExact(const Pair& pair, const Scale& scale, double min_change) {
  const model::Resource resource = model::ResourceOf(*pair.row);
  if (IsTimed(*pair.row) || resource == model::Resource::kPeakMemory)
    return false;
  // A few noisy values would often look steady beside the 10% of allocations.
  if (resource == model::Resource::kAllocations) {
    min_change = std::min(min_change, 2 * kCountNoise);
  }
  const std::vector<double> base = scale.To(AllTrials(pair.base));
  const std::vector<double> head = scale.To(AllTrials(pair.head));
  // Of an unknown unit, only identical readings show that no clock made them.
  const bool counted = IsCounted(*pair.row);
  const double max_noise = counted ? min_change / 8 : 0;
  const auto steady = [&](absl::Span<const double> values) {
    return stats::NeighbourNoise(values) <= max_noise &&
           !Flickers(values, min_change / 2);
  };
  const bool repeated =
      counted ? base.size() + head.size() > 2 : base.size() > 2;
  return repeated && steady(base) && steady(head);
}

Ticks::Ticks(absl::Span<const Pair> pairs) {
  for (const Pair& pair : pairs) {
    const double tick = OwnTick(pair);
    if (tick == 0) continue;
    double& finest =
        finest_by_unit_.try_emplace(pair.row->unit(), tick).first->second;
    finest = std::min(finest, tick);
  }
}

double Ticks::Of(const Pair& pair) const {
  const auto finest = finest_by_unit_.find(pair.row->unit());
  if (finest == finest_by_unit_.end()) return 0;
  for (const double tick : {finest->second, OwnTick(pair)}) {
    if (tick > 0 && AllMultiples(pair.base, tick) &&
        AllMultiples(pair.head, tick)) {
      return tick;
    }
  }
  return 0;
}

}  // namespace benchwatch::analysis::comparison
