// One series' past and head, as the gate takes them, and their deviations from
// the series' level.
#ifndef CORE_STATS_GATE_SERIES_H_
#define CORE_STATS_GATE_SERIES_H_

#include <cstddef>
#include <optional>
#include <vector>

namespace benchwatch::stats {

// What one run measured, on the scale that TestResult describes.
struct RunValue {
  // From 0. Readings of several series with one slot were taken together. The
  // past and the head count their slots separately.
  int slot = 0;
  // Equal for reruns. Rises through the past.
  int commit = 0;
  // Equal for the same kind of machine.
  int machine = 0;
  double value = 0;
};

struct GateSeries {
  static constexpr int kNoGroup = -1;

  // Oldest first. At least two, and one on each kind of machine in `head`.
  std::vector<RunValue> past;
  // At least one.
  std::vector<RunValue> head;
  // From 0. The series of a group run together, and so share noise.
  int group = kNoGroup;
  // False for a series that spends none of the main limit, and has no say in
  // what its group shares.
  bool gates = true;
  // True for one of those that can raise an alarm under a limit of their own.
  bool gates_apart = false;
  // Unless 0, equal for the metrics of one benchmark. Code slows those
  // together, so none of them can excuse another.
  size_t benchmark = 0;
  // The noise to expect before seeing the past.
  double prior_noise = 0;
  // The step of a coarse timer, or 0.
  double tick = 0;
  // In place of the smallest change of interest that the others have.
  std::optional<double> min_change;
};

// A series less its levels.
struct Deviations {
  const GateSeries* series = nullptr;
  // One for each of its readings.
  std::vector<double> past;
  std::vector<double> head;
  // The index in `past` at which each level but the first starts.
  std::vector<int> steps;
  // The smallest step of interest.
  double min_step = 0;
  // The newest level, on the head's machines.
  double level = 0;
  // How far the worst and the best of all levels lie from it.
  double worst_level = 0;
  double best_level = 0;
  // The median of the newest readings, whichever levels they are at, less it.
  double recent_level = 0;
  // The index in `past` at which that level starts.
  int level_begin = 0;
  // The variance of that level, as a multiple of a reading's.
  double level_variance = 0;
  // If the base commit alone went where the series had never been, how far.
  // That may be a step or a spike.
  double base_move = 0;
  // The standard error of the series' loading on what its group shares.
  double loading_error = 0;
};

// The median of the deviations of the past's newest commit.
double NewestDeviation(const Deviations& deviations);

// The noise that a series has at least, however steady its past.
double LeastNoise(const Deviations& deviations);

// Takes out the differences between kinds of machine, and steps of at least
// `min_step`, so that neither moves the centre nor passes for noise. `series`
// must outlive the result.
Deviations ComputeDeviations(const GateSeries& series, double min_step);

// Brings the median of each level's deviations back to zero.
void Recentre(Deviations& deviations);

// Looks for a move in the newest commits that is too young for the step
// detector, and takes it out. Returns how far that moved the level.
double TakeOutRecentMove(Deviations& deviations);

}  // namespace benchwatch::stats

#endif  // CORE_STATS_GATE_SERIES_H_
