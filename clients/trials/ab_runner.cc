#include "clients/trials/ab_runner.h"

#include <algorithm>
#include <utility>

#include "absl/strings/str_cat.h"
#include "absl/time/clock.h"
#include "clients/trials/paired_run.h"
#include "core/model/metrics.h"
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

// The first few benchmarks whose regression a profile of time can explain.
measure::BenchmarkNames WorstSlowdowns(const v1::Comparison& comparison) {
  constexpr size_t kMostProfiled = 5;
  measure::BenchmarkNames names;
  for (const v1::Row& row : comparison.rows()) {
    const model::Resource resource = model::ResourceOf(row);
    const bool is_size =
        row.unit() == "B" || resource == model::Resource::kAllocations;
    if (row.verdict() == v1::VERDICT_REGRESSION && !is_size &&
        names.size() < kMostProfiled) {
      names.insert(row.benchmark());
    }
  }
  return names;
}

}  // namespace

std::vector<std::string> ShellCommand(const std::string& command) {
  return {"sh", "-c", command};
}

absl::StatusOr<AbRunner> AbRunner::Start(AbRunnerOptions options,
                                         ProgressCallbacks callbacks) {
  ASSIGN_OR_RETURN(auto runner, measure::TrialRunner::Start(options.method));
  return AbRunner(std::move(options), std::move(callbacks), std::move(runner));
}

AbRunner::AbRunner(AbRunnerOptions options, ProgressCallbacks callbacks,
                   std::unique_ptr<measure::TrialRunner> runner)
    : options_(std::move(options)),
      callbacks_(std::move(callbacks)),
      runner_(std::move(runner)) {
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
  ASSIGN_OR_RETURN(const measure::TrialOutcome outcome,
                   OrFailure(runner_->Run(build, seed(), {})));
  if (outcome.process.status() != v1::STATUS_OK) {
    built.failure = outcome.process;
    callbacks_.on_failure("the build of " + built.side.label, outcome.process);
  }
  return built;
}

absl::StatusOr<v1::Run> AbRunner::RunInterleaved(
    const std::string& name, const AbSide& base, const AbSide& head,
    absl::FunctionRef<analysis::OpenBenchmarks(const v1::Run&)> judge) {
  const absl::Time start = absl::Now();
  const auto spent = [&](int pairs) {
    return std::max(absl::FDivDuration(absl::Now() - start, options_.budget),
                    1.0 * pairs / options_.max_pairs);
  };
  RETURN_IF_ERROR(WarmUp(base, head));
  const auto tell_once = [this](const AbSide& side, const v1::Trial& trial,
                                bool& told) {
    if (trial.status() == v1::STATUS_OK || std::exchange(told, true)) return;
    callbacks_.on_failure(absl::StrCat(side.label, " (seed ", seed(), ")"),
                          trial);
  };
  PairedRun paired(name);
  const bool thorough = options_.method.no_filter;
  PairFilter filter(runner_->ReportedBy(base.plan),
                    runner_->ReportedBy(head.plan));
  if (thorough) filter.GiveUp();
  analysis::OpenBenchmarks open;
  bool base_failed = false;
  bool head_failed = false;
  for (int count = 1, next_look = 1;; ++count) {
    callbacks_.on_progress(
        absl::StrCat("Measuring ", head.label, ", pair ", count),
        std::min(spent(count - 1), 1.0));
    ASSIGN_OR_RETURN(std::optional<Pair> measured,
                     MeasurePair(name, base, head, filter.For(count, open)));
    if (!measured) {
      callbacks_.on_warning(measure::kFilterGivenUp);
      filter.GiveUp();
      ASSIGN_OR_RETURN(measured, MeasurePair(name, base, head, {}));
    }
    Pair& pair = *measured;
    if (count == 1 && IsUnusable(pair.base) && IsUnusable(pair.head)) {
      return pair.head.unreadable;
    }
    tell_once(base, pair.base.process, base_failed);
    tell_once(head, pair.head.process, head_failed);
    ++pairs_run_;
    // A failure must be seen again in the setting in which it came.
    if (base_failed || head_failed) filter.GiveUp();
    const std::vector<std::string> warnings =
        paired.Add(std::move(pair.base), std::move(pair.head));
    // Later ones would repeat them, with other numbers.
    if (!head_failed && !warnings.empty() &&
        !std::exchange(has_warned_, true)) {
      std::ranges::for_each(warnings, callbacks_.on_warning);
    }
    if (spent(count) >= 1) break;
    if (count < next_look) continue;
    open = judge(paired.run());
    if (open.all.empty() || (!thorough && CanStopEarly(open))) break;
    next_look = count + static_cast<int>(count * kGrowthBetweenLooks) + 1;
  }
  v1::Run run = paired.run();
  *run.mutable_start_time() = model::ToProto(start);
  model::NormalizeRun(&run);
  return run;
}

