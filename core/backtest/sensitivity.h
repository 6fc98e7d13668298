// What size of slowdown the gate catches in each benchmark, and what would help
// where that is too large.
#ifndef CORE_BACKTEST_SENSITIVITY_H_
#define CORE_BACKTEST_SENSITIVITY_H_

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "absl/types/span.h"
#include "benchwatch/v1/backtest.pb.h"
#include "benchwatch/v1/policy.pb.h"
#include "benchwatch/v1/series.pb.h"
#include "core/backtest/planting.h"

namespace benchwatch::backtest {

// What one commit shows of one benchmark.
struct BenchmarkAtCommit {
  std::string key;
  v1::Series series;
  bool timed = false;
  // The logarithm of the slowdown from the previous commit: its own, its CPU
  // time's, and its own less the suite's median.
  std::optional<double> change;
  std::optional<double> cpu_change;
  std::optional<double> own_change;
  // The relative standard error of the run's value, by its trials.
  std::optional<double> trial_error;
  // If slowdowns were planted: the index of the smallest of Method::sizes that
  // was caught, or the number of sizes.
  std::optional<int> caught_by_one;
  std::optional<int> caught_by_three;
};

// One for each target of a head of one run, in their order.
std::vector<BenchmarkAtCommit> DescribeBenchmarks(const PlantedHead& head);

// Collects what the commits show, in any order.
class Sensitivities {
 public:
  // `commit` is a PlannedCommit::number.
  void Add(int commit, absl::Span<const BenchmarkAtCommit> benchmarks);

  bool empty() const { return by_key_.empty(); }

  // Adds the benchmarks that are still measured to `history`, which has its
  // commits.
  void Describe(const v1::Policy& policy, v1::HistoryBacktest& history) const;

 private:
  // As in BenchmarkAtCommit, over all commits.
  struct Evidence {
    int newest_commit = -1;
    v1::Series series;
    bool timed = false;
    std::vector<double> changes;
    std::vector<double> cpu_changes;
    std::vector<double> own_changes;
    std::vector<double> trial_errors;
    std::vector<int> caught_by_one;
    std::vector<int> caught_by_three;
  };

  static void AddRemedies(const Evidence& evidence, v1::Sensitivity& benchmark);

  std::map<std::string, Evidence> by_key_;
};

}  // namespace benchwatch::backtest

#endif  // CORE_BACKTEST_SENSITIVITY_H_
