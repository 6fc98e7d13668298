#include "core/report/runs.h"

#include <optional>

#include "absl/strings/str_cat.h"
#include "api/client/client.h"
#include "benchwatch/v1/curation.pb.h"
#include "clients/ci/author.h"
#include "clients/cli/commands.h"
#include "clients/cli/reanalysis.h"
#include "clients/cli/session.h"
#include "core/model/status_macros.h"

namespace benchwatch::cli {
namespace {

class RunsCommand : public Command {
 public:
  Manual Describe() const override {
    return {
        .name = "runs",
        .summary = "List the stored runs, or show, exclude or restore one",
        .usages = {"[list] [--commit REV | --pr NUMBER]", "ID",
                   "exclude ID --reason TEXT", "restore ID"},
        .description =
            "The last stored come first. One run's JSON has every trial "
            "and sample. An excluded run stays stored, and counts in no "
            "history, finding or verdict.",
        .examples = {{"What a pull request has posted", "runs --pr 42"},
                     {"One run with its measurements", "runs 1207"},
                     {"Leave out a bad run",
                      "runs exclude 1207 --reason 'a backup was running'"}}};
  }

  void AddFlags(Flags& flags) override {
    flags.AddText("--commit REV", "Only runs of this commit.", &commit_);
    flags.AddNumber("--pr NUMBER", "Only runs of this pull request.", 1,
                    &pull_request_);
    flags.AddNumber("--limit N", "How many runs to list (20).", 1, &limit_);
    flags.AddSwitch("--all", "List every run, or every measurement.", &all_);
    flags.StartGroup("Excluding a run");
    flags.AddText("--reason TEXT", "Why it should not count.", &reason_);
    flags.AddText("--author NAME",
                  "Who decides (the CI job's actor, git's user or $USER).",
                  &author_);
  }

  absl::StatusOr<ExitStatus> Run(const Arguments& arguments,
                                 Session& session) override {
    const std::string verb = arguments.size() == 2 ? arguments[0] : "";
    const bool changes = verb == "exclude" || verb == "restore";
    const std::optional<int64_t> id = arguments.size() == 1 || changes
                                          ? ParseId(arguments.back())
                                          : std::nullopt;
    if (!arguments.empty() && arguments != Arguments{"list"} && !id) {
      return absl::InvalidArgumentError(
          "name one run by its number; `benchwatch runs` lists them");
    }
    if (verb == "exclude" && author_.empty()) author_ = ci::FindAuthor();
    if (verb == "exclude" && (reason_.empty() || author_.empty())) {
      return absl::InvalidArgumentError(
          reason_.empty() ? "say why, with --reason TEXT"
                          : "say who you are, with --author NAME");
    }
    if (verb != "exclude" && !reason_.empty()) {
      return absl::InvalidArgumentError(
          "--reason is for `runs exclude ID`; leave it out here");
    }
    ASSIGN_OR_RETURN(client::Client server, session.Connect());
    if (changes) {
      ASSIGN_OR_RETURN(const v1::Run run, verb == "exclude"
                                              ? Exclude(*id, server)
                                              : Restore(*id, server));
      AwaitReanalysis(server, session.console());
      session.Answer(run, [&](report::Page& page) {
        page.AddParagraph(absl::StrCat(
            "Run ", *id,
            run.has_exclusion() ? " is excluded: " : " is restored: ",
            report::DescribeRun(run)));
      });
    } else {
      RETURN_IF_ERROR(id ? Show(*id, server, session) : List(server, session));
    }
    return kExitOk;
  }

 private:
  absl::StatusOr<v1::Run> Exclude(int64_t id, client::Client& server) const {
    v1::ExcludeRunRequest request;
    request.set_run_id(id);
    request.mutable_exclusion()->set_author(author_);
    request.mutable_exclusion()->set_reason(reason_);
    ASSIGN_OR_RETURN(const auto response,
                     server.Call<v1::ExcludeRunResponse>(request));
    return response.run();
  }

  static absl::StatusOr<v1::Run> Restore(int64_t id, client::Client& server) {
    v1::RestoreRunRequest request;
    request.set_run_id(id);
    ASSIGN_OR_RETURN(const auto response,
                     server.Call<v1::RestoreRunResponse>(request));
    return response.run();
  }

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
      page.AddTable(report::MakeRunTable(list.runs()));
    });
    if (!list.next_page_token().empty()) {
      session.Say({absl::StrCat("These are the last ", list.runs_size(),
                                "; --limit N or --all lists more."),
                   report::Tone::kFaint});
    }
    return absl::OkStatus();
  }

  std::string commit_;
  std::string reason_;
  std::string author_;
  int pull_request_ = 0;
  int limit_ = 20;
  bool all_ = false;
};

}  // namespace

std::unique_ptr<Command> MakeRunsCommand() {
  return std::make_unique<RunsCommand>();
}

}  // namespace benchwatch::cli
