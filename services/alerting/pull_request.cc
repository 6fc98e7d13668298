#include "services/alerting/pull_request.h"

#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "absl/algorithm/container.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "core/model/digest.h"
#include "core/model/status_macros.h"
#include "core/query/head.h"
#include "core/report/links.h"
#include "services/alerting/replies/webhook_setup.h"
#include "services/alerting/verdict_message.h"
#include "storage/queues/replies.h"
#include "storage/runs/runs.h"

namespace benchwatch::alerting {
namespace {

// The head as the runs spell it, which may be abbreviated; empty if none
// measured it.
std::string FindMeasuredHead(const model::Runs& runs, const std::string& head) {
  constexpr size_t kShortestHash = 7;
  for (const v1::Run& run : runs) {
    const std::string& named = run.pull_request().head_commit();
    const std::string& measured = named.empty() ? run.commit() : named;
    if (measured == head ||
        (measured.size() >= kShortestHash && head.starts_with(measured))) {
      return measured;
    }
  }
  return "";
}

// The commits that GitHub's merge queue made of the pull request, the last
// measured first. The queue waits for a required status on one of them, and
// makes another whenever an entry ahead drops out.
std::vector<std::string> FindQueuedCommits(const model::Runs& runs) {
  constexpr size_t kMostCommits = 3;
  std::vector<std::string> commits;
  for (const v1::Run& run : runs) {
    if (commits.size() < kMostCommits && query::IsInMergeQueue(run) &&
        !absl::c_linear_search(commits, run.commit())) {
      commits.push_back(run.commit());
    }
  }
  return commits;
}

absl::StatusOr<v1::Comparison> CompareHead(client::Client& api, int number,
                                           const std::string& head) {
  v1::CompareRequest request;
  request.set_pull_request(number);
  request.set_pull_request_head(head);
  return api.Compare(request);
}

// A status, and where it goes.
struct TargetedStatus {
  StatusTarget target;
  CommitStatus status;

  std::string Digest() const {
    return model::Digest()
        .AddText(target.commit)
        .AddInteger(target.pipeline_id)
        .AddInteger(status.state)
        .AddText(status.description)
        .AddText(status.link)
        .Finish();
  }
};

// The forge says which commit is the head. The order of the runs cannot: a
// force push can go back to an earlier commit.
class PullRequestReport {
 public:
  PullRequestReport(const ForgeDelivery& delivery, int number,
                    PullRequest pull_request)
      : delivery_(delivery),
        number_(number),
        pull_request_(std::move(pull_request)) {}

  absl::Status Run(client::Client& api) {
    RETURN_IF_ERROR(LoadRecord());
    absl::StatusOr<v1::Comparison> comparison =
        CompareHead(api, number_, record_.head);
    // Retention has deleted its runs.
    if (absl::IsNotFound(comparison.status())) return absl::OkStatus();
    ASSIGN_OR_RETURN(comparison_, std::move(comparison));
    ASSIGN_OR_RETURN(const auto statuses, DueStatuses(api));
    // A token that may not set a status may still be allowed to comment.
    absl::Status statuses_set = UpdateStatuses(statuses);
    if (!absl::IsFailedPrecondition(statuses_set))
      RETURN_IF_ERROR(statuses_set);
    RETURN_IF_ERROR(UpdateComment());
    if (current_ && IsComplete(comparison_)) {
      RETURN_IF_ERROR(NoteWorsening());
    }
    RETURN_IF_ERROR(SaveRecord());
    return statuses_set;
  }

 private:
  absl::Status LoadRecord() {
    model::Runs runs;
    RETURN_IF_ERROR(delivery_.database.Read(
        [&](storage::Transaction& transaction) -> absl::Status {
          ASSIGN_OR_RETURN(saved_,
                           storage::LoadVerdictRecord(
                               transaction, delivery_.destination, number_));
          ASSIGN_OR_RETURN(
              runs,
              storage::ListRuns(transaction, delivery_.destination.project_id,
                                {.pull_request = number_}));
          return absl::OkStatus();
        }));
    record_ = saved_;
    if (pull_request_.open) queued_commits_ = FindQueuedCommits(runs);
    // Until the head has results, the last one that had some stays.
    if (std::string head = FindMeasuredHead(runs, pull_request_.head);
        !head.empty()) {
      record_.head = std::move(head);
    }
    current_ =
        !record_.head.empty() && pull_request_.head.starts_with(record_.head);
    if (current_ && pull_request_.status_target &&
        IsOfHead(pull_request_.status_target->commit, runs)) {
      head_target_ = pull_request_.status_target;
    }
    return absl::OkStatus();
  }

  // True for the present head, and for a merge of it that was measured.
  bool IsOfHead(const std::string& commit, const model::Runs& runs) const {
    return commit == pull_request_.head ||
           absl::c_any_of(runs, [&](const v1::Run& run) {
             return run.commit() == commit &&
                    run.pull_request().head_commit() == record_.head;
           });
  }

  absl::Status SaveRecord() {
    if (record_ == saved_) return absl::OkStatus();
    saved_ = record_;
    return delivery_.database.Write([&](storage::Transaction& transaction) {
      return storage::SaveVerdictRecord(transaction, delivery_.destination,
                                        number_, record_);
    });
  }

  std::string Link(const v1::Comparison& comparison) const {
    if (delivery_.public_url.empty()) return "";
    return delivery_.public_url +
           report::PullRequestLink(delivery_.project, number_,
                                   comparison.head_commit());
  }

