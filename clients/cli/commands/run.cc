#include <algorithm>
#include <cstdint>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/time/clock.h"
#include "clients/ci/context.h"
#include "clients/cli/commands.h"
#include "clients/cli/flags/trial_flags.h"
#include "clients/cli/session.h"
#include "clients/cli/submit/submitter.h"
#include "clients/measure/combine.h"
#include "clients/measure/filter.h"
#include "clients/measure/interrupts.h"
#include "clients/measure/launcher.h"
#include "clients/measure/trial.h"
#include "clients/measure/trial_runner.h"
#include "core/analysis/compare/open_benchmarks.h"
#include "core/model/metrics.h"
#include "core/model/status_macros.h"
#include "core/model/times.h"
#include "core/report/numbers.h"
#include "core/report/runs.h"

namespace benchwatch::cli {
namespace {

// Counts that vary get up to this many trials, to tell their noise.
constexpr int kTrialsOfVaryingCounts = 5;

class RunCommand : public Command {
 public:
  Manual Describe() const override {
    return {
        .name = "run",
        .summary = "Measure a command, or read the results that it reports",
        .usages = {"-- COMMAND [ARGUMENT...]"},
        .description =
            "Runs COMMAND, with no shell, once for each trial, and records its "
            "wall time, CPU time and peak memory. Results that it prints in a "
            "known format are read too, and are then judged in place of its "
            "wall time. The run is submitted if a server or a project is named "
            "or with --wait or --save, and is otherwise just printed. If a "
            "trial fails, that is recorded, and the exit status is 1.",
        .examples = {{"Time a command",
                      "run --trials 10 --warmup 1 -- gzip -kf big.tar"},
                     {"Gate a pull request on a harness's own results",
                      "run --confirm 2 -- ./bench --benchmark_format=json"},
                     {"Read a file, also when the tests hang",
                      "run --timeout 90m --results report.xml -- pytest "
                      "--junitxml=report.xml"}}};
  }

  void AddFlags(Flags& flags) override {
    flags.StartGroup("Measuring");
    flags.AddNumber(
        "--trials N",
        "How many processes to measure (1, and at least 2 with --count).", 1,
        &trials_);
    flags.AddNumber("--warmup N", "How many to run first and not record (0).",
                    0, &warmups_);
    AddTrialFlags(flags, &plan_);
    AddMethodFlags(flags, &method_);
    flags.AddSwitch("--show-output",
                    "Copy the command's output to standard error.",
                    &show_output_);
    flags.AddNumber("--seed N",
                    "The first trial's BENCHWATCH_SEED (random). Each further "
                    "trial gets the next number.",
                    0, &first_seed_);
    flags.AlsoSet("--seed", &seed_given_);
    flags.AddNumber(
        "--confirm N",
        "While the verdict is suspect, measure the suspects again, at most N "
        "times. Implies --wait.",
        0, &confirmations_);
    submitter_.AddPolicyFlag(flags);
    submitter_.AddFlags(flags);
  }

  absl::StatusOr<ExitStatus> Run(const Arguments& arguments,
                                 Session& session) override {
    RETURN_IF_ERROR(Prepare(arguments));
    ASSIGN_OR_RETURN(runner_, measure::TrialRunner::Start(method_));
    ASSIGN_OR_RETURN(const ExitStatus status, submitter_.HasDestination(session)
                                                  ? MeasureAndSend(session)
                                                  : MeasureAndPrint(session));
    return failures_ > 0 && !submitter_.gate().advisory ? kExitRegression
                                                        : status;
  }

 private:
  absl::Status Prepare(const Arguments& arguments) {
    plan_.process.words = arguments;
    plan_.read = submitter_.read_options();
    name_ =
        plan_.read.name.empty() ? NameOfCommand(arguments) : plan_.read.name;
    // --name is for the command's own metrics, which counts and filtered reruns
    // of a harness lack.
    submitter_.keep_names();
    if (confirmations_ > 0) submitter_.set_wait();
    if (method_.count) {
      // Two counts show their noise.
      trials_ = std::max(trials_, 2);
      if (!seed_given_) first_seed_ = measure::kSeedOfCounts;
    }
    return CheckTrialPlan(plan_, "run");
  }

