// One series' past and head, as the gate takes them, and their deviations from
// the series' level.
#ifndef CORE_STATS_GATE_SERIES_H_
#define CORE_STATS_GATE_SERIES_H_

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
  // The noise to expect before seeing the past. It counts as two readings.
  double prior_noise = 0;
  // The noise that rounding alone can cause.
  double min_noise = 0;
  // In place of the smallest change of interest that the others have.
  std::optional<double> min_change;
};

// A series less its levels.
struct Deviations {
  std::vector<RunValue> past;
  std::vector<RunValue> head;
  // The index in `past` at which each level starts.
  std::vector<int> starts = {0};
  // The newest level, on the head's machines.
  double level = 0;
  // The index in `past` at which that level starts.
  int level_begin = 0;
  // The variance of that level, as a multiple of a reading's.
  double level_variance = 0;
  // The newest commits may have left the level without proving a step. The
  // base then lies somewhere in this range of deviations.
  double base_low = 0;
  double base_high = 0;
  // True if they went where the series had never been.
  bool fresh_move = false;
};

std::vector<double> ValuesOf(const std::vector<RunValue>& readings);

// The median of the readings of the past's newest commit.
double NewestValue(const std::vector<RunValue>& past);

// Takes out the differences between kinds of machine, and steps of at least
// `min_step`, so that neither moves the centre nor passes for noise.
Deviations ComputeDeviations(const GateSeries& series, double min_step);

// Brings the median of each level's deviations back to zero.
void Recentre(Deviations& deviations);

// Looks for a move in the newest commits that is too young to be a level.
void AllowForRecentMove(double min_step, Deviations& deviations);

}  // namespace benchwatch::stats

#endif  // CORE_STATS_GATE_SERIES_H_
