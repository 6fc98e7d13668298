// Judges one head again and again, with slowdowns planted in it.
#ifndef CORE_BACKTEST_PLANTING_H_
#define CORE_BACKTEST_PLANTING_H_

#include <string>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/types/span.h"
#include "benchwatch/v1/comparison.pb.h"
#include "benchwatch/v1/policy.pb.h"
#include "core/analysis/compare/compare.h"
#include "core/model/history.h"

namespace benchwatch::backtest {

class PlantedHead {
 public:
  // A benchmark's main metric that gates, and has values on both sides.
  struct Target {
    std::string key;
    // In clean().
    const v1::Row* row = nullptr;
    // The row of its CPU time, if that is another.
    const v1::Row* cpu_time = nullptr;
  };

  struct Slowdown {
    const Target* target = nullptr;
    // 0.25 for 25% more time, or for the rate that goes with that.
    double size = 0;
  };

  // What the inputs point to must outlive this.
  PlantedHead(std::vector<analysis::ComparisonInput> inputs,
              const v1::Policy& policy);
  PlantedHead(const PlantedHead&) = delete;
  PlantedHead& operator=(const PlantedHead&) = delete;

  // The report on the head as it was measured.
  const v1::Comparison& clean() const { return clean_; }
  // In the order of their keys.
  const std::vector<Target>& targets() const { return targets_; }
  const model::SeriesHistory& SeriesOf(const Target& target) const;

  // Each slowdown's row, in a report on the head with all of them. A timed
  // target's CPU time and other lesser timed metrics are slowed with it.
  std::vector<v1::Row> Judge(absl::Span<const Slowdown> slowdowns);

 private:
  void FindTargets();

  std::vector<analysis::ComparisonInput> inputs_;
  analysis::CompareOptions options_;
  v1::Comparison clean_;
  std::vector<Target> targets_;
  // By key. They point into the inputs.
  absl::flat_hash_map<std::string, model::SeriesHistory*> head_series_;
  // The timed rows that are no targets, by benchmark.
  absl::flat_hash_map<std::string, std::vector<const v1::Row*>> lesser_rows_;
};

}  // namespace benchwatch::backtest

#endif  // CORE_BACKTEST_PLANTING_H_
