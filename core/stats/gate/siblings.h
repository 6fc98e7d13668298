// Predicts a series' noise from its siblings: the series whose past noise was
// most like its own. Benchmarks that share a bottleneck share their noise,
// which one factor for the whole run misses.
#ifndef CORE_STATS_GATE_SIBLINGS_H_
#define CORE_STATS_GATE_SIBLINGS_H_

#include <cstddef>
#include <vector>

#include "absl/types/span.h"
#include "core/stats/gate/series.h"
#include "core/stats/gate/shared_noise.h"

namespace benchwatch::stats {

struct Prediction {
  // One for each deviation, or empty if nothing is predicted. Those of the past
  // are leave-one-out predictions.
  std::vector<double> past;
  std::vector<double> head;
  // The siblings' mean correlation with the series.
  double correlation = 0;
  // The mean and the mean size of their z-scores in the head.
  double shift = 0;
  double scatter = 0;
};

// A standard deviation from the mean absolute deviation, which spikes inflate
// less than they do the root mean square.
double TypicalNoise(const Deviations& deviations);

class SiblingTable {
 public:
  // Only the slots of `medians` are used. `members` must outlive the table.
  SiblingTable(absl::Span<Deviations* const> members,
               const GateSeries& medians);

  // A ridge regression on the member's siblings. In a large group they are
  // sought among its neighbours, so the time does not grow with the group.
  Prediction Predict(size_t member) const;

 private:
  const float* RowOf(size_t member) const { return &scores_[member * width_]; }

  absl::Span<Deviations* const> members_;
  // The indexes of the gating members, which alone can be siblings.
  std::vector<size_t> voters_;
  // Each slot's place in a row, or -1.
  std::vector<int> past_columns_;
  std::vector<int> head_columns_;
  size_t past_width_ = 0;
  size_t width_ = 0;
  // A row of clipped z-scores for each member: the past, and then the head.
  std::vector<float> scores_;
  // The Euclidean length of each row's past.
  std::vector<float> lengths_;
};

// Predicts the deviations of a group's medians from its slopes, in the same
// way.
Prediction PredictFromSlopes(const Deviations& medians,
                             const SharedNoise& shared);

}  // namespace benchwatch::stats

#endif  // CORE_STATS_GATE_SIBLINGS_H_
