#include "services/statistics/comparison_head.h"

#include <algorithm>
#include <tuple>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/strings/str_cat.h"
#include "absl/time/time.h"
#include "core/model/keep_if.h"
#include "core/model/reason.h"
#include "core/model/text.h"
#include "core/model/times.h"
#include "storage/reviews.h"
#include "storage/runs.h"

namespace benchwatch::statistics {
namespace {

absl::StatusOr<model::Runs> RunsOfCommit(storage::Transaction& transaction,
                                         int64_t project_id,
                                         const std::string& revision) {
  return storage::ListRuns(
      transaction, project_id,
      {.revisions = std::vector<storage::Value>{revision}});
}

// Heads go by when they were committed, and then by their first run, so that
// neither a late job nor a rerun of an old one wins.
absl::StatusOr<std::string> NewestHead(storage::Transaction& transaction,
                                       int64_t project_id,
                                       const model::Runs& runs) {
  std::vector<storage::Value> revisions;
  revisions.reserve(runs.size());
  for (const v1::Run& run : runs) revisions.emplace_back(run.commit());
  ASSIGN_OR_RETURN(
      const storage::CommitSeconds seconds,
      storage::LoadCommitSeconds(transaction, project_id, revisions));
  using Birth = std::tuple<absl::Time, absl::Time, int64_t>;
  absl::flat_hash_map<std::string, Birth> births;
  for (const v1::Run& run : runs) {
    const absl::Time start = model::FromProto(run.start_time());
    const auto known = seconds.find(run.commit());
    // A commit that is dated in the future must not outlast its successors.
    const absl::Time made =
        known == seconds.end()
            ? start
            : std::min(start, absl::FromUnixSeconds(known->second));
    const Birth birth(made, start, run.id());
    Birth& first = births.try_emplace(HeadCommitOf(run), birth).first->second;
    first = std::min(first, birth);
  }
  return std::ranges::max_element(
             births, {}, [](const auto& entry) { return entry.second; })
      ->first;
}

absl::StatusOr<Head> HeadOfRun(storage::Transaction& transaction,
                               int64_t project_id, int64_t run_id) {
  ASSIGN_OR_RETURN(const v1::Run given,
                   storage::FindRun(transaction, project_id, run_id));
  ASSIGN_OR_RETURN(model::Runs runs,
                   RunsOfCommit(transaction, project_id, given.commit()));
  const auto identity = [](const v1::Run& run) {
    // Outside one build, two dirty trees of a commit may hold any two
    // changes.
    const bool alone =
        run.dirty() && !run.has_pull_request() && run.build().empty();
    return std::tuple(run.environment(), run.job(), run.shard_count(),
                      run.pull_request().number(), run.dirty(),
                      alone ? run.id() : 0, run.dirty() ? run.build() : "");
  };
  Head head;
  for (v1::Run& run : runs) {
    if (identity(run) != identity(given)) continue;
    (run.shard() == given.shard() ? head.runs : head.other_shards)
        .Add(std::move(run));
  }
  return head;
}

absl::StatusOr<Head> HeadOfPullRequest(storage::Transaction& transaction,
                                       int64_t project_id,
                                       storage::LineReader& lines,
                                       const v1::CompareRequest& request) {
  Head head;
  ASSIGN_OR_RETURN(head.runs,
                   storage::ListRuns(transaction, project_id,
                                     {.pull_request = request.pull_request()}));
  if (head.runs.empty()) return head;
  std::string commit = request.pull_request_head();
  if (commit.empty()) {
    ASSIGN_OR_RETURN(commit, NewestHead(transaction, project_id, head.runs));
  } else if (std::ranges::count(head.runs, commit, HeadCommitOf) == 0) {
    ASSIGN_OR_RETURN(commit, lines.ResolveOrKeep(commit));
  }
  model::KeepIf(head.runs, [&](const v1::Run& run) {
    return HeadCommitOf(run) == commit;
  });
  return head;
}

absl::StatusOr<Head> HeadOfRevision(storage::Transaction& transaction,
                                    int64_t project_id,
                                    storage::LineReader& lines,
                                    const std::string& name) {
  ASSIGN_OR_RETURN(const std::string revision, lines.Resolve(name));
  Head head;
  ASSIGN_OR_RETURN(head.runs, RunsOfCommit(transaction, project_id, revision));
  model::KeepIf(head.runs, [](const v1::Run& run) { return !run.dirty(); });
  return head;
}

absl::StatusOr<Head> HeadAsNamed(storage::Transaction& transaction,
                                 int64_t project_id, storage::LineReader& lines,
                                 const v1::CompareRequest& request) {
  if (!request.pull_request_head().empty() && !request.has_pull_request()) {
    return absl::InvalidArgumentError("pull_request_head needs pull_request");
  }
  switch (request.head_case()) {
    case v1::CompareRequest::kRunId:
      return HeadOfRun(transaction, project_id, request.run_id());
    case v1::CompareRequest::kPullRequest:
      return HeadOfPullRequest(transaction, project_id, lines, request);
    case v1::CompareRequest::kHeadRevision:
      return HeadOfRevision(transaction, project_id, lines,
                            request.head_revision());
    case v1::CompareRequest::HEAD_NOT_SET:
      break;
  }
  return absl::InvalidArgumentError(
      "one of run_id, pull_request and head_revision is needed");
}

absl::Status NoHeadRuns(const v1::CompareRequest& request) {
  const std::string head =
      request.has_pull_request()
          ? absl::StrCat("pull request ", request.pull_request())
      : request.has_run_id() ? absl::StrCat("run ", request.run_id())
                             : model::Quote(request.head_revision());
  const std::string at =
      request.pull_request_head().empty()
          ? ""
          : " at " + model::Quote(request.pull_request_head());
  const std::string place =
      request.environment().empty()
          ? ""
          : " in the environment " + model::Quote(request.environment());
  return model::WithReason(
      absl::NotFoundError(absl::StrCat(head, " has no results", at, place)),
      "HEAD_NOT_MEASURED");
}

}  // namespace

const std::string& HeadCommitOf(const v1::Run& run) {
  const std::string& head = run.pull_request().head_commit();
  return head.empty() ? run.commit() : head;
}

absl::StatusOr<Head> ChooseHead(storage::Transaction& transaction,
                                int64_t project_id, storage::LineReader& lines,
                                const v1::CompareRequest& request) {
  ASSIGN_OR_RETURN(Head head,
                   HeadAsNamed(transaction, project_id, lines, request));
  model::KeepIf(head.runs, [&](const v1::Run& run) {
    return request.environment().empty() ||
           request.environment() == run.environment();
  });
  if (head.runs.empty()) return NoHeadRuns(request);
  const v1::Run& newest =
      *std::ranges::max_element(head.runs, {}, [](const v1::Run& run) {
        return std::pair(model::FromProto(run.start_time()), run.id());
      });
  head.commit = HeadCommitOf(newest);
  head.pull_request = newest.pull_request().number();
  const auto counts = [](const v1::Run& run) { return !run.has_exclusion(); };
  model::KeepIf(head.runs, counts);
  model::KeepIf(head.other_shards, counts);
  return head;
}

}  // namespace benchwatch::statistics
