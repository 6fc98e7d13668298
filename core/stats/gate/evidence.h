// From a suite's values to what the gate knows of each series: how far its head
// lies from what the past and the other series predict, and the features that
// say how far chance can take it.
#ifndef CORE_STATS_GATE_EVIDENCE_H_
#define CORE_STATS_GATE_EVIDENCE_H_

#include <optional>
#include <vector>

#include "absl/types/span.h"
#include "core/stats/gate/features.h"
#include "core/stats/gate/series.h"

namespace benchwatch::stats {

struct Evidence {
  // The newest level, and the index of the reading at which it starts.
  double level = 0;
  int level_begin = 0;
  int runs = 0;
  // The rest are deviations from that level.

  // The median of the head's runs as measured, and without the shared part.
  double change = 0;
  double own_change = 0;
  // The mean of that part.
  double shared = 0;
  // What the runs agree on.
  Summaries summaries{};
  // Their median, less all that was predicted.
  double median_error = 0;
  // The base commit as measured, and without the shared part.
  double newest = 0;
  double own_newest = 0;
  // As in Deviations.
  double base_move = 0;

  // A standard deviation without the shared part, mostly of the worse side...
  double noise = 0;
  // ...one that also covers the better side...
  double wide_noise = 0;
  // ...and one with the shared part.
  double measured_noise = 0;
  // The degrees of freedom of those.
  double degrees = 0;
  // The standard error of `change`, in units of the noise.
  double change_error = 0;
  Features features{};

  // Whether the base commit's value is far from the level...
  bool BaseIsFar(double min_change) const;
  // ...and not because its whole run is.
  bool BaseMovedAlone(double min_change) const;
};

struct SuiteEvidence {
  std::vector<Evidence> all_series;
  // By group: what its gating series share. Unset if it has too few.
  std::vector<std::optional<Evidence>> groups;
};

SuiteEvidence GatherEvidence(absl::Span<const GateSeries> all_series,
                             double min_step);

// What a head's runs agree on. Noise mostly slows a run down, so of up to three
// this is the least. Of more it is the lowest third's top, so that a lucky run
// cannot be waited for. It is a soft minimum: the next two runs raise it if
// they lie within a few times `softness`, which must be positive.
double AgreedValue(absl::Span<const double> values, double softness);

// The features as they would be if the head had one run.
Features ForOneRun(Features features);

}  // namespace benchwatch::stats

#endif  // CORE_STATS_GATE_EVIDENCE_H_