  absl::StatusOr<ExitStatus> MeasureAndPrint(Session& session) {
    const submit::RunFlags& flags = submitter_.run_flags();
    // Nothing is stored, so an event that hides its pull request does no harm.
    ci::Variables variables = ci::ProcessVariables();
    variables.erase("GITHUB_EVENT_NAME");
    ci::Overrides overrides = flags.overrides;
    overrides.measures_checkout = true;
    ASSIGN_OR_RETURN(const ci::Context context,
                     ci::FindContext(overrides, variables));
    ASSIGN_OR_RETURN(v1::Results results, Measure(session.console()));
    // Like any harness's file, this leaves its place in history to `submit`.
    v1::Run& run = *results.mutable_runs(0);
    if (!flags.overrides.commit.empty()) run.set_commit(context.run.commit());
    run.set_environment(context.run.environment());
    *run.mutable_hardware() = context.run.hardware();
    *run.mutable_variables() = context.run.variables();
    session.Answer(results,
                   [&](report::Page& page) { RenderTrials(results, page); });
    return kExitOk;
  }

  absl::StatusOr<ExitStatus> MeasureAndSend(Session& session) {
    RETURN_IF_ERROR(submitter_.FindContext(session));
    for (int rerun = 0;; ++rerun) {
      ASSIGN_OR_RETURN(const v1::Results results, Measure(session.console()));
      if (session.output() == Output::kText && !submitter_.dry_run()) {
        session.Answer(
            results, [&](report::Page& page) { RenderTrials(results, page); });
        session.console().Print("\n");
      }
      const absl::StatusOr<Delivery> delivery =
          submitter_.Send(results.runs(), session);
      if (rerun == confirmations_ || !delivery.ok() || !delivery->comparison ||
          delivery->comparison->verdict() != v1::VERDICT_SUSPECT) {
        return submitter_.Report(delivery, session);
      }
      session.Say(absl::StrCat("The verdict is suspect; measuring again (",
                               rerun + 1, " of ", confirmations_, ")."));
      KeepOnly(analysis::BenchmarksToRerun(*delivery->comparison));
    }
  }

  void KeepOnly(const measure::BenchmarkNames& names) {
    const measure::BenchmarkList& reported = runner_->ReportedBy(plan_);
    // The command's own metrics, and names that the policy gave, need all.
    const bool can_filter = !method_.no_filter && failures_ == 0 &&
                            std::ranges::includes(reported.names(), names);
    plan_.filter =
        can_filter ? reported.Only(names) : measure::BenchmarkFilter();
  }

  // One run of all warm-ups and trials.
  absl::StatusOr<v1::Results> Measure(Console& console) {
    const absl::Time start = absl::Now();
    const measure::DeferInterrupts deferred;
    std::vector<measure::TrialOutcome> trials;
    for (int index = -warmups_; index < trials_; ++index) {
      ASSIGN_OR_RETURN(measure::TrialOutcome trial, RunOne(index, console));
      if (measure::IsSpoiltByFilter(plan_.filter, trial)) {
        console.Warn(measure::kFilterGivenUp);
        method_.no_filter = true;
        plan_.filter = {};
        return Measure(console);
      }
      if (index >= 0) trials.push_back(std::move(trial));
      if (method_.count && index == trials_ - 1 &&
          trials_ < kTrialsOfVaryingCounts && measure::CountsVary(trials)) {
        ++trials_;
      }
    }
    console.ClearProgress();
    v1::Results results = measure::CombineTrials(name_, std::move(trials));
    console.WarnOfEach(results.warnings());
    v1::Run& run = *results.mutable_runs(0);
    *run.mutable_start_time() = model::ToProto(start);
    // Reruns need no more profiles.
    if (std::exchange(method_.profile, false))
      RETURN_IF_ERROR(AddProfiles(run, console));
    RETURN_IF_ERROR(submitter_.run_flags().Apply(&run));
    return results;
  }

