// Every tuned number of the change-point detector, in one struct for each
// method. docs/statistics.md says what each rule earns, and
// tests/bench/detect_accuracy.py measures a change.
//
// A "deviation" is the series' noise, as a standard deviation. A "least step"
// is the smallest change of interest. Evidence is in nats: natural logarithms
// of a likelihood ratio.
#ifndef CORE_STATS_CHANGE_POINTS_TUNING_H_
#define CORE_STATS_CHANGE_POINTS_TUNING_H_

#include <cstddef>

#include "core/stats/change_points/tuning.h"

namespace benchwatch::stats {

// A level counts as lasting once it has this many points.
inline constexpr int kLastingPoints = 4;
// A change with this many points after it needs no more evidence than it took
// to find it.
inline constexpr int kMaturePoints = 30;

// The distribution of the noise (noise_model.h).
struct NoiseTuning {
  // Noise below this many least steps counts as that much.
  double least = 0.2;
  // Values are a coarse timer's if they flip back this often, and move at this
  // share of the points.
  int timer_flips = 3;
  double timer_moves = 0.1;
  // The most that one outlier costs, under the prior and under learned noise.
  double prior_spike_nats = 3.5;
  double learned_spike_nats = 5;
  // The prior weighs as much as this many residuals.
  double prior_points = 5;
  // The kernel reaches this many cells, and one more for every so many that a
  // residual is from its level.
  int kernel_cells = 5;
  // Ordinary noise does not carry a point this many deviations from its level.
  int far = 5;
};
inline constexpr NoiseTuning kNoiseTuning;

// The piecewise-constant fit (level_fit.h).
struct LevelTuning {
  // A change must gain this multiple of ln(points + 10).
  double penalty = 1.6;
  // This many far points in a row are a level, however much they scatter.
  int far_run = 6;
  // How unlikely it is that a spike lands on a far level.
  double far_spike_nats = 2;
  // Places this much less likely than the best are ruled out.
  double ruled_out_nats = 4;
  // Neighbouring points are not quite independent, so their evidence for a
  // place counts only this much.
  double trust = 0.6;
};
inline constexpr LevelTuning kLevelTuning;

// The Mann-Whitney test of each change (separation.h).
struct RankTuning {
  // How many points on each side are looked at.
  size_t points = 40;
  // The z-score that it needs; more for a far level, which may be a second mode
  // that has come up several times in a row.
  double near_score = 2.4;
  double far_score = 3.1;
  // This share of pairs in order will do where there are too few for that.
  double enough_in_order = 0.95;
  // Among this few points, the worst is left out of a far change's test.
  size_t forgiving_points = 20;
};
inline constexpr RankTuning kRankTuning;

// Which changes are steps, and which are confirmed (lasting_steps.h).
struct StepTuning {
  // A step's least size, in deviations of the noise around it, and of the
  // autocorrelated noise over so many lags.
  double deviations = 1.3;
  double autocorrelated_deviations = 9;
  size_t lags = 3;
  // Several modes make the noise look wide. So half of those sizes will do for
  // a step with this much evidence and of this many least steps.
  double overwhelming_nats = 25;
  double overwhelming_steps = 5;
  // A recent step is confirmed by this much evidence, or by lasting points this
  // many deviations away.
  double recent_nats = 13;
  double unmistakable_deviations = 5;
};
inline constexpr StepTuning kStepTuning;

// Steps too near an end for the fit to see (edges.h).
struct EdgeTuning {
  // A single point this many deviations from its level is an outlier.
  double clear_deviations = 6;
  // Past spikes of this share of its size show that it can be noise, unless so
  // many would come in a row less often than this.
  double like_share = 0.6;
  double max_chance = 1e-3;
};
inline constexpr EdgeTuning kEdgeTuning;

// Drifts (ramps.h).
struct DriftTuning {
  // A ramp is at least this long, and this many deviations high.
  int points = 12;
  double deviations = 3;
  // What it must gain over a single step, and what each further step costs as a
  // multiple of ln(points).
  double ramp_nats = 6;
  double stair_penalty = 1.6;
  // Residuals are winsorised at this many deviations.
  double winsor_deviations = 2.5;
  // A brief level is an excursion if the next goes this share of the way back.
  double excursion_return = 0.2;
  // This many levels, each under so many least steps from the last, are a drift
  // if they add up to so many least steps and deviations.
  size_t small_stairs = 4;
  double small_stair_steps = 1.5;
  double small_total_steps = 2;
  double small_total_deviations = 10;
};
inline constexpr DriftTuning kDriftTuning;

// Changes of spread (spread.h, share_shift.h).
struct SpreadTuning {
  // A trial is far from its level beyond a limit, which starts at this many
  // least steps and grows by this factor.
  double first_limit = 1.5;
  double limit_growth = 1.6;
  // Far trials must be this common on one side, and this much rarer on the
  // other.
  double least_far_share = 0.15;
  double share_factor = 4;
  // To matter, a slow mode is this many least steps and deviations slower, or
  // the noise is this many times wider.
  double slow_offset = 5;
  double noise_factor = 2.5;
  // The evidence for a change; less for a slow mode that is this many least
  // steps and deviations away; more to confirm a recent one.
  double nats = 7.5;
  double unmistakable_nats = 5;
  double unmistakable_offset = 15;
  double recent_nats = 11;
  // More is needed in a series of over this many points, and on a second look
  // at one side.
  double usual_points = 80;
  double second_look_nats = 3;
  // Places this much less likely than the best are ruled out.
  double ruled_out_nats = 3;
};
inline constexpr SpreadTuning kSpreadTuning;

// What the series of a run share (machine_noise.h, shared_places.h).
struct SuiteTuning {
  // A machine's speed is the median of at least and at most this many series.
  size_t least_series = 5;
  size_t most_series = 16;
  // Each has this many commits, most of which move it by this many least steps.
  size_t least_commits = 16;
  double least_move = 0.05;
  // The machine's noise is removed from a series if at least this share of what
  // is removed comes off its absolute changes.
  double least_gain = 0.25;
  // A step in such a series must then be this many times its 95% margin, with
  // the noise or without.
  double measured_margins = 2;
  double denoised_margins = 4;
  // The prior weight of a commit at which no other series steps: this many
  // steps, and this multiple of the steps that an average commit has.
  double lone_weight = 0.02;
  double crowd_weight = 1;
};
inline constexpr SuiteTuning kSuiteTuning;

}  // namespace benchwatch::stats

#endif  // CORE_STATS_CHANGE_POINTS_TUNING_H_