  absl::StatusOr<std::vector<TargetedStatus>> DueStatuses(
      client::Client& api) const {
    const auto status_of = [this](const v1::Comparison& comparison) {
      CommitStatus status = StatusOf(comparison, Link(comparison));
      status.name = "benchwatch/" + delivery_.project;
      return status;
    };
    std::vector<TargetedStatus> statuses;
    if (head_target_)
      statuses.push_back({*head_target_, status_of(comparison_)});
    for (const std::string& commit : queued_commits_) {
      ASSIGN_OR_RETURN(const v1::Comparison queued,
                       CompareHead(api, number_, commit));
      statuses.push_back({{.commit = commit}, status_of(queued)});
    }
    return statuses;
  }

  absl::Status UpdateStatuses(const std::vector<TargetedStatus>& statuses) {
    if (statuses.empty() && !current_) return absl::OkStatus();
    // If an answer is lost, the forge may have the old status or the new one.
    // So the record drops a status before the request that replaces it.
    const std::string standing = std::exchange(record_.status_digest, "");
    std::vector<const TargetedStatus*> changed;
    for (const TargetedStatus& each : statuses) {
      if (absl::StrContains(standing, each.Digest())) {
        record_.status_digest += each.Digest();
      } else {
        changed.push_back(&each);
      }
    }
    for (const TargetedStatus* each : changed) {
      RETURN_IF_ERROR(SaveRecord());
      RETURN_IF_ERROR(delivery_.forge.SetStatus(each->target, each->status));
      record_.status_digest += each->Digest();
    }
    return SaveRecord();
  }

  absl::StatusOr<bool> WouldReplyWork() const {
    if (!delivery_.takes_events || !pull_request_.open ||
        comparison_.verdict() != v1::VERDICT_REGRESSION) {
      return false;
    }
    storage::WebhookState webhook;
    RETURN_IF_ERROR(delivery_.database.Read(
        [&](storage::Transaction& transaction) -> absl::Status {
          ASSIGN_OR_RETURN(webhook, storage::LoadWebhookState(
                                        transaction, delivery_.destination));
          return absl::OkStatus();
        }));
    if (!IsWorking(webhook)) return false;
    ASSIGN_OR_RETURN(const std::string hidden,
                     delivery_.forge.WhyRightsAreHidden());
    return hidden.empty();
  }

  CommentContext Context() const {
    return {.project = delivery_.project,
            .newer_head = current_ ? "" : pull_request_.head,
            .link = delivery_.links_to_pages ? Link(comparison_) : "",
            .links = delivery_.links};
  }

  absl::Status UpdateComment() {
    ASSIGN_OR_RETURN(OwnComment comment, LoadReportComment(delivery_, number_));
    ASSIGN_OR_RETURN(const bool exists, comment.Find(number_));
    if (!exists) {
      if (!pull_request_.open) return absl::OkStatus();
      // A new comment notifies people by itself.
      record_.severity = SeverityOf(comparison_);
      RETURN_IF_ERROR(SaveRecord());
    }
    CommentContext context = Context();
    ASSIGN_OR_RETURN(context.takes_replies, WouldReplyWork());
    if (exists) {
      if (comment.Has(VerdictComment(comparison_, context)))
        return absl::OkStatus();
      context.shown_since = ShownSince(comment.found(), comparison_);
    }
    return comment.Write(VerdictComment(comparison_, context));
  }

  absl::Status NoteWorsening() {
    const int severity = SeverityOf(comparison_);
    const bool worse = severity > std::exchange(record_.severity, severity);
    if (!worse || !pull_request_.open) return absl::OkStatus();
    return OwnComment::PostOnce(
        delivery_,
        absl::StrCat("pull request ", number_, " at ", pull_request_.head,
                     " reached ", severity),
        number_, WorseningNote(comparison_, Context()));
  }

  const ForgeDelivery& delivery_;
  const int number_;
  const PullRequest pull_request_;
  // What the forge was told: as the database has it, and with our changes.
  storage::VerdictRecord saved_;
  storage::VerdictRecord record_;
  // Whether the comparison is of the pull request's present head.
  bool current_ = false;
  // Where the present head's status goes. Unset if it gets none.
  std::optional<StatusTarget> head_target_;
  std::vector<std::string> queued_commits_;
  v1::Comparison comparison_;
};

}  // namespace

absl::Status ReportOnPullRequest(const ForgeDelivery& delivery,
                                 client::Client& api, int number) {
  ASSIGN_OR_RETURN(PullRequest pull_request,
                   delivery.forge.GetPullRequest(number));
  return PullRequestReport(delivery, number, std::move(pull_request)).Run(api);
}

absl::StatusOr<OwnComment> LoadReportComment(const ForgeDelivery& delivery,
                                             int number) {
  return OwnComment::Load(delivery, absl::StrCat("pull request ", number));
}

absl::StatusOr<std::optional<v1::Comparison>> ComparePresentHead(
    const ForgeDelivery& delivery, client::Client& api, int number,
    const PullRequest& pull_request) {
  std::string head;
  RETURN_IF_ERROR(delivery.database.Read(
      [&](storage::Transaction& transaction) -> absl::Status {
        ASSIGN_OR_RETURN(
            const model::Runs runs,
            storage::ListRuns(transaction, delivery.destination.project_id,
                              {.pull_request = number}));
        head = FindMeasuredHead(runs, pull_request.head);
        return absl::OkStatus();
      }));
  if (head.empty()) return std::nullopt;
  ASSIGN_OR_RETURN(v1::Comparison comparison, CompareHead(api, number, head));
  return comparison;
}

}  // namespace benchwatch::alerting
