#include <unistd.h>

#include <iostream>
#include <string>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "api/client/client.h"
#include "benchwatch/v1/curation.pb.h"
#include "clients/cli/commands.h"
#include "clients/cli/reanalysis.h"
#include "clients/cli/session.h"
#include "core/model/series.h"
#include "core/model/status_macros.h"
#include "core/model/text.h"
#include "core/report/numbers.h"
#include "core/report/runs.h"

namespace benchwatch::cli {
namespace {

// "3 runs, 2 series, 40 measurements and 1 finding".
std::string CountDeleted(const v1::DeleteDataResponse& deleted) {
  return absl::StrCat(
      report::FormatCount(deleted.run_count(), "run"), ", ",
      report::FormatCount(deleted.series_count(), "series", "series"), ", ",
      report::FormatCount(deleted.measurement_count(), "measurement"), " and ",
      report::FormatCount(deleted.finding_count(), "finding"));
}

void ShowDeletion(const v1::DeleteDataResponse& plan, const std::string& what,
                  Session& session) {
  const auto say_rest = [&](int64_t rest, const char* one, const char* many) {
    if (rest == 0) return;
    session.Say({absl::StrCat("and ", report::FormatCount(rest, one, many)),
                 report::Tone::kFaint});
  };
  session.Say(
      {absl::StrCat("This deletes ", what, ":"), report::Tone::kStrong});
  for (const v1::Run& run : plan.runs()) {
    session.Say(
        absl::StrCat("- run ", run.id(), ": ", report::DescribeRun(run)));
  }
  say_rest(plan.run_count() - plan.runs_size(), "more run", "more runs");
  for (const v1::Series& series : plan.series()) {
    std::vector<std::string> parts = {model::BenchmarkName(series),
                                      series.metric(), series.unit(),
                                      series.environment()};
    std::erase(parts, "");
    session.Say(absl::StrCat("- series ", absl::StrJoin(parts, " · ")));
  }
  say_rest(plan.series_count() - plan.series_size(), "more series",
           "more series");
  session.console().WarnOfEach(plan.warnings());
}

// An error unless a person at the terminal agrees. A whole project takes its
// name as the answer.
absl::Status ConfirmDeletion(const v1::DeleteDataRequest& request,
                             const std::string& project, Console& console) {
  if (isatty(STDIN_FILENO) == 0) {
    return absl::InvalidArgumentError(
        "nothing is deleted, as there is no terminal to ask on\n"
        "Add --yes to delete this.");
  }
  console.PrintToStderr(
      request.whole_project()
          ? "This cannot be undone. Type the project's name to delete it: "
          : "This cannot be undone. Delete? [y/N] ");
  std::string answer;
  if (!std::getline(std::cin, answer)) console.PrintToStderr("\n");
  absl::StripAsciiWhitespace(&answer);
  const std::string lower = absl::AsciiStrToLower(answer);
  return (request.whole_project() ? answer == project
                                  : lower == "y" || lower == "yes")
             ? absl::OkStatus()
             : absl::InvalidArgumentError("nothing is deleted");
}

class DeleteCommand : public Command {
 public:
  Manual Describe() const override {
    return {
        .name = "delete",
        .summary = "Delete a run, series, an environment or a project for good",
        .usages = {"run ID", "series PATTERN", "environment NAME",
                   "project NAME"},
        .description =
            "It shows what will go, and asks first. PATTERN is a benchmark or "
            "a whole "
            "name as reports print it, with * for any text. It needs admin "
            "rights. To "
            "leave out a run but keep it, use `benchwatch runs exclude`.",
        .examples = {
            {"Names with a temporary path in them", "delete series '*/tmp/*'"},
            {"What was posted in the wrong unit",
             "delete series parse --unit B"},
            {"A run whose output shows a secret, without asking",
             "delete run 1207 --yes"}}};
  }

