#include <utility>

#include "absl/strings/str_cat.h"
#include "clients/cli/commands.h"
#include "clients/cli/files/input.h"
#include "clients/cli/session.h"
#include "clients/cli/submit/submitter.h"
#include "core/model/status_macros.h"
#include "core/submit/stamp.h"
#include "core/submit/step_flags.h"

namespace benchwatch::cli {
namespace {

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
    step_.AddFlags(flags);
  }

  absl::StatusOr<ExitStatus> Run(const Arguments& arguments,
                                 Session& session) override {
    RETURN_IF_ERROR(step_.Check());
    if (step_.given()) submitter_.keep_names();
    ASSIGN_OR_RETURN(model::Runs runs, step_.unfinished()
                                           ? ReadUnfinished(arguments, session)
                                           : ReadFinished(arguments, session));
    RETURN_IF_ERROR(submit::RefuseHistory(runs));
    return submitter_.Report(submitter_.Send(std::move(runs), session),
                             session);
  }

 private:
  absl::StatusOr<model::Runs> ReadFinished(const Arguments& files,
                                           Session& session) const {
    formats::ReadOptions options = submitter_.read_options();
    options.interrupted = step_.unfinished();
    options.reads_hardware = true;
    ASSIGN_OR_RETURN(v1::Results results,
                     ReadInputs(files, options, session.console()));
    return std::move(*results.mutable_runs());
  }

  absl::StatusOr<model::Runs> ReadUnfinished(const Arguments& files,
                                             Session& session) {
    model::Runs left;
    for (const std::string& file : files) {
      const absl::StatusOr<model::Runs> read = ReadFinished({file}, session);
      if (!read.ok()) {
        session.console().Warn(
            absl::StrCat("left out ", read.status().message()));
        continue;
      }
      RETURN_IF_ERROR(submit::RefuseHistory(*read));
      left.MergeFrom(*read);
    }
    RETURN_IF_ERROR(submitter_.FindContext(session));
    const std::string& name = submitter_.run_flags().name;
    return step_.WithItsEnd(left,
                            name.empty() ? submitter_.context().job() : name);
  }

  Submitter submitter_;
  submit::StepFlags step_;
};

}  // namespace

std::unique_ptr<Command> MakeSubmitCommand() {
  return std::make_unique<SubmitCommand>();
}

}  // namespace benchwatch::cli
