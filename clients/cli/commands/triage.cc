#include "core/model/triage.h"

#include <optional>
#include <string>

#include "absl/strings/str_cat.h"
#include "api/client/client.h"
#include "benchwatch/v1/triage.pb.h"
#include "clients/ci/author.h"
#include "clients/cli/commands.h"
#include "clients/cli/session.h"
#include "core/model/status_macros.h"
#include "core/model/text.h"
#include "core/report/incident.h"
#include "core/report/incident_sentences.h"
#include "core/report/numbers.h"
#include "core/report/words.h"

namespace benchwatch::cli {
namespace {

void RenderTriageList(const v1::ListIncidentsResponse& list, bool all,
                      const std::string& assignee, report::Page& page) {
  if (list.incidents().empty()) {
    const std::string whose = assignee.empty() ? "" : " of " + assignee;
    page.AddParagraph(all ? "No incident" + whose + " is open."
                          : "No open incident" + whose + " needs triage.");
    return;
  }
  page.AddParagraph(
      {absl::StrCat(report::FormatCount(list.incidents_size(), "open incident"),
                    all ? "" : " to triage"),
       report::Tone::kStrong});
  for (const v1::Incident& incident : list.incidents()) {
    page.AddGap();
    report::RenderIncident(incident, report::Labeler(incident.findings()),
                           /*all=*/false, page);
  }
  page.AddGap();
  page.AddParagraph(
      {"`benchwatch triage acknowledge|accept|noise ID --reason TEXT` decides.",
       report::Tone::kFaint});
}

class TriageCommand : public Command {
 public:
  Manual Describe() const override {
    return {
        .name = "triage",
        .summary = "Decide about an incident or a pull request's slowdown",
        .usages = {"[list]", "acknowledge|accept|noise|reopen ID",
                   "acknowledge|accept|noise|reopen --pr NUMBER",
                   "link ID --bug BUG", "assign ID --assignee NAME",
                   "unassign ID"},
        .description =
            "With no decision, it lists the open incidents that need one. "
            "acknowledge says that someone is looking into it, accept that it "
            "is intended, and noise that it is not the code's doing; reopen "
            "takes that back. On a pull request, accept and noise turn the "
            "verdict green for the slowdowns that it has now.",
        .examples = {
            {"What needs a decision", "triage"},
            {"Take an incident on", "triage acknowledge 12 --bug 4711"},
            {"Hand it to someone", "triage assign 12 --assignee Ada"},
            {"Let an intended slowdown be merged",
             "triage accept --pr 42 --reason 'checks every bound now'"}}};
  }

  void AddFlags(Flags& flags) override {
    flags.StartGroup("A decision");
    flags.AddNumber("--pr NUMBER", "This pull request, instead of an incident.",
                    1, &pull_request_);
    flags.AddText("--head REV",
                  "With --pr: this head of it, instead of the newest.", &head_);
    flags.AddText("--reason TEXT", "Why. accept and noise need it.", &reason_);
    flags.AddText("--bug BUG", "Link this bug's address or number.", &bug_);
    flags.AddText("--assignee NAME",
                  "Who looks after it from now on. The list shows only theirs.",
                  &assignee_);
    flags.AddText("--author NAME",
                  "Who decides (the CI job's actor, git's user or $USER).",
                  &author_);
    flags.StartGroup("The list");
    flags.AddText("--branch NAME", "Instead of the default branch.", &branch_);
    flags.AddSwitch("--all", "Also those that have a decision.", &all_);
    flags.AddChoice<v1::ListIncidentsRequest::Order>(
        "--sort ORDER",
        "size, the largest first; age, the oldest first; assignee; or newest, "
        "which is the default.",
        {{"size", v1::ListIncidentsRequest::ORDER_SIZE},
         {"age", v1::ListIncidentsRequest::ORDER_AGE},
         {"assignee", v1::ListIncidentsRequest::ORDER_ASSIGNEE},
         {"newest", v1::ListIncidentsRequest::ORDER_UNSPECIFIED}},
        &order_);
  }

  absl::StatusOr<ExitStatus> Run(const Arguments& arguments,
                                 Session& session) override {
    if (arguments.empty() || arguments == Arguments{"list"}) {
      RETURN_IF_ERROR(List(session));
    } else {
      RETURN_IF_ERROR(Decide(arguments, session));
    }
    return kExitOk;
  }

