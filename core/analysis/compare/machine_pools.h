// Hosted runners hand out several processor models under one name. Models that
// take turns form a pool, whose differences are noise to be removed; a model
// that replaces another is a change to be reported.
#ifndef CORE_ANALYSIS_COMPARE_MACHINE_POOLS_H_
#define CORE_ANALYSIS_COMPARE_MACHINE_POOLS_H_

#include <vector>

#include "absl/types/span.h"
#include "core/model/history.h"

namespace benchwatch::analysis {

class MachinePools {
 public:
  explicit MachinePools(const model::Timeline& timeline);

  // True if any models take turns.
  bool mixed() const { return mixed_; }

  // For each of one series' values, measured by the ascending `runs`, how much
  // higher its model measures than the first model of its pool.
  std::vector<double> Offsets(absl::Span<const int> runs,
                              absl::Span<const double> values) const;

 private:
  // Whether the runs of `model` alternate with those of the models in `pool`.
  bool TakesTurns(int model, int pool) const;

  // Models are numbered from 0, common ones first.
  std::vector<int> model_of_run_;
  // A pool has the number of its first model.
  std::vector<int> pool_of_model_;
  bool mixed_ = false;
};

}  // namespace benchwatch::analysis

#endif  // CORE_ANALYSIS_COMPARE_MACHINE_POOLS_H_
