#include "services/statistics/reviews.h"

#include <algorithm>
#include <set>
#include <string>

#include "absl/strings/str_cat.h"
#include "absl/time/time.h"
#include "benchwatch/v1/alerting.pb.h"
#include "core/analysis/compare.h"
#include "core/model/status_macros.h"
#include "services/runtime/topics.h"
#include "storage/outbox.h"
#include "storage/reviews.h"

namespace benchwatch::statistics {
namespace {

// Only its own results bring an older pull request back.
constexpr absl::Duration kReviewedAge = absl::Hours(14 * 24);
constexpr int kMostReviewedRuns = 1000;

// Most runs measure a commit that is newer than every base, and affect none.
bool MayJoinBaseline(const v1::Run& run, const v1::Run& head,
                     const storage::CommitSeconds& seconds) {
  if (run.environment() != head.environment()) return false;
  const auto own = seconds.find(run.commit());
  const auto base = seconds.find(analysis::ForkOf(head));
  return own == seconds.end() || base == seconds.end() ||
         own->second <= base->second;
}

// The recent pull requests whose baselines may have gained one of `runs`; with
// `all`, every recent one.
absl::StatusOr<std::set<int>> RevisitedPullRequests(
    storage::Transaction& transaction, int64_t project_id,
    const std::vector<v1::Run>& runs, bool all) {
  std::set<int> numbers;
  if (runs.empty() && !all) return numbers;
  ASSIGN_OR_RETURN(
      std::vector<v1::Run> heads,
      storage::ListRecentPullRequestRuns(transaction, project_id, kReviewedAge,
                                         kMostReviewedRuns));
  std::erase_if(heads, [](const v1::Run& head) { return head.imported(); });
  if (heads.empty()) return numbers;
  std::vector<storage::Value> revisions;
  revisions.reserve(runs.size() + heads.size());
  for (const v1::Run& run : runs) revisions.emplace_back(run.commit());
  for (const v1::Run& head : heads)
    revisions.emplace_back(analysis::ForkOf(head));
  ASSIGN_OR_RETURN(
      const storage::CommitSeconds seconds,
      storage::LoadCommitSeconds(transaction, project_id, revisions));
  for (const v1::Run& head : heads) {
    if (all || std::ranges::any_of(runs, [&](const v1::Run& run) {
          return MayJoinBaseline(run, head, seconds);
        })) {
      numbers.insert(head.pull_request().number());
    }
  }
  return numbers;
}

}  // namespace

absl::Status QueueReview(storage::Transaction& transaction,
                         const storage::Project& project, int pull_request) {
  v1::AnnouncePullRequestRequest task;
  task.set_project(project.name);
  task.set_pull_request(pull_request);
  return storage::Enqueue(transaction, project.id, {runtime::kReviewTopic},
                          absl::StrCat("pull request ", pull_request), task);
}

absl::Status QueueReviews(storage::Transaction& transaction,
                          const storage::Project& project,
                          const std::vector<int64_t>& run_ids) {
  ASSIGN_OR_RETURN(const bool new_settings,
                   storage::UpdateReviewedSettings(transaction, project));
  ASSIGN_OR_RETURN(std::vector<v1::Run> runs,
                   storage::ListJudgedRuns(transaction, project.id, run_ids));
  std::set<int> numbers;
  for (const v1::Run& run : runs) {
    if (run.has_pull_request() && !run.imported()) {
      numbers.insert(run.pull_request().number());
    }
  }
  std::erase_if(runs, [](const v1::Run& run) {
    return run.has_pull_request() || run.imported();
  });
  ASSIGN_OR_RETURN(
      std::set<int> revisited,
      RevisitedPullRequests(transaction, project.id, runs, new_settings));
  numbers.merge(revisited);
  for (const int number : numbers) {
    RETURN_IF_ERROR(QueueReview(transaction, project, number));
  }
  return absl::OkStatus();
}

}  // namespace benchwatch::statistics
