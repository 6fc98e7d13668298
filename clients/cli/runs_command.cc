#include <optional>

#include "absl/strings/str_cat.h"
#include "clients/cli/commands.h"
#include "clients/cli/session.h"
#include "clients/client/client.h"
#include "core/model/status_macros.h"
#include "core/report/runs.h"

namespace benchwatch::cli {
namespace {

class RunsCommand : public Command {
 public:
  Manual Describe() const override {
    return {.name = "runs",
            .summary = "List the stored runs, or show one",
            .usages = {"[--commit REV | --pr NUMBER]", "ID"},
            .description =
                "The last stored come first. One run's JSON has every trial "
                "and sample.",
            .examples = {{"What a pull request has posted", "runs --pr 42"},
                         {"One run with its measurements", "runs 1207"}}};
  }

  void AddFlags(Flags& flags) override {
    flags.AddText("--commit REV", "Only runs of this commit.", &commit_);
    flags.AddNumber("--pr NUMBER", "Only runs of this pull request.", 1,
                    &pull_request_);
    flags.AddNumber("--limit N", "How many runs to list (20).", 1, &limit_);
    flags.AddSwitch("--all", "List every run, or every measurement.", &all_);
  }

  absl::StatusOr<ExitStatus> Run(const Arguments& arguments,
                                 Session& session) override {
    const std::optional<int64_t> id =
        arguments.size() == 1 ? ParseId(arguments[0]) : std::nullopt;
    if (!arguments.empty() && !id) {
      return absl::InvalidArgumentError(
          "name one run by its number; `benchwatch runs` lists them");
    }
    ASSIGN_OR_RETURN(client::Client server, session.Connect());
    RETURN_IF_ERROR(id ? Show(*id, server, session) : List(server, session));
    return kExitOk;
  }

 private:
  absl::Status Show(int64_t id, client::Client& server,
                    Session& session) const {
    ASSIGN_OR_RETURN(const v1::Run run, server.GetRun(id));
    session.Answer(
        run, [&](report::Page& page) { report::RenderRun(run, all_, page); });
    return absl::OkStatus();
  }

  absl::Status List(client::Client& server, Session& session) const {
    v1::ListRunsRequest request;
    request.set_commit(commit_);
    request.set_pull_request(pull_request_);
    ASSIGN_OR_RETURN(
        const v1::ListRunsResponse list,
        server.ListRuns(request, all_ ? client::Client::kAll : limit_));
    session.Answer(list, [&](report::Page& page) {
      if (list.runs().empty()) page.AddParagraph("No runs.");
      report::RenderRunList(list.runs(), page);
    });
    if (!list.next_page_token().empty()) {
      session.Say({absl::StrCat("These are the last ", list.runs_size(),
                                "; --limit N or --all lists more."),
                   report::Tone::kFaint});
    }
    return absl::OkStatus();
  }

  std::string commit_;
  int pull_request_ = 0;
  int limit_ = 20;
  bool all_ = false;
};

}  // namespace

std::unique_ptr<Command> MakeRunsCommand() {
  return std::make_unique<RunsCommand>();
}

}  // namespace benchwatch::cli
