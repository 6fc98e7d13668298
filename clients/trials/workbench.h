// Builds commits, and runs two commands in turn.
#ifndef CLIENTS_TRIALS_WORKBENCH_H_
#define CLIENTS_TRIALS_WORKBENCH_H_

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
#include "benchwatch/v1/run.pb.h"
#include "clients/measure/launcher.h"
#include "clients/measure/trial.h"
#include "clients/trials/repository.h"

namespace benchwatch::trials {

struct WorkbenchOptions {
  // A shell command that prepares a worktree. May be empty.
  std::string build;
  // For one comparison. No pair starts after it is spent.
  absl::Duration budget = absl::Minutes(5);
  int max_pairs = 1000;
  // For each side.
  int warmups = 1;
  // The first pair's seed, from which the order within all pairs follows too.
  int seed = measure::RandomSeed();
};

// What the user is to hear. All must be set.
struct Audience {
  // `share` is from 0 to 1, or negative if it is unknown.
  std::function<void(const std::string& activity, double share)> on_progress;
  // A failed build, or the first failed trial of one side.
  std::function<void(const std::string& what, const v1::Trial&)> on_failure;
  std::function<void(const std::string&)> on_warning;
};

// One side of a comparison.
struct Contender {
  // For people, such as "the base".
  std::string label;
  measure::TrialPlan plan;
};

// A commit, ready to be measured unless its build failed.
struct BuiltCommit {
  std::unique_ptr<Worktree> worktree;
  // Its plan runs in the worktree.
  Contender contender;
  std::optional<v1::Trial> failure;
};

// `sh -c command`.
std::vector<std::string> ShellCommand(const std::string& command);

// Its methods are Cancelled once measure::Interrupted().
class Workbench {
 public:
  // Call this early, as measure::Launcher::Start.
  static absl::StatusOr<Workbench> Start(WorkbenchOptions options,
                                         Audience audience);

  // See Repository::CheckOut.
  absl::StatusOr<BuiltCommit> Build(const Repository& repository,
                                    const std::string& commit, bool uncommitted,
                                    Contender contender);

  // Runs pairs, each in random order and with one seed for both sides, until
  // `enough` says so of the run so far or the budget is spent. Returns the run,
  // normalised; see PairedRun. A side that cannot be started has failed, but it
  // is an error if neither starts, or neither has the results that it must.
  absl::StatusOr<v1::Run> Alternate(
      const std::string& name, const Contender& base, const Contender& head,
      absl::FunctionRef<bool(const v1::Run&)> enough);

 private:
  struct Pair {
    measure::TrialOutcome base;
    measure::TrialOutcome head;
  };

  Workbench(WorkbenchOptions options, Audience audience,
            std::unique_ptr<measure::Launcher> launcher);

  absl::StatusOr<measure::TrialOutcome> Attempt(const measure::TrialPlan& plan);
  absl::StatusOr<Pair> RunPair(const Contender& base, const Contender& head,
                               const std::string& activity, double share);

  WorkbenchOptions options_;
  Audience audience_;
  std::unique_ptr<measure::Launcher> launcher_;
  uint64_t next_seed_;
  std::mt19937 coin_;
  bool has_warned_ = false;
};

}  // namespace benchwatch::trials

#endif  // CLIENTS_TRIALS_WORKBENCH_H_