 private:
  absl::Status List(Session& session) const {
    if (pull_request_ > 0 || !reason_.empty() || !bug_.empty()) {
      return absl::InvalidArgumentError(
          "name a decision: acknowledge, accept, noise, reopen, link, assign "
          "or unassign\n"
          "`benchwatch compare --pr NUMBER` shows a pull request's decisions.");
    }
    ASSIGN_OR_RETURN(client::Client server, session.Connect());
    v1::ListIncidentsRequest request;
    request.set_branch(branch_);
    request.set_state(v1::STATE_OPEN);
    request.set_order(order_);
    request.set_assignee(model::ToStorableText(assignee_));
    if (!all_) request.set_decided(false);
    ASSIGN_OR_RETURN(
        v1::ListIncidentsResponse list,
        server.List(request, &v1::ListIncidentsResponse::incidents_size));
    list.clear_offset();
    session.Answer(list, [&](report::Page& page) {
      RenderTriageList(list, all_, assignee_, page);
    });
    return absl::OkStatus();
  }

  absl::StatusOr<v1::Triage> ReadDecision(const std::string& word) const {
    const model::DecisionWord* decision = model::FindDecision(word);
    if (decision == nullptr && word != "link" && word != "assign" &&
        word != "unassign") {
      return absl::InvalidArgumentError(absl::StrCat(
          model::Quote(word),
          " is not a decision; expected acknowledge, accept, noise, reopen, "
          "link, assign or unassign"));
    }
    if (word == "assign" && assignee_.empty())
      return absl::InvalidArgumentError("assign needs --assignee NAME");
    if (word == "unassign" && !assignee_.empty()) {
      return absl::InvalidArgumentError(
          "unassign takes no --assignee; use assign to name another");
    }
    if (word == "link" && bug_.empty()) {
      return absl::InvalidArgumentError(
          "link needs --bug BUG, with the bug's address or number");
    }
    if (decision != nullptr && decision->needs_reason && reason_.empty()) {
      return absl::InvalidArgumentError(word + " needs --reason TEXT");
    }
    v1::Triage triage;
    if (decision != nullptr) triage.set_disposition(decision->disposition);
    if (word == "unassign" || !assignee_.empty())
      triage.set_assignee(model::ToStorableText(assignee_));
    triage.set_author(
        model::ToStorableText(author_.empty() ? ci::FindAuthor() : author_));
    triage.set_reason(model::ToStorableText(reason_));
    triage.set_bug(model::ToStorableText(bug_));
    if (triage.author().empty()) {
      return absl::InvalidArgumentError(
          "cannot tell who you are; pass --author NAME");
    }
    return triage;
  }

  absl::Status Decide(const Arguments& arguments, Session& session) const {
    v1::AddTriageRequest request;
    ASSIGN_OR_RETURN(*request.mutable_triage(), ReadDecision(arguments[0]));
    const std::optional<int64_t> id =
        arguments.size() == 2 ? ParseId(arguments[1]) : std::nullopt;
    if (pull_request_ > 0 && arguments.size() == 1) {
      request.set_pull_request(pull_request_);
      request.set_pull_request_head(head_);
    } else if (pull_request_ == 0 && head_.empty() && id) {
      request.set_incident_id(*id);
    } else {
      return absl::InvalidArgumentError(
          "name either one incident by its id, or a pull request with --pr");
    }
    ASSIGN_OR_RETURN(client::Client server, session.Connect());
    ASSIGN_OR_RETURN(const auto response,
                     server.Call<v1::AddTriageResponse>(request));
    session.Answer(response, [&](report::Page& page) {
      page.AddParagraph(
          {id ? absl::StrCat("Incident ", *id)
              : absl::StrCat(
                    "Pull request ", pull_request_, ", with ",
                    report::FormatCount(response.row_count(), "slowdown"),
                    response.head_commit().empty() ? "" : " at ",
                    response.head_commit()),
           report::Tone::kStrong});
      for (const v1::Triage& decision : response.triage()) {
        page.AddParagraph(report::DescribeTriage(decision), 2);
      }
    });
    return absl::OkStatus();
  }

  int pull_request_ = 0;
  std::string head_;
  std::string reason_;
  std::string bug_;
  std::string author_;
  std::string branch_;
  std::string assignee_;
  bool all_ = false;
  v1::ListIncidentsRequest::Order order_ =
      v1::ListIncidentsRequest::ORDER_UNSPECIFIED;
};

}  // namespace

std::unique_ptr<Command> MakeTriageCommand() {
  return std::make_unique<TriageCommand>();
}

}  // namespace benchwatch::cli
