#include <algorithm>
#include <memory>
#include <string>
#include <utility>

#include "absl/time/time.h"
#include "api/client/client.h"
#include "benchwatch/v1/curation.pb.h"
#include "clients/ci/context.h"
#include "clients/cli/commands.h"
#include "clients/cli/flags/ab_runner_flags.h"
#include "clients/cli/flags/trial_flags.h"
#include "clients/cli/session.h"
#include "clients/cli/submit/submitter.h"
#include "clients/measure/interrupts.h"
#include "clients/trials/ab_runner.h"
#include "clients/trials/pair_filter.h"
#include "clients/trials/repository.h"
#include "core/analysis/compare/compare.h"
#include "core/analysis/compare/paired.h"
#include "core/analysis/compare/paired_row.h"
#include "core/model/status_macros.h"
#include "core/model/text.h"
#include "core/policy/warnings.h"
#include "core/query/compare_files.h"

namespace benchwatch::cli {
namespace {

// One pair, in which a side that did not build has failed and the other is
// skipped.
v1::Run RunOfFailedBuilds(const trials::BuiltCommit& base,
                          const trials::BuiltCommit& head) {
  v1::Trial skipped;
  skipped.set_status(v1::STATUS_SKIPPED);
  v1::Run run;
  v1::Measurement& build = *run.add_measurements();
  build.set_benchmark("build");
  *build.add_base_trials() = base.failure.value_or(skipped);
  *build.add_trials() = head.failure.value_or(skipped);
  return run;
}

// True if nothing could be judged since every trial of the head failed.
bool HeadNeverRan(const v1::Comparison& comparison) {
  const auto failed = [](const v1::Row& row) {
    return row.head().failed_count() > 0 && !row.head().has_value();
  };
  return comparison.verdict() == v1::VERDICT_INCONCLUSIVE &&
         std::ranges::any_of(comparison.rows(), failed);
}

bool OldCommandNeverStarted(const v1::Measurement& measurement) {
  return !measurement.base_trials().empty() &&
         std::ranges::all_of(measurement.base_trials(),
                             analysis::paired::NeverStarted);
}

class AbCommand : public Command {
 public:
  Manual Describe() const override {
    return {
        .name = "ab",
        .summary = "Compare two commands or two commits on this machine",
        .usages = {"'OLD COMMAND' 'NEW COMMAND'",
                   "--base REV [--build COMMAND] -- COMMAND [ARGUMENT...]"},
        .description =
            "Runs the two sides in pairs, each in random order, so that a busy "
            "machine slows both alike. It stops as soon as every benchmark is "
            "decided or the budget is spent, and exits 1 on a regression. "
            "Results are read as by `run`, and the command is timed only if it "
            "reports none. A shell reads OLD and NEW. With --base, that commit "
            "and the checkout's tracked files are built in temporary "
            "worktrees.",
        .examples = {{"Whether a flag helps", "ab './solve' './solve --cache'"},
                     {"What your uncommitted changes cost",
                      "ab --base HEAD --build make -- ./bench"},
                     {"Judge a pull request with no history",
                      "ab --base HEAD^ --build make --submit -- ./bench"}}};
  }

  void AddFlags(Flags& flags) override {
    flags.StartGroup("Two commits");
    flags.AddText("--base REV", "Compare the checkout with this commit.",
                  &base_);
    flags.AddSwitch("--submit",
                    "Store the run, and report the server's verdict. --wait, "
                    "--save and --dry-run imply it.",
                    &submit_);
    bench_.AddFlags(flags);
    submitter_.AddPolicyFlag(flags);
    submitter_.AddFlags(flags);
    flags.AlsoSet("--min-change", &min_change_given_);
    for (const char* name : {"--wait", "--save", "--dry-run"}) {
      flags.AlsoSet(name, &submit_);
    }
    for (const char* name : {"--save", "--dry-run"}) {
      flags.AlsoSet(name, &serverless_);
    }
  }

