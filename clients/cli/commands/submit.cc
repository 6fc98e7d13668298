#include <set>
#include <utility>

#include "absl/strings/str_cat.h"
#include "api/client/saved_runs.h"
#include "clients/cli/commands.h"
#include "clients/cli/files/input.h"
#include "clients/cli/session.h"
#include "clients/cli/submit/submitter.h"
#include "core/model/normalize.h"
#include "core/model/series.h"
#include "core/model/status_macros.h"
#include "core/model/times.h"

namespace benchwatch::cli {
namespace {

absl::Status RefuseHistory(const model::Runs& runs) {
  std::set<std::string> commits;
  for (const v1::Run& run : runs) {
    if (!client::IsReadyToSend(run) && !run.commit().empty())
      commits.insert(run.commit());
  }
  if (commits.size() <= 1) return absl::OkStatus();
  return absl::InvalidArgumentError(
      absl::StrCat("these results are a history of ", commits.size(),
                   " commits\nStore a history with `benchwatch import`."));
}

class SubmitCommand : public Command {
 public:
  Manual Describe() const override {
    return {
        .name = "submit",
        .summary = "Store results, and get their verdict",
        .usages = {"FILE...", "--status timed_out --limit TIME [FILE...]"},
        .description =
            "The commit, branch and pull request come from the CI and git. "
            "Files that repeat a series become its trials. Sending the same "
            "results twice stores them once, and if the server is down they "
            "are saved to a file.",
        .examples = {{"In a CI job", "submit results.json --wait"},
                     {"With no server, keeping the history in a folder",
                      "submit results.json --save saved-runs --wait"},
                     {"Send saved runs", "submit saved-runs/"},
                     {"Record a step that the CI killed",
                      "submit --status timed_out --limit 150m --name tests"}}};
  }

  void AddFlags(Flags& flags) override {
    submitter_.AddFlags(flags);
    submitter_.AddPolicyFlag(flags);
    flags.StartGroup("A step that did not finish");
    flags.AddChoice<v1::Status>(
        "--status STATUS",
        "failed or timed_out: record that under --name or the job's name, with "
        "whatever results the files hold. ok adds nothing.",
        {{"ok", v1::STATUS_OK},
         {"failed", v1::STATUS_FAILED},
         {"timed_out", v1::STATUS_TIMED_OUT}},
        &status_);
    flags.AddDuration("--limit TIME", "The time limit that ended it.", &limit_);
  }

  absl::StatusOr<ExitStatus> Run(const Arguments& arguments,
                                 Session& session) override {
    if (limit_ > absl::ZeroDuration() && status_ == v1::STATUS_UNSPECIFIED) {
      return absl::InvalidArgumentError(
          "--limit needs --status timed_out, as it is the time limit that was "
          "hit");
    }
    if (status_ != v1::STATUS_UNSPECIFIED) submitter_.keep_names();
    ASSIGN_OR_RETURN(model::Runs runs, model::IsFailure(status_)
                                           ? ReadUnfinished(arguments, session)
                                           : ReadFinished(arguments, session));
    RETURN_IF_ERROR(RefuseHistory(runs));
    return submitter_.Report(submitter_.Send(std::move(runs), session),
                             session);
  }

 private:
  absl::StatusOr<model::Runs> ReadFinished(const Arguments& files,
                                           Session& session) const {
    formats::ReadOptions options = submitter_.read_options();
    options.interrupted = model::IsFailure(status_);
    ASSIGN_OR_RETURN(v1::Results results,
                     ReadInputs(files, options, session.console()));
    return std::move(*results.mutable_runs());
  }

  // A step that was killed may have left a file empty, cut off or unwritten,
  // which must not keep its end from being recorded.
  absl::StatusOr<model::Runs> ReadUnfinished(const Arguments& files,
                                             Session& session) {
    v1::Run run;
    for (const std::string& file : files) {
      const absl::StatusOr<model::Runs> read = ReadFinished({file}, session);
      if (!read.ok()) {
        session.console().Warn(
            absl::StrCat("left out ", read.status().message()));
        continue;
      }
      RETURN_IF_ERROR(RefuseHistory(*read));
      for (const v1::Run& part : *read) run.MergeFrom(part);
    }
    run.clear_request_id();
    RETURN_IF_ERROR(submitter_.FindContext(session));
    *run.add_measurements() = DescribeStep();
    model::Runs runs;
    runs.Add(std::move(run));
    return runs;
  }

  // In the series that `benchwatch run` would give the step.
  v1::Measurement DescribeStep() const {
    std::string name = submitter_.run_flags().name;
    if (name.empty()) name = submitter_.context().job();
    v1::Measurement step;
    step.set_benchmark(name.empty() ? "step" : name);
    step.set_metric(model::kWallTime);
    step.set_unit("s");
    v1::Trial& trial = *step.add_trials();
    trial.set_status(status_);
    if (status_ == v1::STATUS_TIMED_OUT && limit_ > absl::ZeroDuration()) {
      *trial.mutable_limit() = model::ToProto(limit_);
    }
    return step;
  }

  Submitter submitter_;
  v1::Status status_ = v1::STATUS_UNSPECIFIED;
  absl::Duration limit_;
};

}  // namespace

std::unique_ptr<Command> MakeSubmitCommand() {
  return std::make_unique<SubmitCommand>();
}

}  // namespace benchwatch::cli
