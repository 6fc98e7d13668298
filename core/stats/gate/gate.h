// Judges a head against the past of a whole suite, under one false-alarm limit.
//
//  1. series.h takes out old steps and the offsets between CPU models.
//  2. shared_noise.h takes out what a run's series share. That part is judged
//     like a series of its own.
//  3. siblings.h predicts the rest from the series with the most similar noise.
//  4. evidence.h sums this up, and limit_model.h turns it into limits.
//  5. gate.cc compares the head with the limits, and with the base commit.
//
// settings.h has the constants.
#ifndef CORE_STATS_GATE_GATE_H_
#define CORE_STATS_GATE_GATE_H_

#include <optional>
#include <vector>

#include "absl/types/span.h"
#include "core/stats/gate/limit_model.h"
#include "core/stats/gate/series.h"
#include "core/stats/significance/test_result.h"

namespace benchwatch::stats {

struct GateOptions {
  // These series' part of the report's false-alarm limit, above 0 and up to 1.
  double share = 1;
  // The same for the series with `gates_apart`.
  double apart_share = 1;
  // Smaller changes count as no change. Must be positive.
  double min_change = 0.02;
  // By group, in its place. May be empty.
  std::vector<double> group_min_changes;
  // Whether a gain that only the base commit shows is taken as real.
  bool trust_base_commit = false;
  const LimitModel* model = &kFittedModel;
};

struct GateResult {
  // In the order of the series.
  std::vector<TestResult> all_series;
  // By group: what its gating series share, with the base at 0. Unset for a
  // group that has too few of them.
  std::vector<std::optional<TestResult>> groups;
};

// Takes time in proportion to the number of readings. A series is worse exactly
// if its change exceeds its `detectable`.
GateResult JudgeAgainstPast(absl::Span<const GateSeries> all_series,
                            const GateOptions& options);

}  // namespace benchwatch::stats

#endif  // CORE_STATS_GATE_GATE_H_