  absl::StatusOr<ExitStatus> Run(const Arguments& arguments,
                                 Session& session) override {
    RETURN_IF_ERROR(Prepare(arguments));
    ASSIGN_OR_RETURN(trials::AbRunner runner, bench_.Start(session.console()));
    ASSIGN_OR_RETURN(bench_.judging.policy, submitter_.policy().Read());
    if (submit_) RETURN_IF_ERROR(PrepareToSubmit(session));
    ASSIGN_OR_RETURN(v1::Run run,
                     Measure(arguments, runner, session.console()));
    session.console().ClearProgress();
    model::Runs named;
    ASSIGN_OR_RETURN(*named.Add(), AsStored(run));
    if (has_measured_ && !submit_) {
      session.console().WarnOfEach(
          policy::FindUnusedRules(bench_.judging.policy, {&named}));
    }
    ASSIGN_OR_RETURN(const v1::Comparison own,
                     query::CompareFiles({}, named, bench_.judging));
    ASSIGN_OR_RETURN(const ExitStatus status,
                     submit_ ? Submit(std::move(run), own, session)
                             : submitter_.gate().Report(own, session));
    if (has_measured_) ExplainStop(Judge(named[0]).open, session.console());
    return HeadNeverRan(own) && !submitter_.gate().advisory ? kExitRegression
                                                            : status;
  }

 private:
  absl::Status Prepare(const Arguments& arguments) {
    if (base_.empty() && (submit_ || !bench_.options.build.empty())) {
      return absl::InvalidArgumentError(
          "building or storing needs a commit to compare with; name it with "
          "--base REV");
    }
    if (base_.empty() && arguments.size() != 2) {
      return absl::InvalidArgumentError(
          "name two commands, each in quotes, or --base REV and one command\n"
          "See `benchwatch ab --help`.");
    }
    if (submit_ && min_change_given_) {
      return absl::InvalidArgumentError(
          "--min-change cannot be used when the run is stored\nLeave it out, "
          "and set the threshold in the project's policy, benchwatch.toml.");
    }
    bench_.plan.process.words = arguments;
    bench_.plan.read = submitter_.read_options();
    name_ = bench_.plan.read.name;
    // Counts of a harness have no benchmark for --name to name.
    if (bench_.options.method.count) submitter_.keep_names();
    if (name_.empty()) {
      name_ = base_.empty() ? "command" : NameOfCommand(arguments);
    }
    return CheckTrialPlan(bench_.plan, "ab --base REV");
  }

  absl::Status PrepareToSubmit(Session& session) {
    submitter_.set_wait();
    RETURN_IF_ERROR(submitter_.FindContext(session));
    environment_ = submitter_.context().environment();
    if (serverless_) return absl::OkStatus();
    // The policy only says when to stop. A new project has none, and an outage
    // is reported when the run is sent.
    ASSIGN_OR_RETURN(client::Client server, session.Connect());
    const auto stored = server.Call<v1::GetPolicyResponse>(
        v1::GetPolicyRequest(), /*timeout=*/absl::Seconds(10));
    if (stored.ok()) bench_.judging.policy = stored->policy();
    return absl::OkStatus();
  }

  absl::StatusOr<v1::Run> Measure(const Arguments& arguments,
                                  trials::AbRunner& runner, Console& console) {
    const measure::DeferInterrupts deferred;
    if (!base_.empty()) return MeasureCommits(runner, console);
    trials::AbSide base = {"the old command", bench_.plan};
    trials::AbSide head = {"the new command", bench_.plan};
    base.plan.process.words = trials::ShellCommand(arguments[0]);
    head.plan.process.words = trials::ShellCommand(arguments[1]);
    ASSIGN_OR_RETURN(v1::Run run, RunInterleaved(base, head, runner));
    if (std::ranges::any_of(run.measurements(), OldCommandNeverStarted)) {
      return absl::InvalidArgumentError("cannot run the old command, " +
                                        model::Quote(arguments[0]));
    }
    return run;
  }

