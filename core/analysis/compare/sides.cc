#include "core/analysis/compare/sides.h"

#include <algorithm>
#include <cmath>
#include <optional>
#include <vector>

#include "core/analysis/compare/values.h"
#include "core/stats/numerics/order.h"

namespace benchwatch::analysis::comparison {
namespace {

// Between runs where there are several, else inside the only one.
std::optional<double> RelativeNoise(absl::Span<const ValuedObservation> side,
                                    double level) {
  std::vector<double> values = ValuesOf(side);
  if (values.size() == 1) values = side.front().observation->trials.ToVector();
  if (values.empty()) values = side.front().observation->samples.ToVector();
  if (values.empty()) return std::nullopt;
  // Across commits the estimate must ignore steps. Within one commit it must
  // not depend on the order of the runs.
  constexpr double kNormalQuartileRange = 1.349;
  const double deviation =
      side.front().commit != side.back().commit
          ? stats::NeighbourNoise(values)
          : (stats::Quantile(values, 0.75) - stats::Quantile(values, 0.25)) /
                kNormalQuartileRange;
  const double noise = deviation / std::abs(level);
  return std::isfinite(noise) ? std::optional(noise) : std::nullopt;
}

void ListValuesOfSide(absl::Span<const ValuedObservation> runs,
                      absl::string_view method, v1::Side& side) {
  std::vector<double> values;
  for (const ValuedObservation& valued : runs) {
    const model::Observation& seen = *valued.observation;
    const model::RareList& inner =
        method == kBySamples ? seen.samples : seen.trials;
    if (method == kByHistory || inner.empty()) {
      values.push_back(valued.value);
    } else {
      values.insert(values.end(), inner.begin(), inner.end());
    }
  }
  // Enough to draw, where a tool reports millions of samples.
  constexpr size_t kMostValues = 1000;
  const size_t count = std::min(values.size(), kMostValues);
  side.clear_values();
  for (size_t i = 0; i < count; ++i) {
    side.add_values(values[i * values.size() / count]);
  }
}

}  // namespace

void DescribeSide(Observations observations, const model::Timeline& timeline,
                  absl::Span<const ValuedObservation> valued, v1::Side& side) {
  side.set_status(OverallStatus(OfNewestCommit(observations, timeline)));
  side.set_run_count(static_cast<int>(observations.size()));
  int failed = 0;
  int succeeded = 0;
  for (const model::Observation& observation : observations) {
    failed += observation.failed_trials;
    succeeded += observation.status == v1::STATUS_OK && !observation.value;
  }
  for (const ValuedObservation& one : valued) {
    succeeded += static_cast<int>(TrialsOf(one).size());
  }
  side.set_failed_count(failed);
  side.set_trial_count(succeeded + failed);
  if (valued.empty()) return;
  side.set_value(stats::Median(ValuesOf(NewestCommit(valued))));
  if (const auto noise = RelativeNoise(valued, side.value())) {
    side.set_noise(*noise);
  }
}

void WriteTrend(absl::Span<const ValuedObservation> base, v1::Row& row) {
  constexpr int kTrendCommits = 20;
  while (!base.empty() && row.trend_size() < kTrendCommits) {
    const absl::Span<const ValuedObservation> newest = NewestCommit(base);
    row.add_trend(stats::Median(ValuesOf(newest)));
    base.remove_suffix(newest.size());
  }
  std::reverse(row.mutable_trend()->begin(), row.mutable_trend()->end());
}

void WriteValues(const Pair& pair, absl::Span<const ValuedObservation> base) {
  if (!pair.with_values) return;
  v1::Row& row = *pair.row;
  ListValuesOfSide(base, row.method(), *row.mutable_base());
  ListValuesOfSide(pair.head, row.method(), *row.mutable_head());
}

}  // namespace benchwatch::analysis::comparison
