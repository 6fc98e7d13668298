// Every constant of the gate that was chosen by hand. The rest is fitted: see
// limit_model.h. After changing one, fit the model again with tools/fit_gate.
#ifndef CORE_STATS_GATE_SETTINGS_H_
#define CORE_STATS_GATE_SETTINGS_H_

#include <cstddef>

namespace benchwatch::stats {

struct GateSettings {
  // Levels.

  // A CPU model's offset is taken against this many neighbouring runs.
  size_t machine_neighbours = 3;
  // The newest commits have moved if they lie this many deviations from the
  // level, and this many times as far as any earlier reading...
  double move_deviations = 4;
  double move_factor = 1.5;
  // ...of which there must be this many.
  size_t move_min_earlier = 3;
  // A row shows the base commit's own value if that is this far from the level,
  // however noisy the series.
  double far_from_level = 0.1;

  // Noise.

  // The noise between timed runs to expect before seeing any.
  double run_noise = 0.04;
  // A series' prior noise counts as this many readings.
  double prior_readings = 2;
  // Noise is at least this share of the smallest change of interest.
  double least_noise = 0.125;
  // The worse side's share in the variance. Noise is one-sided.
  double worse_side = 0.925;

  // What series share.

  // A smaller group cannot tell its machine from its code.
  size_t min_group = 5;
  // The precision of the belief that a series moves as far as its group.
  double loading_prior = 30;
  // A series is predicted from this many siblings, by a ridge regression with
  // this penalty for each, given this many past runs.
  size_t siblings = 8;
  double ridge_penalty = 3;
  size_t min_regression_runs = 10;
  // A predictor counts as at most this many deviations, which bounds how much
  // of a slowdown it can explain away.
  double clip = 4;
  // The pairs of a group that are tried as siblings, and the fewest for a
  // series.
  size_t sibling_pairs = 1 << 17;
  size_t min_candidates = 32;
  // A series that is this many times as noisy as another is not its peer, and
  // has no say in its limit.
  double peer_noise = 3;

  // Limits.

  // Runs within about this many deviations of the best one are averaged with
  // it. The model blends the two.
  double agreement = 0.25;
  double loose_agreement = 2;
  // A series with a short past may only seem steady, and among many some do.
  // With n readings, the false-alarm rate is multiplied by
  // n / (n + short_past * (1 + ln(peers))).
  double short_past = 1.4;
  // No limit is wider than this many deviations, whatever the model says...
  double widest_limit = 30;
  // ...or narrower than this many ticks of a coarse timer.
  double narrowest_ticks = 1.25;
};

inline constexpr GateSettings kGate;

}  // namespace benchwatch::stats

#endif  // CORE_STATS_GATE_SETTINGS_H_