  absl::StatusOr<v1::Run> MeasureCommits(trials::AbRunner& runner,
                                         Console& console) {
    const ci::Overrides& named = submitter_.run_flags().overrides;
    ASSIGN_OR_RETURN(const auto repository,
                     trials::Repository::Open(named.repo));
    ASSIGN_OR_RETURN(const std::string checked_out, repository.Resolve("HEAD"));
    ASSIGN_OR_RETURN(base_revision_, repository.Resolve(base_));
    ASSIGN_OR_RETURN(
        head_revision_,
        repository.Resolve(named.commit.empty() ? "HEAD" : named.commit));
    const bool uncommitted = head_revision_ == checked_out;
    if (uncommitted && repository.IsDirty()) {
      console.Note("The head includes your uncommitted changes.");
    }
    ASSIGN_OR_RETURN(
        const trials::BuiltCommit base,
        runner.Build(repository, base_revision_, /*uncommitted=*/false,
                     {"the base", bench_.plan}));
    ASSIGN_OR_RETURN(const trials::BuiltCommit head,
                     runner.Build(repository, head_revision_, uncommitted,
                                  {"the head", bench_.plan}));
    if (base.failure && head.failure) {
      return absl::InvalidArgumentError(
          "neither side builds\nA worktree has only the tracked files, so "
          "--build must create or fetch everything else.");
    }
    if (base.failure || head.failure) return RunOfFailedBuilds(base, head);
    return RunInterleaved(base.side, head.side, runner);
  }

  absl::StatusOr<v1::Run> RunInterleaved(const trials::AbSide& base,
                                         const trials::AbSide& head,
                                         trials::AbRunner& runner) {
    has_measured_ = true;
    const auto find_open = [this](const v1::Run& so_far) {
      const absl::StatusOr<v1::Run> named = AsStored(so_far);
      return named.ok() ? Judge(*named).open : analysis::OpenBenchmarks();
    };
    ASSIGN_OR_RETURN(v1::Run run,
                     runner.RunInterleaved(name_, base, head, find_open));
    ASSIGN_OR_RETURN(const v1::Run named, AsStored(run));
    RETURN_IF_ERROR(
        runner.AddProfiles(name_, base, head, Judge(named).comparison, run));
    return run;
  }

  // With the names that policy selects by.
  absl::StatusOr<v1::Run> AsStored(v1::Run run) const {
    run.set_commit(head_revision_);
    run.set_paired_base(base_revision_);
    run.set_environment(environment_);
    RETURN_IF_ERROR(submitter_.run_flags().Apply(&run));
    return run;
  }

  analysis::PairedReport Judge(const v1::Run& run) const {
    return analysis::ComparePaired({&run}, bench_.judging);
  }

  void ExplainStop(const analysis::OpenBenchmarks& open,
                   Console& console) const {
    if (open.all.empty()) return;
    console.Note(
        trials::CanStopEarly(open) && !bench_.options.method.no_filter
            ? "Stopped once a regression was proven and nothing else seemed to "
              "have changed; --no-filter goes on."
            : "Stopped before everything was decided; --budget and --max-pairs "
              "allow more.");
  }

  absl::StatusOr<ExitStatus> Submit(v1::Run run, const v1::Comparison& own,
                                    Session& session) {
    run.set_paired_base(base_revision_);
    model::Runs runs;
    *runs.Add() = std::move(run);
    const absl::StatusOr<Delivery> delivery =
        submitter_.Send(std::move(runs), session);
    // What was measured is worth seeing without the server, too.
    if (!delivery.ok()) submitter_.gate().Report(own, session);
    return submitter_.Report(delivery, session);
  }

  std::string base_;
  bool submit_ = false;
  bool serverless_ = false;
  bool min_change_given_ = false;
  AbRunnerFlags bench_;
  Submitter submitter_;

  std::string name_;
  std::string environment_ = ci::DefaultEnvironment();
  // Two commands have these names in place of commits.
  std::string base_revision_ = "old";
  std::string head_revision_ = "new";
  // False where a build failed.
  bool has_measured_ = false;
};

}  // namespace

std::unique_ptr<Command> MakeAbCommand() {
  return std::make_unique<AbCommand>();
}

}  // namespace benchwatch::cli
