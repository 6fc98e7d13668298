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
#include "services/alerting/verdict_words.h"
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

// A status, and where it goes.
struct PlacedStatus {
  StatusPlace place;
  CommitStatus status;

  std::string Digest() const {
    return model::Digest()
        .AddText(place.commit)
        .AddInteger(place.pipeline_id)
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
                    ForgePullRequest pull_request)
      : delivery_(delivery),
        number_(number),
        pull_request_(std::move(pull_request)) {}

  absl::Status Run(client::Client& api) {
    RETURN_IF_ERROR(Recall());
    absl::StatusOr<v1::Comparison> comparison = Judge(api, told_.head);
    // Its runs have been deleted for their age.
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
    RETURN_IF_ERROR(Remember());
    return statuses_set;
  }

 private:
  absl::Status Recall() {
    model::Runs runs;
    RETURN_IF_ERROR(delivery_.database.Read(
        [&](storage::Transaction& transaction) -> absl::Status {
          ASSIGN_OR_RETURN(
              saved_, storage::LoadVerdictRecord(transaction,
                                                 delivery_.audience, number_));
          ASSIGN_OR_RETURN(runs, storage::ListRuns(
                                     transaction, delivery_.audience.project_id,
                                     {.pull_request = number_}));
          return absl::OkStatus();
        }));
    told_ = saved_;
    if (pull_request_.open) queued_commits_ = FindQueuedCommits(runs);
    // Until the head has results, the last one that had some stays.
    if (std::string head = FindMeasuredHead(runs, pull_request_.head);
        !head.empty()) {
      told_.head = std::move(head);
    }
    current_ =
        !told_.head.empty() && pull_request_.head.starts_with(told_.head);
    if (current_ && pull_request_.status_place &&
        IsOfHead(pull_request_.status_place->commit, runs)) {
      head_place_ = pull_request_.status_place;
    }
    return absl::OkStatus();
  }

  // True for the present head, and for a merge of it that was measured.
  bool IsOfHead(const std::string& commit, const model::Runs& runs) const {
    return commit == pull_request_.head ||
           absl::c_any_of(runs, [&](const v1::Run& run) {
             return run.commit() == commit &&
                    run.pull_request().head_commit() == told_.head;
           });
  }

  absl::Status Remember() {
    if (told_ == saved_) return absl::OkStatus();
    saved_ = told_;
    return delivery_.database.Write([&](storage::Transaction& transaction) {
      return storage::SaveVerdictRecord(transaction, delivery_.audience,
                                        number_, told_);
    });
  }

  absl::StatusOr<v1::Comparison> Judge(client::Client& api,
                                       const std::string& head) const {
    v1::CompareRequest request;
    request.set_pull_request(number_);
    request.set_pull_request_head(head);
    return api.Compare(request);
  }

  std::string Link(const v1::Comparison& comparison) const {
    if (delivery_.public_url.empty()) return "";
    return delivery_.public_url +
           report::PullRequestLink(delivery_.project, number_,
                                   comparison.head_commit());
  }

  absl::StatusOr<std::vector<PlacedStatus>> DueStatuses(
      client::Client& api) const {
    const auto status_of = [this](const v1::Comparison& comparison) {
      CommitStatus status = StatusOf(comparison, Link(comparison));
      status.name = "benchwatch/" + delivery_.project;
      return status;
    };
    std::vector<PlacedStatus> statuses;
    if (head_place_) statuses.push_back({*head_place_, status_of(comparison_)});
    for (const std::string& commit : queued_commits_) {
      ASSIGN_OR_RETURN(const v1::Comparison queued, Judge(api, commit));
      statuses.push_back({{.commit = commit}, status_of(queued)});
    }
    return statuses;
  }

  absl::Status UpdateStatuses(const std::vector<PlacedStatus>& statuses) {
    if (statuses.empty()) return absl::OkStatus();
    // If an answer is lost, either status may be the one that stands. So those
    // that are about to be replaced are forgotten first.
    const std::string standing = std::exchange(told_.status_digest, "");
    std::vector<const PlacedStatus*> changed;
    for (const PlacedStatus& each : statuses) {
      if (absl::StrContains(standing, each.Digest())) {
        told_.status_digest += each.Digest();
      } else {
        changed.push_back(&each);
      }
    }
    for (const PlacedStatus* each : changed) {
      RETURN_IF_ERROR(Remember());
      RETURN_IF_ERROR(delivery_.forge.SetStatus(each->place, each->status));
      told_.status_digest += each->Digest();
    }
    return Remember();
  }

  absl::Status UpdateComment() {
    ASSIGN_OR_RETURN(
        OwnComment comment,
        OwnComment::Load(delivery_, absl::StrCat("pull request ", number_)));
    ASSIGN_OR_RETURN(const bool exists, comment.Find(number_));
    if (!exists) {
      if (!pull_request_.open) return absl::OkStatus();
      // A new comment notifies people by itself.
      told_.severity = SeverityOf(comparison_);
      RETURN_IF_ERROR(Remember());
    }
    return comment.Write(VerdictComment(
        comparison_, current_ ? "" : pull_request_.head, Link(comparison_)));
  }

  absl::Status NoteWorsening() {
    const int severity = SeverityOf(comparison_);
    const bool worse = severity > std::exchange(told_.severity, severity);
    if (!worse || !pull_request_.open) return absl::OkStatus();
    ASSIGN_OR_RETURN(
        OwnComment note,
        OwnComment::Load(delivery_, absl::StrCat("pull request ", number_,
                                                 " at ", pull_request_.head,
                                                 " reached ", severity)));
    if (note.arrived()) return absl::OkStatus();
    ASSIGN_OR_RETURN(const bool exists, note.Find(number_));
    return exists ? absl::OkStatus()
                  : note.Write(WorseningNote(comparison_, Link(comparison_)));
  }

  const ForgeDelivery& delivery_;
  const int number_;
  const ForgePullRequest pull_request_;
  // As the database has it, and as it is to be.
  storage::VerdictRecord saved_;
  storage::VerdictRecord told_;
  // Whether what is judged is the pull request's present head.
  bool current_ = false;
  // Where the present head's status is due, if it is.
  std::optional<StatusPlace> head_place_;
  std::vector<std::string> queued_commits_;
  v1::Comparison comparison_;
};

}  // namespace

absl::Status ReportOnPullRequest(const ForgeDelivery& delivery,
                                 client::Client& api, int number) {
  ASSIGN_OR_RETURN(ForgePullRequest pull_request,
                   delivery.forge.GetPullRequest(number));
  return PullRequestReport(delivery, number, std::move(pull_request)).Run(api);
}

}  // namespace benchwatch::alerting
