// From a suite's values to z-scores, by a one-factor model: each series' own
// part, in units of its own noise, and for each group the part that its series
// share.
#ifndef CORE_STATS_GATE_SCORING_H_
#define CORE_STATS_GATE_SCORING_H_

#include <optional>
#include <vector>

#include "absl/types/span.h"
#include "core/stats/gate/calibration.h"
#include "core/stats/gate/series.h"
#include "core/stats/gate/shared_noise.h"

namespace benchwatch::stats {

struct ScoredSeries {
  // Without what the group shares.
  Deviations own;
  // The level, and the head's deviations from it, with what the group shares.
  double level = 0;
  std::vector<double> measured;
  // What the past's newest commit measured, as if on the head's machines...
  double newest = 0;
  // ...and its deviation in `own`.
  double own_newest = 0;
  // How far it moves when its group moves by one.
  Loading loading;
  // A standard deviation of `own`, taken mostly from the worse side...
  double noise = 0;
  // ...and one that also covers the better side.
  double wide_noise = 0;
  // For each head reading: how much wider than usual its run scatters.
  std::vector<double> scatter;
  // For each head reading: the error of the part taken as shared.
  std::vector<double> shared_errors;
  Scores scores;
};

struct ScoredGroup {
  // The median deviation of its series.
  ScoredSeries shared;
  // The same with the machine's effect (see LoadingSlopes) regressed out. Unset
  // if that explains little.
  std::optional<ScoredSeries> adjusted;
};

struct ScoredSuite {
  std::vector<ScoredSeries> all_series;
  // As in GateResult.
  std::vector<std::optional<ScoredGroup>> groups;
};

ScoredSuite ScoreSuite(absl::Span<const GateSeries> all_series,
                       double min_step);

}  // namespace benchwatch::stats

#endif  // CORE_STATS_GATE_SCORING_H_
