// Finds the commits at which benchmarks got worse.
#ifndef CLIENTS_TRIALS_BISECTION_H_
#define CLIENTS_TRIALS_BISECTION_H_

#include <functional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "benchwatch/v1/bisection.pb.h"
#include "benchwatch/v1/run.pb.h"
#include "clients/measure/trial.h"
#include "clients/trials/ab_runner.h"
#include "clients/trials/repository.h"
#include "core/analysis/compare/compare.h"

namespace benchwatch::trials {

// A culprit that explains a smaller share of a loss is not its whole cause.
inline constexpr double kMostOfLoss = 0.75;

struct BisectionTask {
  // As Repository::CommitsBetween gives it.
  std::vector<std::string> commits;
  // The benchmark of the command's own metrics.
  std::string name;
  measure::TrialPlan plan;
  // For judging the ends.
  analysis::CompareOptions options;
  // Keeps the measurements that matter, and may make them gate. An error says
  // that the command reports none of them.
  std::function<absl::Status(v1::Run&)> select;
  // Called with the number of benchmarks that are worse at the bad end, if any
  // are.
  std::function<void(int followed)> on_ends;
  // Called after each step, with the number of commits that may still be a
  // culprit.
  std::function<void(const v1::BisectionStep&, int candidates)> on_step;
};

// Compares the ends, and follows each benchmark that regressed or failed to its
// own culprit. It is an error if an end does not build.
absl::StatusOr<v1::Bisection> Bisect(const BisectionTask& task,
                                     const Repository& repository,
                                     AbRunner& runner);

}  // namespace benchwatch::trials

#endif  // CLIENTS_TRIALS_BISECTION_H_
