// Limits for a whole report, from the scores that its suite had in the past.
#ifndef CORE_STATS_GATE_CALIBRATION_H_
#define CORE_STATS_GATE_CALIBRATION_H_

#include <map>
#include <optional>
#include <vector>

#include "absl/types/span.h"
#include "core/stats/gate/series.h"
#include "core/stats/numerics/distributions.h"

namespace benchwatch::stats {

// What a head's runs agree on. Noise mostly slows a run down, so of up to
// three this is the least. Of more it is the lowest third's top, so that a
// lucky run cannot be waited for. Reorders `values`, which must not be empty.
double AgreedValue(absl::Span<double> values);

// A series in units of its own noise.
struct Scores {
  // Each scaled by the noise of the others, as a head's reading is.
  std::vector<RunValue> past;
  // The degrees of freedom of the noise.
  double degrees = 0;
  // As in Deviations.
  double level_variance = 0;
};

// The standard deviation of the change that `runs` runs show, in scores.
double ChangeDeviation(const Scores& scores, int runs);

class Calibration {
 public:
  // `family` is all series that share one limit. Both must outlive this.
  Calibration(std::vector<const Scores*> family, StudentTable* student);

  // The limit for the agreed score of `runs` runs of one series, such that on
  // unchanged code some series passes its limit in `rate` of reports.
  double Limit(const Scores& scores, int runs, double rate);

 private:
  double ModelLimit(const Scores& scores, int runs, double rate);
  std::optional<double> TypicalMaximum(int runs);

  std::vector<const Scores*> family_;
  // The series with the best-known noise.
  const Scores* longest_ = nullptr;
  StudentTable* student_;
  std::map<int, std::optional<double>> typical_maxima_;
};

}  // namespace benchwatch::stats

#endif  // CORE_STATS_GATE_CALIBRATION_H_
