// Collects pairs of trials into a run.
#ifndef CLIENTS_TRIALS_PAIRED_RUN_H_
#define CLIENTS_TRIALS_PAIRED_RUN_H_

#include <string>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "benchwatch/v1/run.pb.h"
#include "clients/measure/trial.h"

namespace benchwatch::trials {

// The run has the series that `run` would record. Each has one trial and one
// base trial for every pair, which is skipped where the process did not report
// it. The trials and samples of one process count as one value, their summary.
class PairedRun {
 public:
  // `name` is the benchmark of the process's own metrics.
  explicit PairedRun(std::string name) : name_(std::move(name)) {}

  // Returns the warnings of the head's trial.
  std::vector<std::string> Add(measure::TrialOutcome base,
                               measure::TrialOutcome head);

  // Measurements have neither status nor value until it is normalised.
  const v1::Run& run() const { return run_; }

 private:
  v1::Measurement& Find(const v1::Measurement& like);

  std::string name_;
  v1::Run run_;
  absl::flat_hash_map<std::string, v1::Measurement*> by_series_;
  int pair_count_ = 0;
  bool any_reported_ = false;
  bool any_failed_ = false;
};

}  // namespace benchwatch::trials

#endif  // CLIENTS_TRIALS_PAIRED_RUN_H_