  void AddFlags(Flags& flags) override {
    flags.AddSwitch("--yes", "Delete without asking.", &yes_);
    flags.AddSwitch("--dry-run", "Only show what would be deleted.", &dry_run_);
    flags.StartGroup("Narrowing a pattern of series");
    flags.AddText("--environment NAME", "Only in this environment.",
                  pattern_.mutable_environment());
    flags.AddText("--metric NAME", "Only this metric.",
                  pattern_.mutable_metric());
    flags.AddText("--unit UNIT",
                  "Only in this unit, as it is stored: s, not ms.",
                  pattern_.mutable_unit());
  }

  absl::StatusOr<ExitStatus> Run(const Arguments& arguments,
                                 Session& session) override {
    ASSIGN_OR_RETURN(v1::DeleteDataRequest request, MakeRequest(arguments));
    if (request.whole_project()) session.SetProject(arguments[1]);
    ASSIGN_OR_RETURN(client::Client server, session.Connect());
    const std::string& project = server.options().project;
    const auto describe = [&](const v1::DeleteDataResponse& deleted) {
      return request.whole_project()
                 ? absl::StrCat("the project ", project,
                                " with its policy, triage, tokens, ",
                                CountDeleted(deleted))
                 : absl::StrCat(CountDeleted(deleted), " from project ",
                                project);
    };
    request.set_validate_only(true);
    ASSIGN_OR_RETURN(auto deleted, server.Call<v1::DeleteDataResponse>(
                                       request, absl::Hours(1)));
    ShowDeletion(deleted, describe(deleted), session);
    if (!dry_run_) {
      if (!yes_)
        RETURN_IF_ERROR(ConfirmDeletion(request, project, session.console()));
      request.set_validate_only(false);
      session.console().ShowProgress("Deleting");
      ASSIGN_OR_RETURN(deleted, server.Call<v1::DeleteDataResponse>(
                                    request, absl::Hours(1)));
      if (!request.whole_project()) AwaitReanalysis(server, session.console());
    }
    session.Answer(deleted, [&](report::Page& page) {
      page.AddParagraph(dry_run_
                            ? "Dry run: nothing is deleted."
                            : absl::StrCat("Deleted ", describe(deleted), "."));
    });
    return kExitOk;
  }

 private:
  absl::StatusOr<v1::DeleteDataRequest> MakeRequest(
      const Arguments& arguments) const {
    const std::string kind =
        arguments.size() == 2 && !arguments[1].empty() ? arguments[0] : "";
    v1::DeleteDataRequest request;
    if (kind == "series") {
      *request.mutable_series() = pattern_;
      request.mutable_series()->set_name(arguments[1]);
    } else if (kind == "environment") {
      request.set_environment(arguments[1]);
    } else if (kind == "project") {
      request.set_whole_project(true);
    } else if (kind == "run" && ParseId(arguments[1])) {
      request.set_run_id(*ParseId(arguments[1]));
    } else {
      return absl::InvalidArgumentError(
          "say what to delete: run ID, series PATTERN, environment NAME or "
          "project NAME\n"
          "Put a pattern in quotes, or the shell expands it.");
    }
    if (kind != "series" && pattern_.ByteSizeLong() > 0) {
      return absl::InvalidArgumentError(
          "--environment, --metric and --unit are for `delete series`; leave "
          "them out here");
    }
    if (!model::IsStorableText(
            absl::StrCat(arguments[1], pattern_.environment(),
                         pattern_.metric(), pattern_.unit()))) {
      return absl::InvalidArgumentError(
          "names and patterns must be UTF-8; check your terminal's encoding");
    }
    return request;
  }

  v1::SeriesPattern pattern_;
  bool yes_ = false;
  bool dry_run_ = false;
};

}  // namespace

std::unique_ptr<Command> MakeDeleteCommand() {
  return std::make_unique<DeleteCommand>();
}

}  // namespace benchwatch::cli
