#include "services/statistics/reviews.h"

#include <algorithm>
#include <set>
#include <string>

#include "absl/strings/str_cat.h"
#include "absl/time/time.h"
#include "benchwatch/v1/alerting.pb.h"
#include "core/model/status_macros.h"
#include "services/runtime/topics.h"
#include "storage/findings/reviews.h"
#include "storage/queues/outbox.h"

namespace benchwatch::statistics {
namespace {

// Only its own results bring an older pull request back.
constexpr absl::Duration kReviewedAge = absl::Hours(14 * 24);
constexpr int kMostReviewedRuns = 1000;

// Most runs measure a commit that is newer than every base, and affect none.
bool MayJoinBaseline(const v1::Run& run, const v1::Run& head,
                     const model::CommitGraph& graph) {
  if (run.environment() != head.environment()) return false;
  const v1::PullRequest& pull = head.pull_request();
  if (run.has_pull_request()) {
    return !pull.target_branch().empty() &&
           run.branch() == pull.target_branch() &&
           run.branch() != graph.default_branch();
  }
  const v1::Commit* own = graph.Find(run.commit());
  const v1::Commit* base = graph.Find(pull.base_commit());
  return own == nullptr || base == nullptr || !own->has_time() ||
         !base->has_time() || own->time().seconds() <= base->time().seconds();
}

// The recent pull requests whose baselines may have gained one of `runs`; with
// `all`, every recent one.
absl::StatusOr<std::set<int>> AffectedPullRequests(
    storage::Transaction& transaction, int64_t project_id,
    const model::CommitGraph& graph, const std::vector<v1::Run>& runs,
    bool all) {
  std::set<int> numbers;
  if (runs.empty() && !all) return numbers;
  ASSIGN_OR_RETURN(
      std::vector<v1::Run> heads,
      storage::ListRecentPullRequestRuns(transaction, project_id, kReviewedAge,
                                         kMostReviewedRuns));
  std::erase_if(heads, [](const v1::Run& head) { return head.imported(); });
  for (const v1::Run& head : heads) {
    if (all || std::ranges::any_of(runs, [&](const v1::Run& run) {
          return MayJoinBaseline(run, head, graph);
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
  return storage::Enqueue(
      transaction, project.id, {runtime::kReviewTopic},
      absl::StrCat(runtime::kPullRequestSubject, pull_request), task);
}

absl::Status QueueReviews(storage::Transaction& transaction,
                          const storage::Project& project,
                          const query::Index& index,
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
  std::erase_if(runs, [](const v1::Run& run) { return run.imported(); });
  ASSIGN_OR_RETURN(std::set<int> revisited,
                   AffectedPullRequests(transaction, project.id, index.graph(),
                                        runs, new_settings));
  numbers.merge(revisited);
  for (const int number : numbers) {
    RETURN_IF_ERROR(QueueReview(transaction, project, number));
  }
  return absl::OkStatus();
}

}  // namespace benchwatch::statistics
