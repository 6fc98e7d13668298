#include "core/query/head.h"

#include <algorithm>
#include <cstdint>
#include <iterator>
#include <map>
#include <optional>
#include <set>
#include <tuple>
#include <utility>

#include "absl/status/status.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/string_view.h"
#include "absl/time/time.h"
#include "absl/types/span.h"
#include "core/model/reason.h"
#include "core/model/status_macros.h"
#include "core/model/text.h"
#include "core/model/times.h"
#include "core/query/nights.h"

namespace benchwatch::query {
namespace {

absl::Time StartOfRun(const RunEntry& entry) {
  return model::FromProto(entry.run->start_time());
}

// Heads go by when they were committed, and then by their first run, so that
// neither a late job nor a rerun of an old one wins. A merge queue's commit is
// the head only where there is no other.
std::string NewestHead(const Index& index, absl::Span<const int> rows) {
  using HeadOrder = std::tuple<bool, absl::Time, absl::Time, absl::string_view>;
  std::map<absl::string_view, HeadOrder> orders;
  for (const int row : rows) {
    const RunEntry& entry = index.runs()[row];
    // A commit that is dated in the future must not outlast its successors.
    const HeadOrder order(!IsInMergeQueue(*entry.run),
                          std::min(StartOfRun(entry), entry.commit_time),
                          StartOfRun(entry), entry.run->request_id());
    HeadOrder& first =
        orders.try_emplace(entry.head_commit(), order).first->second;
    first = std::min(first, order);
  }
  return std::string(
      std::ranges::max_element(orders, {}, [](const auto& entry) {
        return entry.second;
      })->first);
}

absl::StatusOr<Head> HeadOfRun(const Index& index, int64_t run_id) {
  ASSIGN_OR_RETURN(const int named, index.RowOf(run_id));
  const RunEntry& given = index.runs()[named];
  const auto identity = [](const v1::Run& run) {
    // Outside one build, two dirty trees of a commit may hold any two changes.
    const bool alone =
        run.dirty() && !run.has_pull_request() && run.build().empty();
    return std::tuple(run.environment(), run.job(), run.shard_count(),
                      run.pull_request().number(), run.dirty(),
                      alone ? run.id() : 0, run.dirty() ? run.build() : "");
  };
  Head head;
  for (const int row : index.RowsWhere([&](const RunEntry& entry) {
         return entry.commit == given.commit &&
                identity(*entry.run) == identity(*given.run);
       })) {
    const bool same_shard =
        index.runs()[row].run->shard() == given.run->shard();
    (same_shard ? head.rows : head.other_shards).push_back(row);
  }
  return head;
}

Head HeadOfPullRequest(const Index& index, const v1::CompareRequest& request) {
  Head head{index.RowsWhere([&](const RunEntry& entry) {
    return entry.run->has_pull_request() &&
           entry.run->pull_request().number() == request.pull_request();
  })};
  if (head.rows.empty()) return head;
  const std::string& named = request.pull_request_head();
  const std::string commit = named.empty()
                                 ? NewestHead(index, head.rows)
                                 : index.Resolve(named).value_or(named);
  std::erase_if(head.rows, [&](int row) {
    return index.runs()[row].head_commit() != commit;
  });
  return head;
}

absl::StatusOr<Head> HeadAsNamed(const Index& index,
                                 const v1::CompareRequest& request) {
  if (!request.pull_request_head().empty() && !request.has_pull_request()) {
    return absl::InvalidArgumentError(
        "pull_request_head is set without pull_request; set both");
  }
  if (request.has_run_id()) return HeadOfRun(index, request.run_id());
  if (request.has_pull_request()) return HeadOfPullRequest(index, request);
  if (!request.has_head_revision()) {
    return absl::InvalidArgumentError(
        "the request names no head; set run_id, pull_request or head_revision");
  }
  ASSIGN_OR_RETURN(const std::string revision,
                   index.Resolve(request.head_revision()));
  return Head{index.RowsWhere([&](const RunEntry& entry) {
    return entry.commit == revision && !entry.run->dirty();
  })};
}

// A release's own commit often skips CI.
std::string SuggestMeasuredAncestor(const Index& index,
                                    const v1::CompareRequest& request) {
  constexpr int kFarthest = 100;
  if (!request.has_head_revision()) return "";
  std::set<absl::string_view> measured;
  for (const RunEntry& entry : index.runs()) {
    if (entry.enters_history &&
        (request.environment().empty() ||
         request.environment() == entry.run->environment())) {
      measured.insert(entry.commit);
    }
  }
  const v1::Commit* commit =
      index.graph().Find(index.Resolve(request.head_revision()).value_or(""));
  for (int step = 0; step < kFarthest; ++step) {
    if (commit == nullptr || commit->parents().empty()) break;
    if (measured.contains(commit->parents(0)))
      return "; its newest measured ancestor is " + commit->parents(0);
    commit = index.graph().Find(commit->parents(0));
  }
  return "";
}

absl::Status NoHeadRuns(const Index& index, const v1::CompareRequest& request) {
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
      absl::NotFoundError(
          absl::StrCat(head, " has no results", at, place,
                       SuggestMeasuredAncestor(index, request),
                       "\nSubmit its results first, or wait for CI to do so.")),
      "HEAD_NOT_MEASURED");
}

// Of one environment's rows, those that are repeats of the newest one.
std::vector<int> KeepRepeats(const Index& index, std::vector<int> rows,
                             const v1::CompareRequest& request) {
  const auto is_dirty = [&](int row) { return index.runs()[row].run->dirty(); };
  // Uncommitted changes are no rerun of the commit.
  if (!std::ranges::all_of(rows, is_dirty)) std::erase_if(rows, is_dirty);
  // CI merges the same head again when the target has moved on. Only the newest
  // merge has the newest base.
  model::Timeline repeats = index.MakeRepeats(rows);
  std::erase_if(repeats.runs, [&](const model::TimelineRun& entry) {
    return index.runs()[entry.row].commit != repeats.commits.front();
  });
  // On a pull request or a topic branch, all runs count as reruns, however far
  // apart. Otherwise rerunning later would replace a bad result.
  const RunEntry& newest = index.runs()[repeats.runs.back().row];
  if (newest.enters_history && index.Tracks(newest.run->branch())) {
    std::optional<int> given;
    for (const model::TimelineRun& entry : repeats.runs) {
      if (entry.run->id() == request.run_id()) given = entry.row;
    }
    repeats.runs = KeepLatestNight(repeats.runs,
                                   request.has_run_id() ? given : std::nullopt);
  }
  rows.resize(repeats.runs.size());
  std::ranges::transform(repeats.runs, rows.begin(), &model::TimelineRun::row);
  return rows;
}

}  // namespace

absl::StatusOr<Head> ChooseHead(const Index& index,
                                const v1::CompareRequest& request) {
  ASSIGN_OR_RETURN(Head head, HeadAsNamed(index, request));
  std::erase_if(head.rows, [&](int row) {
    return !request.environment().empty() &&
           request.environment() != index.runs()[row].run->environment();
  });
  if (head.rows.empty()) return NoHeadRuns(index, request);
  const RunEntry& newest =
      index.runs()[index.MakeRepeats(head.rows).runs.back().row];
  head.commit = std::string(newest.head_commit());
  head.pull_request = newest.run->pull_request().number();
  const auto is_excluded = [&](int row) {
    return index.runs()[row].run->has_exclusion();
  };
  std::erase_if(head.other_shards, is_excluded);
  std::map<absl::string_view, std::vector<int>> by_environment;
  for (const int row : std::exchange(head.rows, {})) {
    if (is_excluded(row)) continue;
    by_environment[index.runs()[row].run->environment()].push_back(row);
  }
  for (auto& [environment, rows] : by_environment) {
    std::ranges::copy(KeepRepeats(index, std::move(rows), request),
                      std::back_inserter(head.rows));
  }
  return head;
}

}  // namespace benchwatch::query