  absl::Status AddProfiles(v1::Run& run, Console& console) {
    const measure::ProfileTask task = {
        .name = name_,
        .plan = plan_,
        .seed = static_cast<uint64_t>(first_seed_),
        .listener = Follow("the profiler", -1, console)};
    ASSIGN_OR_RETURN(measure::Recording recording, runner_->Profile(task));
    console.ClearProgress();
    console.WarnOfEach(recording.warnings);
    for (v1::Profile& recorded : recording.profiles) {
      *run.add_profiles() = std::move(recorded);
    }
    return absl::OkStatus();
  }

  // Trials count from 0, and warm-ups come before them.
  absl::StatusOr<measure::TrialOutcome> RunOne(int index, Console& console) {
    const bool warmup = index < 0;
    const std::string label =
        warmup
            ? absl::StrCat("warm-up ", warmups_ + index + 1, " of ", warmups_)
            : absl::StrCat("trial ", index + 1, " of ", trials_);
    const double share = (1.0 * warmups_ + index) / (1.0 * warmups_ + trials_);
    const uint64_t seed = runner_->SeedOf(first_seed_, trials_run_);
    const measure::Listener listener = Follow(label, share, console);
    absl::StatusOr<measure::TrialOutcome> trial =
        warmup ? runner_->Run(plan_, seed, listener)
               : runner_->Measure(name_, plan_, seed, listener);
    if (!trial.ok()) {
      console.ClearProgress();
      return trial;
    }
    if (measure::IsSpoiltByFilter(plan_.filter, *trial)) return trial;
    const bool exited_well =
        trial->process.has_exit_code() && trial->process.exit_code() == 0;
    // At the first attempt, a lack of results is a mistake in the flags.
    if (exited_well && trials_run_ == 0) RETURN_IF_ERROR(trial->unreadable);
    if (!exited_well || !trial->wrong_output.ok()) {
      console.Warn(absl::StrCat(label, " (seed ", seed, "): ",
                                measure::DescribeOutcome(trial->process)));
      if (failures_ == 0 && !warmup && !show_output_) {
        ShowLastOutput(trial->process, console);
      }
    }
    if (!warmup) {
      ++trials_run_;
      failures_ += trial->process.status() == v1::STATUS_OK ? 0 : 1;
    }
    return trial;
  }

  // Shows either the command's output or progress.
  measure::Listener Follow(const std::string& label, double share,
                           Console& console) const {
    if (show_output_) {
      return {.on_output = [&console](measure::Stream, absl::string_view text) {
        console.PrintToStderr(text);
      }};
    }
    const auto show = [label, share, &console, start = absl::Now()] {
      const absl::Duration spent =
          absl::Trunc(absl::Now() - start, absl::Seconds(1));
      console.ShowProgress(absl::StrCat("Running ", label,
                                        spent > absl::ZeroDuration()
                                            ? ", " + absl::FormatDuration(spent)
                                            : ""),
                           share);
    };
    show();
    return {.on_tick = show};
  }

  void RenderTrials(const v1::Results& results, report::Page& page) const {
    report::RenderMeasurements(results.runs(0), submitter_.gate().all_rows,
                               page);
    if (method_.count) {
      page.AddParagraph({model::kLimitsOfCounts, report::Tone::kFaint});
    }
    if (trials_ == 1 && results.format() == measure::kTimedFormat &&
        failures_ == 0) {
      page.AddParagraph({"One trial shows no spread; --trials N repeats it.",
                         report::Tone::kFaint});
    }
  }

  measure::TrialPlan plan_;
  measure::TrialMethod method_;
  int trials_ = 1;
  int warmups_ = 0;
  int confirmations_ = 0;
  int first_seed_ = measure::RandomSeed();
  bool seed_given_ = false;
  bool show_output_ = false;
  Submitter submitter_;

  std::string name_;
  std::unique_ptr<measure::TrialRunner> runner_;
  // Over all reruns.
  uint64_t trials_run_ = 0;
  int failures_ = 0;
};

}  // namespace

std::unique_ptr<Command> MakeRunCommand() {
  return std::make_unique<RunCommand>();
}

}  // namespace benchwatch::cli
