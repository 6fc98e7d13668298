#include "services/statistics/head_summaries.h"

#include <algorithm>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_set.h"
#include "absl/functional/function_ref.h"
#include "absl/strings/str_cat.h"
#include "absl/time/clock.h"
#include "core/model/metrics.h"
#include "core/model/normalize.h"
#include "core/model/times.h"
#include "core/model/triage.h"
#include "core/report/headline.h"
#include "services/runtime/rpc.h"
#include "services/statistics/queries.h"
#include "storage/findings/triage.h"
#include "storage/runs/postgres_store.h"

namespace benchwatch::statistics {
namespace {

// Calls `use` with the project's index, and returns the version of its
// verdicts.
absl::StatusOr<std::string> ReadIndexAndVersion(
    storage::Database& database, const std::string& name,
    absl::FunctionRef<absl::Status(const query::Index&)> use) {
  std::string version;
  const auto read = [&](storage::Transaction& transaction,
                        const storage::Project& project) -> absl::Status {
    ASSIGN_OR_RETURN(const auto store,
                     storage::PostgresStore::Open(transaction, project));
    ASSIGN_OR_RETURN(const int64_t decisions,
                     storage::CountDecisions(transaction, project.id));
    version = absl::StrCat(project.id, " ", storage::DataVersion(project), " ",
                           store.index().runs().size(), " ", decisions);
    return use(store.index());
  };
  RETURN_IF_ERROR(runtime::ReadProject(database, name, read));
  return version;
}

// The last stored run of each pull request, the last first.
std::vector<const v1::Run*> LastRunsOfPullRequests(const query::Index& index) {
  std::vector<const v1::Run*> runs;
  absl::flat_hash_set<int> seen;
  for (size_t row = index.runs().size(); row-- > 0;) {
    const v1::Run& run = *index.runs()[row].run;
    if (run.has_pull_request() &&
        seen.insert(run.pull_request().number()).second) {
      runs.push_back(&run);
    }
  }
  return runs;
}

void AddNewestHeads(const query::BranchHistory& branch,
                    v1::JudgeNewestRunsResponse& response) {
  constexpr absl::Duration kLongestSilence = absl::Hours(30 * 24);
  const auto start_of = [](const model::Timeline& timeline) {
    return timeline.runs.empty()
               ? absl::InfinitePast()
               : model::FromProto(timeline.runs.back().run->start_time());
  };
  absl::Time newest = absl::InfinitePast();
  for (const model::Timeline& timeline : branch.timelines)
    newest = std::max(newest, start_of(timeline));
  for (const model::Timeline& timeline : branch.timelines) {
    if (timeline.runs.empty() || newest - start_of(timeline) > kLongestSilence)
      continue;
    v1::HeadSummary& head = *response.add_heads();
    head.set_branch(branch.name);
    head.set_environment(timeline.environment);
    head.set_commit(timeline.commits.back());
    *head.mutable_run_time() = timeline.runs.back().run->start_time();
  }
}

v1::CompareRequest QuestionAbout(const std::string& project,
                                 const v1::HeadSummary& head) {
  v1::CompareRequest question;
  question.set_project(project);
  question.set_environment(head.environment());
  if (head.pull_request() > 0) {
    question.set_pull_request(head.pull_request());
  } else {
    question.set_head_revision(head.commit());
  }
  return question;
}

// The fields of a summary that come from the comparison.
v1::HeadSummary Summarize(const v1::Comparison& comparison) {
  absl::flat_hash_set<std::string> failing;
  for (const v1::Row* row : model::MainRows(comparison)) {
    if (model::IsFailure(row->head().status()))
      failing.insert(model::BenchmarkKey(*row));
  }
  const model::TriageState triage(comparison.triage());
  v1::HeadSummary summary;
  summary.set_commit(comparison.head_commit());
  summary.set_verdict(comparison.verdict());
  summary.set_headline(report::Headline(comparison).Render(/*color=*/false));
  summary.set_failing_count(static_cast<int>(failing.size()));
  summary.set_disposition(triage.disposition);
  summary.set_assignee(triage.assignee);
  return summary;
}

}  // namespace

absl::Status HeadSummaries::ListPullRequests(
    const v1::ListPullRequestsRequest& request,
    v1::ListPullRequestsResponse* response) {
  ASSIGN_OR_RETURN(const auto paging, runtime::Paging::Of(request, 10, 50));
  const auto list = [&](const query::Index& index) {
    const std::vector<const v1::Run*> runs = LastRunsOfPullRequests(index);
    const int64_t total = std::ssize(runs);
    const int64_t begin = std::min(paging.from_id(), total);
    const int64_t end = std::min(begin + paging.size(), total);
    response->Clear();
    for (int64_t i = begin; i < end; ++i) {
      const v1::Run& run = *runs[i];
      v1::HeadSummary& head = *response->add_pull_requests();
      head.set_pull_request(run.pull_request().number());
      head.set_branch(run.branch());
      head.set_target_branch(run.pull_request().target_branch());
      *head.mutable_run_time() = run.start_time();
    }
    response->set_total_size(static_cast<int>(total));
    response->set_offset(static_cast<int>(begin));
    response->set_next_page_token(paging.TokenAt(end, total));
    return absl::OkStatus();
  };
  ASSIGN_OR_RETURN(const std::string version,
                   ReadIndexAndVersion(database_, request.project(), list));
  return AddVerdicts(request.project(), version,
                     *response->mutable_pull_requests());
}

absl::Status HeadSummaries::JudgeNewestRuns(
    const v1::JudgeNewestRunsRequest& request,
    v1::JudgeNewestRunsResponse* response) {
  const auto list = [&](const query::Index& index) -> absl::Status {
    const std::string branch = index.BranchOrDefault(request.branch());
    RETURN_IF_ERROR(index.RequireBranch(branch));
    response->Clear();
    AddNewestHeads(*index.Branch(branch), *response);
    return absl::OkStatus();
  };
  ASSIGN_OR_RETURN(const std::string version,
                   ReadIndexAndVersion(database_, request.project(), list));
  return AddVerdicts(request.project(), version, *response->mutable_heads());
}

absl::Status HeadSummaries::AddVerdicts(const std::string& project,
                                        const std::string& version,
                                        Heads& heads) {
  constexpr absl::Duration kTimeForVerdicts = absl::Seconds(2);
  const absl::Time deadline = absl::Now() + kTimeForVerdicts;
  for (v1::HeadSummary& head : heads) {
    const v1::CompareRequest question = QuestionAbout(project, head);
    const std::string key =
        absl::StrCat(version, " ", question.SerializeAsString());
    std::optional<v1::HeadSummary> summary = Recall(key);
    if (!summary) {
      if (absl::Now() > deadline) continue;
      v1::Comparison comparison;
      const absl::Status status = Compare(database_, question, {}, &comparison);
      // One head that cannot be compared must not hide the others.
      if (absl::IsNotFound(status) || absl::IsInvalidArgument(status) ||
          absl::IsFailedPrecondition(status)) {
        continue;
      }
      RETURN_IF_ERROR(status);
      summary = Summarize(comparison);
      Remember(key, *summary);
    }
    head.MergeFrom(*summary);
  }
  return absl::OkStatus();
}

std::optional<v1::HeadSummary> HeadSummaries::Recall(const std::string& key) {
  const absl::MutexLock lock(&mutex_);
  const auto found = known_.find(key);
  if (found == known_.end()) return std::nullopt;
  return found->second;
}

void HeadSummaries::Remember(const std::string& key,
                             const v1::HeadSummary& summary) {
  // By then, most are of versions that no one will ask about again.
  constexpr size_t kMostRemembered = 4000;
  const absl::MutexLock lock(&mutex_);
  if (known_.size() >= kMostRemembered) known_.clear();
  known_[key] = summary;
}

}  // namespace benchwatch::statistics
