// Builds commits, and runs two commands in turn.
#ifndef CLIENTS_TRIALS_AB_RUNNER_H_
#define CLIENTS_TRIALS_AB_RUNNER_H_

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <random>
#include <string>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "absl/time/time.h"
#include "benchwatch/v1/comparison.pb.h"
#include "benchwatch/v1/run.pb.h"
#include "clients/measure/trial.h"
#include "clients/measure/trial_runner.h"
#include "clients/trials/pair_filter.h"
#include "clients/trials/repository.h"
#include "core/analysis/compare/open_benchmarks.h"

namespace benchwatch::trials {

struct AbRunnerOptions {
  // A shell command that prepares a worktree. May be empty.
  std::string build;
  // For one comparison. No pair starts after it is spent.
  absl::Duration budget = absl::Minutes(5);
  int max_pairs = 1000;
  // For each side.
  int warmups = 1;
  // The first pair's seed, from which the order within all pairs follows too.
  int seed = measure::RandomSeed();
  measure::TrialMethod method;
  // Do not profile a regression unasked.
  bool no_profile = false;
};

// How the runner reports to the user. All must be set.
struct ProgressCallbacks {
  // `share` is from 0 to 1, or negative if it is unknown.
  std::function<void(const std::string& activity, double share)> on_progress;
  // A failed build, or the first failed trial of one side.
  std::function<void(const std::string& what, const v1::Trial&)> on_failure;
  std::function<void(const std::string&)> on_warning;
};

// One side of a comparison.
struct AbSide {
  // For people, such as "the base".
  std::string label;
  measure::TrialPlan plan;
};

// A commit, ready to be measured unless its build failed.
struct BuiltCommit {
  std::unique_ptr<Worktree> worktree;
  // Its plan runs in the worktree.
  AbSide side;
  std::optional<v1::Trial> failure;
};

// `sh -c command`.
std::vector<std::string> ShellCommand(const std::string& command);

// Once measure::Interrupted() is true, its methods return Cancelled.
class AbRunner {
 public:
  // Call this early, as measure::TrialRunner::Start.
  static absl::StatusOr<AbRunner> Start(AbRunnerOptions options,
                                        ProgressCallbacks callbacks);

  // See Repository::CheckOut.
  absl::StatusOr<BuiltCommit> Build(const Repository& repository,
                                    const std::string& commit, bool uncommitted,
                                    AbSide side);

  // Runs pairs, each in random order and with one seed for both sides, until
  // `judge` finds nothing open in the run so far, or the budget is spent. Only
  // open benchmarks run again, as PairFilter chooses. Returns
  // the run, normalised; see PairedRun. A side that cannot be started has
  // failed, but it is an error if neither starts, or if neither reports the
  // required results.
  absl::StatusOr<v1::Run> RunInterleaved(
      const std::string& name, const AbSide& base, const AbSide& head,
      absl::FunctionRef<analysis::OpenBenchmarks(const v1::Run&)> judge);

  // Adds both sides' profiles to the `run` that gave `comparison`: those of all
  // benchmarks if the user asked for that, and else those of the worst
  // regressions if there is a profiler.
  absl::Status AddProfiles(const std::string& name, const AbSide& base,
                           const AbSide& head, const v1::Comparison& comparison,
                           v1::Run& run);

 private:
  struct Pair {
    measure::TrialOutcome base;
    measure::TrialOutcome head;
  };

  AbRunner(AbRunnerOptions options, ProgressCallbacks callbacks,
           std::unique_ptr<measure::TrialRunner> runner);

  using TrialFunction = absl::FunctionRef<absl::StatusOr<measure::TrialOutcome>(
      const measure::TrialPlan&)>;

  uint64_t seed() const { return runner_->SeedOf(options_.seed, pairs_run_); }
  // Makes a failed trial of a command that cannot be started.
  absl::StatusOr<measure::TrialOutcome> OrFailure(
      absl::StatusOr<measure::TrialOutcome> trial) const;
  absl::StatusOr<Pair> RunPair(const measure::TrialPlan& base,
                               const measure::TrialPlan& head,
                               TrialFunction run);
  absl::Status WarmUp(const AbSide& base, const AbSide& head);
  // Nothing if a filter may have spoilt the pair.
  absl::StatusOr<std::optional<Pair>> MeasurePair(
      const std::string& name, const AbSide& base, const AbSide& head,
      const PairFilter::Filters& filters);

  AbRunnerOptions options_;
  ProgressCallbacks callbacks_;
  std::unique_ptr<measure::TrialRunner> runner_;
  uint64_t pairs_run_ = 0;
  std::mt19937 coin_;
  bool has_warned_ = false;
};

}  // namespace benchwatch::trials

#endif  // CLIENTS_TRIALS_AB_RUNNER_H_
