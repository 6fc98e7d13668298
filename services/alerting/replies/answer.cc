#include "services/alerting/replies/answer.h"

#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/strings/str_cat.h"
#include "absl/time/clock.h"
#include "benchwatch/v1/triage.pb.h"
#include "core/analysis/compare/acceptance.h"
#include "core/model/reason.h"
#include "core/model/status_macros.h"
#include "core/model/text.h"
#include "core/model/validate.h"
#include "core/report/markdown.h"
#include "core/report/numbers.h"
#include "core/report/verdicts.h"
#include "services/alerting/pull_request.h"
#include "services/alerting/replies/command.h"
#include "services/alerting/verdict_message.h"
#include "storage/queues/replies.h"

namespace benchwatch::alerting {
namespace {

// A stranger's further commands on a pull request get no answer, so that they
// cannot use up the forge's limit on our comments.
constexpr int kMostAnswersToStranger = 3;

class Reply {
 public:
  // `earlier` is how many commands its author wrote before, on that pull
  // request.
  Reply(const ForgeDelivery& delivery, client::Client& api, int number,
        const Comment& comment, ReplyCommand command, int earlier)
      : delivery_(delivery),
        api_(api),
        number_(number),
        comment_(comment),
        command_(std::move(command)),
        earlier_(earlier) {}

  // The answer is stored before it is posted, so a retry decides nothing anew.
  absl::Status Answer() {
    std::optional<std::string> answer;
    RETURN_IF_ERROR(delivery_.database.Read(
        [&](storage::Transaction& transaction) -> absl::Status {
          ASSIGN_OR_RETURN(
              answer, storage::LoadAnswer(transaction, delivery_.destination,
                                          comment_.id));
          return absl::OkStatus();
        }));
    if (!answer) {
      ASSIGN_OR_RETURN(answer, Act());
      RETURN_IF_ERROR(
          delivery_.database.Write([&](storage::Transaction& transaction) {
            return storage::SaveAnswer(transaction, delivery_.destination,
                                       comment_.id, *answer);
          }));
    }
    if (answer->empty()) return absl::OkStatus();
    return OwnComment::PostOnce(delivery_, absl::StrCat("reply ", comment_.id),
                                number_, *answer);
  }

 private:
  std::string Refusal(absl::string_view why) const {
    return absl::StrCat("**Nothing was accepted** for ",
                        report::MarkdownCode(comment_.author), ": ", why, ".");
  }

  absl::StatusOr<std::string> Act() {
    ASSIGN_OR_RETURN(const bool may, delivery_.forge.MayAuthorWrite(comment_));
    if (!may) return RefuseStranger();
    if (command_.verb != "accept" || command_.reason.empty()) {
      return Refusal(absl::StrCat("write `", kCommandPrefix,
                                  " accept REASON` in a new comment, with the "
                                  "reason on the same line"));
    }
    ASSIGN_OR_RETURN(const PullRequest pull_request,
                     delivery_.forge.GetPullRequest(number_));
    if (!pull_request.open) return Refusal("this pull request is closed");
    ASSIGN_OR_RETURN(
        const std::optional<v1::Comparison> comparison,
        ComparePresentHead(delivery_, api_, number_, pull_request));
    if (!comparison) {
      return Refusal(
          absl::StrCat("the head is now ",
                       CommitMarkdown(pull_request.head, delivery_.links),
                       ", which has no results yet. Reply again once the "
                       "report shows them"));
    }
    if (analysis::CountSlowdowns(*comparison) == 0)
      return ExplainNoSlowdown(*comparison);
    ASSIGN_OR_RETURN(const bool shown, WasShown(*comparison));
    if (!shown) {
      return Refusal(
          "the results have changed since that reply was written. Read the "
          "report again, and repeat the reply if it still holds");
    }
    return Accept(*comparison);
  }