absl::Status AbRunner::AddProfiles(const std::string& name, const AbSide& base,
                                   const AbSide& head,
                                   const v1::Comparison& comparison,
                                   v1::Run& run) {
  const bool asked = options_.method.profile;
  measure::ProfileTask task = {.name = name, .seed = seed()};
  if (!asked) {
    task.wanted = WorstSlowdowns(comparison);
    if (options_.no_profile || task.wanted.empty() ||
        !runner_->RequireProfiler().ok()) {
      return absl::OkStatus();
    }
  }
  for (const AbSide* side : {&base, &head}) {
    callbacks_.on_progress("Profiling " + side->label, -1);
    task.plan = side->plan;
    ASSIGN_OR_RETURN(measure::Recording recording, runner_->Profile(task));
    if (asked) std::ranges::for_each(recording.warnings, callbacks_.on_warning);
    for (v1::Profile& recorded : recording.profiles) {
      recorded.set_of_base(side == &base);
      *run.add_profiles() = std::move(recorded);
    }
  }
  return absl::OkStatus();
}

absl::StatusOr<measure::TrialOutcome> AbRunner::OrFailure(
    absl::StatusOr<measure::TrialOutcome> trial) const {
  if (!absl::IsInvalidArgument(trial.status())) return trial;
  measure::TrialOutcome failed = {.unreadable = trial.status()};
  failed.process.set_status(v1::STATUS_FAILED);
  failed.process.set_exit_code(kNotStartedStatus);
  failed.process.set_seed(seed());
  failed.process.set_output(
      model::ToStorableText(trial.status().message(), model::kMaxOutputBytes));
  return failed;
}

absl::StatusOr<AbRunner::Pair> AbRunner::RunPair(const measure::TrialPlan& base,
                                                 const measure::TrialPlan& head,
                                                 TrialFunction run) {
  Pair pair;
  std::pair first(&base, &pair.base);
  std::pair second(&head, &pair.head);
  if (coin_() % 2 == 1) std::swap(first, second);
  for (const auto& [plan, outcome] : {first, second}) {
    ASSIGN_OR_RETURN(*outcome, OrFailure(run(*plan)));
  }
  return pair;
}

absl::Status AbRunner::WarmUp(const AbSide& base, const AbSide& head) {
  const auto run = [this](const measure::TrialPlan& plan) {
    return runner_->Run(plan, seed(), {});
  };
  // A counter runs each command once by itself.
  for (int i = options_.method.count ? 1 : 0; i < options_.warmups; ++i) {
    callbacks_.on_progress("Warming up", 0);
    RETURN_IF_ERROR(RunPair(base.plan, head.plan, run).status());
  }
  return absl::OkStatus();
}

absl::StatusOr<std::optional<AbRunner::Pair>> AbRunner::MeasurePair(
    const std::string& name, const AbSide& base, const AbSide& head,
    const PairFilter::Filters& filters) {
  measure::TrialPlan base_plan = base.plan;
  measure::TrialPlan head_plan = head.plan;
  base_plan.filter = filters.base;
  head_plan.filter = filters.head;
  const auto run = [&](const measure::TrialPlan& plan)
      -> absl::StatusOr<measure::TrialOutcome> {
    absl::StatusOr<measure::TrialOutcome> trial =
        runner_->Measure(name, plan, seed(), {});
    if (trial.ok()) return trial;
    ASSIGN_OR_RETURN(measure::TrialOutcome failed, OrFailure(std::move(trial)));
    return runner_->AsMeasured(name, std::move(failed));
  };
  ASSIGN_OR_RETURN(Pair pair, RunPair(base_plan, head_plan, run));
  if (measure::IsSpoiltByFilter(filters.base, pair.base) ||
      measure::IsSpoiltByFilter(filters.head, pair.head)) {
    return std::optional<Pair>();
  }
  return std::optional(std::move(pair));
}

}  // namespace benchwatch::trials
