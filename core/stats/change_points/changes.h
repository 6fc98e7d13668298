// Change-point detection: the steps, drifts and changes of spread in one
// series. Noise should be additive, so pass logarithms of times. Higher should
// be worse.
//
// FindChanges works in these stages:
//  1. Fit a piecewise-constant level (level_fit.h), by optimal partitioning
//     (partition.h) under noise learned from the series (noise_model.h). Drop
//     the changes that a rank test does not support (separation.h).
//  2. Where a linear ramp fits better than a row of steps, report a drift,
//     subtract it and fit again (ramps.h).
//  3. Keep the steps that are large enough to matter (lasting_steps.h), and
//     look for steps too near an end for the fit to see (edges.h).
//  4. Look for changes of spread in the residuals (spread.h).
//
// suite.h does better for series that were measured together. The tuned numbers
// of all stages are in tuning.h.
#ifndef CORE_STATS_CHANGE_POINTS_CHANGES_H_
#define CORE_STATS_CHANGE_POINTS_CHANGES_H_

#include <vector>

#include "absl/types/span.h"
#include "core/stats/change_points/tuning.h"

namespace benchwatch::stats {

// The first point after a change.
struct ChangeLocation {
  int likeliest = 0;
  // A confidence interval for it, with both ends included.
  int earliest = 0;
  int latest = 0;
  // The log-likelihood of each place in the interval, less a constant. Empty
  // where that is not known.
  std::vector<double> nats;
};

struct Step {
  ChangeLocation place;
  // The earlier level starts at `begin`, and the later one ends before `end`.
  int begin = 0;
  int end = 0;
  double before = 0;
  double after = 0;
  // Half the width of the 95% interval of their difference.
  double margin = 0;
  // True for a step near the end that later points have yet to confirm.
  bool provisional = false;
};

struct Drift {
  ChangeLocation onset;
  // The flat stretch before it starts here.
  int begin = 0;
  // The last point that it reaches.
  int last = 0;
  // The levels before the onset and from `last` on.
  double before = 0;
  double after = 0;
  // Half the width of the 95% interval of their difference.
  double margin = 0;
};

// How one stretch of points scatters about its levels.
struct Scatter {
  // A standard deviation that spikes do not move.
  double noise = 0;
  // The share of trials in the slow mode.
  double slow_share = 0;
};

struct SpreadChange {
  ChangeLocation place;
  // As in Step.
  int begin = 0;
  int end = 0;
  bool widened = false;
  Scatter before;
  Scatter after;
  // How far the slow mode lies above the level; 0 if there is none.
  double slow_offset = 0;
  // As in Step.
  bool provisional = false;
};

struct Changes {
  std::vector<Step> steps;
  std::vector<Drift> drifts;
  std::vector<SpreadChange> spreads;
  // True if the levels are those of the values less their machine's noise.
  bool denoised = false;
};

// `trials` is empty, or has for each value how far each of its trials lies
// above it (nothing where there was only one). Changes below `min_step` are of
// no interest. `removed` is empty, or has the noise that was taken off each
// value, which still counts towards the spread.
Changes FindChanges(absl::Span<const double> values,
                    absl::Span<const std::vector<double>> trials,
                    double min_step, absl::Span<const double> removed = {});

}  // namespace benchwatch::stats

#endif  // CORE_STATS_CHANGE_POINTS_CHANGES_H_