  absl::StatusOr<std::string> RefuseStranger() const {
    if (earlier_ >= kMostAnswersToStranger) return "";
    ASSIGN_OR_RETURN(const std::string hidden,
                     delivery_.forge.WhyRightsAreHidden());
    return Refusal(hidden.empty() ? "only those who may write to this "
                                    "repository can accept a slowdown"
                                  : hidden);
  }

  std::string ExplainNoSlowdown(const v1::Comparison& comparison) const {
    if (comparison.verdict() == v1::VERDICT_FAILED)
      return Refusal("a benchmark fails, and only a fix clears that");
    if (!report::HasAcceptedRow(comparison))
      return Refusal("the report has no slowdown");
    return absl::StrCat(
        "**Accepted** already: no slowdown at ",
        CommitMarkdown(comparison.head_commit(), delivery_.links),
        " waits for a decision.");
  }

  // Whether our comment showed these slowdowns when the reply was written. Both
  // times are the forge's.
  absl::StatusOr<bool> WasShown(const v1::Comparison& comparison) const {
    ASSIGN_OR_RETURN(OwnComment report, LoadReportComment(delivery_, number_));
    ASSIGN_OR_RETURN(const bool exists, report.Find(number_));
    if (!exists) return false;
    return ShownSince(report.found(), comparison)
               .value_or(absl::InfiniteFuture()) <= comment_.create_time;
  }

  absl::StatusOr<std::string> Accept(const v1::Comparison& comparison) const {
    v1::AddTriageRequest request;
    request.set_pull_request(number_);
    request.set_pull_request_head(comparison.head_commit());
    v1::Triage& triage = *request.mutable_triage();
    triage.set_disposition(v1::DISPOSITION_ACCEPTED);
    triage.set_author(
        model::ToStorableText(comment_.author, model::kMaxNameBytes));
    triage.set_reason(
        model::ToStorableText(command_.reason, model::kMaxTextBytes));
    ASSIGN_OR_RETURN(const auto decided,
                     api_.Call<v1::AddTriageResponse>(request));
    return absl::StrCat(
        "**Accepted** for ", report::MarkdownCode(comment_.author), ": ",
        report::FormatCount(decided.row_count(), "slowdown"), " at ",
        CommitMarkdown(decided.head_commit(), delivery_.links), ". ",
        comparison.verdict() == v1::VERDICT_FAILED
            ? "The status stays red while a benchmark fails."
            : "No rerun is needed. A new or larger slowdown fails again.");
  }

  const ForgeDelivery& delivery_;
  client::Client& api_;
  const int number_;
  const Comment& comment_;
  const ReplyCommand command_;
  const int earlier_;
};

// With no event to go by, a comment that was edited may have gained its command
// later, and from anyone who may edit it.
bool MayHaveBeenMissed(const Comment& comment) {
  constexpr absl::Duration kLongestOutage = absl::Hours(24);
  return comment.update_time == comment.create_time &&
         absl::Now() - comment.create_time < kLongestOutage;
}

}  // namespace

absl::Status AnswerReplies(const ForgeDelivery& delivery, client::Client& api,
                           const v1::ReplyTask& task) {
  ASSIGN_OR_RETURN(
      const std::vector<Comment> comments,
      delivery.forge.ListComments(task.pull_request(), kCommandPrefix));
  absl::flat_hash_map<int64_t, int> commands_by_author;
  for (const Comment& comment : comments) {
    std::optional<ReplyCommand> command = ParseReplyCommand(comment.body);
    if (!command) continue;
    const int earlier = commands_by_author[comment.author_id]++;
    const bool due = task.comment_id() == 0 ? MayHaveBeenMissed(comment)
                                            : comment.id == task.comment_id();
    if (!due) continue;
    RETURN_IF_ERROR(Reply(delivery, api, task.pull_request(), comment,
                          *std::move(command), earlier)
                        .Answer());
  }
  return absl::OkStatus();
}

}  // namespace benchwatch::alerting
