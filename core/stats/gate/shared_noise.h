// A one-factor model of what the series of a run have in common: a slow machine
// moves them all, each by its own loading.
#ifndef CORE_STATS_GATE_SHARED_NOISE_H_
#define CORE_STATS_GATE_SHARED_NOISE_H_

#include <optional>
#include <vector>

#include "absl/types/span.h"
#include "core/stats/gate/series.h"

namespace benchwatch::stats {

// What the series of a group share.
struct SharedNoise {
  // The median deviation of the gating series, in each slot that holds over
  // half of them. Another slot may be a rerun of just the slow ones.
  GateSeries medians;
  // For each reading of `medians`, the slope of the series' deviations against
  // their loadings. A slow machine hits some series harder than others, always
  // the same ones, which gives a slope. Code that slows all alike gives none.
  std::vector<double> past_slopes;
  std::vector<double> head_slopes;
};

// Subtracts from each member's deviations what the other members share. Does
// nothing if too few of them gate.
std::optional<SharedNoise> TakeOutSharedNoise(
    absl::Span<Deviations* const> members);

}  // namespace benchwatch::stats

#endif  // CORE_STATS_GATE_SHARED_NOISE_H_
