#include "clients/trials/ab_runner.h"

#include <algorithm>
#include <utility>

#include "absl/strings/str_cat.h"
#include "absl/time/clock.h"
#include "clients/trials/paired_run.h"
#include "core/model/normalize.h"
#include "core/model/status_macros.h"
#include "core/model/text.h"
#include "core/model/times.h"
#include "core/model/validate.h"

namespace benchwatch::trials {
namespace {

// What a shell exits with when it cannot find a command.
constexpr int kNotStartedStatus = 127;

// Judging takes longer as pairs are added, so it waits for this share more.
constexpr double kGrowthBetweenLooks = 0.04;

// True if it did not start, or exited well without the results that it must
// have.
bool IsUnusable(const measure::TrialOutcome& trial) {
  const measure::ProcessResult& ending = trial.ending;
  return !trial.unreadable.ok() && !ending.timed_out && ending.signal == 0 &&
         ending.exit_code == 0;
}

}  // namespace

std::vector<std::string> ShellCommand(const std::string& command) {
  return {"sh", "-c", command};
}

absl::StatusOr<AbRunner> AbRunner::Start(AbRunnerOptions options,
                                         ProgressCallbacks callbacks) {
  ASSIGN_OR_RETURN(auto launcher, measure::Launcher::Start());
  return AbRunner(std::move(options), std::move(callbacks),
                  std::move(launcher));
}

AbRunner::AbRunner(AbRunnerOptions options, ProgressCallbacks callbacks,
                   std::unique_ptr<measure::Launcher> launcher)
    : options_(std::move(options)),
      callbacks_(std::move(callbacks)),
      launcher_(std::move(launcher)),
      next_seed_(options_.seed) {
  // Mixed, so that a command which seeds the same generator draws differently.
  std::seed_seq mixed = {options_.seed};
  coin_.seed(mixed);
}

absl::StatusOr<BuiltCommit> AbRunner::Build(const Repository& repository,
                                            const std::string& commit,
                                            bool uncommitted, AbSide side) {
  callbacks_.on_progress("Building " + side.label, -1);
  BuiltCommit built = {.side = std::move(side)};
  ASSIGN_OR_RETURN(built.worktree, repository.CheckOut(commit, uncommitted));
  measure::Process& process = built.side.plan.process;
  process.directory = built.worktree->directory();
  process.variables = RepositoryVariables();
  process.variables.push_back("PWD=" + process.directory);
  if (options_.build.empty()) return built;
  const measure::TrialPlan build = {
      .process = {ShellCommand(options_.build), process.directory,
                  process.variables},
      .time_only = true};
  ASSIGN_OR_RETURN(const measure::TrialOutcome outcome, Attempt(build));
  if (outcome.process.status() != v1::STATUS_OK) {
    built.failure = outcome.process;
    callbacks_.on_failure("the build of " + built.side.label, outcome.process);
  }
  return built;
}

absl::StatusOr<v1::Run> AbRunner::RunInterleaved(
    const std::string& name, const AbSide& base, const AbSide& head,
    absl::FunctionRef<bool(const v1::Run&)> enough) {
  const absl::Time start = absl::Now();
  const auto spent = [&](int pairs) {
    return std::max(absl::FDivDuration(absl::Now() - start, options_.budget),
                    1.0 * pairs / options_.max_pairs);
  };
  for (int i = 0; i < options_.warmups; ++i) {
    RETURN_IF_ERROR(RunPair(base, head, "Warming up", spent(0)).status());
  }
  const auto tell_once = [this](const AbSide& side, const v1::Trial& trial,
                                bool& told) {
    if (trial.status() == v1::STATUS_OK || std::exchange(told, true)) return;
    callbacks_.on_failure(absl::StrCat(side.label, " (seed ", next_seed_, ")"),
                          trial);
  };
  PairedRun paired(name);
  bool base_failed = false;
  bool head_failed = false;
  for (int count = 1, next_look = 1;; ++count) {
    const std::string activity =
        absl::StrCat("Measuring ", head.label, ", pair ", count);
    ASSIGN_OR_RETURN(Pair pair,
                     RunPair(base, head, activity, spent(count - 1)));
    if (count == 1 && IsUnusable(pair.base) && IsUnusable(pair.head)) {
      return pair.head.unreadable;
    }
    tell_once(base, pair.base.process, base_failed);
    tell_once(head, pair.head.process, head_failed);
    ++next_seed_;
    const std::vector<std::string> warnings =
        paired.Add(std::move(pair.base), std::move(pair.head));
    // Later ones would repeat them, with other numbers.
    if (!head_failed && !warnings.empty() &&
        !std::exchange(has_warned_, true)) {
      std::ranges::for_each(warnings, callbacks_.on_warning);
    }
    if (spent(count) >= 1) break;
    if (count < next_look) continue;
    if (enough(paired.run())) break;
    next_look = count + static_cast<int>(count * kGrowthBetweenLooks) + 1;
  }
  v1::Run run = paired.run();
  *run.mutable_start_time() = model::ToProto(start);
  model::NormalizeRun(&run);
  return run;
}

absl::StatusOr<measure::TrialOutcome> AbRunner::Attempt(
    const measure::TrialPlan& plan) {
  absl::StatusOr<measure::TrialOutcome> trial =
      measure::RunTrial(*launcher_, plan, next_seed_, {});
  if (!absl::IsInvalidArgument(trial.status())) return trial;
  measure::TrialOutcome failed = {.unreadable = trial.status()};
  failed.process.set_status(v1::STATUS_FAILED);
  failed.process.set_exit_code(kNotStartedStatus);
  failed.process.set_seed(next_seed_);
  failed.process.set_output(
      model::ToStorableText(trial.status().message(), model::kMaxOutputBytes));
  return failed;
}

absl::StatusOr<AbRunner::Pair> AbRunner::RunPair(const AbSide& base,
                                                 const AbSide& head,
                                                 const std::string& activity,
                                                 double share) {
  callbacks_.on_progress(activity, std::min(share, 1.0));
  Pair pair;
  std::pair first(&base, &pair.base);
  std::pair second(&head, &pair.head);
  if (coin_() % 2 == 1) std::swap(first, second);
  for (const auto& [side, outcome] : {first, second}) {
    ASSIGN_OR_RETURN(*outcome, Attempt(side->plan));
  }
  return pair;
}

}  // namespace benchwatch::trials
