#include "services/statistics/comparison.h"

#include <algorithm>
#include <functional>
#include <map>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/strings/str_cat.h"
#include "core/analysis/compare.h"
#include "core/model/keep_if.h"
#include "core/model/reason.h"
#include "core/model/text.h"
#include "core/model/times.h"
#include "services/runtime/rpc.h"
#include "storage/points.h"
#include "storage/runs.h"

namespace benchwatch::statistics {
namespace {

const std::string& HeadCommitOf(const v1::Run& run) {
  const std::string& head = run.pull_request().head_commit();
  return head.empty() ? run.commit() : head;
}

// Heads go by their first run, so that a rerun of an old one does not win.
std::string NewestHead(const model::Runs& runs) {
  absl::flat_hash_map<std::string, std::pair<absl::Time, int64_t>> first_runs;
  for (const v1::Run& run : runs) {
    const std::pair start(model::FromProto(run.start_time()), run.id());
    auto& first =
        first_runs.try_emplace(HeadCommitOf(run), start).first->second;
    first = std::min(first, start);
  }
  return std::ranges::max_element(
             first_runs, {}, [](const auto& entry) { return entry.second; })
      ->first;
}

class ComparisonQuery {
 public:
  ComparisonQuery(storage::Transaction& transaction,
                  const storage::Project& project,
                  const storage::Ledger& ledger,
                  const v1::CompareRequest& request)
      : transaction_(transaction),
        project_(project),
        ledger_(ledger),
        request_(request) {}

  absl::Status Run(v1::Comparison* comparison) {
    ASSIGN_OR_RETURN(const model::Runs runs, HeadRuns());
    std::map<std::string, std::vector<const v1::Run*>> by_environment;
    for (const v1::Run& run : runs) {
      if (request_.environment().empty() ||
          request_.environment() == run.environment()) {
        by_environment[run.environment()].push_back(&run);
      }
    }
    if (by_environment.empty()) return NoHeadRuns();

    std::vector<analysis::Contest> contests;
    for (auto& [environment, head_runs] : by_environment) {
      // Uncommitted changes are no rerun of the commit.
      if (!std::ranges::all_of(head_runs, &v1::Run::dirty)) {
        std::erase_if(head_runs, std::mem_fn(&v1::Run::dirty));
      }
      // CI merges the same head again when the target has moved on. Only the
      // newest merge has the newest base.
      const std::string commit = model::MakeRepeats(head_runs).commits.front();
      std::erase_if(head_runs, [&](const v1::Run* run) {
        return run->commit() != commit;
      });
      ASSIGN_OR_RETURN(contests.emplace_back(),
                       LoadContest(model::MakeRepeats(head_runs)));
    }
    *comparison = analysis::Compare(contests, {});
    const v1::Run& head = *contests.front().head.timeline.runs.back().run;
    comparison->set_pull_request(head.pull_request().number());
    comparison->set_head_commit(HeadCommitOf(head));
    for (std::string& note : notes_) comparison->add_notes(std::move(note));
    return absl::OkStatus();
  }

 private:
  absl::StatusOr<model::Runs> HeadRuns() {
    switch (request_.head_case()) {
      case v1::CompareRequest::kRunId:
        return RerunsOf(request_.run_id());
      case v1::CompareRequest::kPullRequest:
        return RunsOfNewestHead(request_.pull_request());
      case v1::CompareRequest::kHeadRevision:
        return RunsOfRevision(request_.head_revision());
      case v1::CompareRequest::HEAD_NOT_SET:
        break;
    }
    return absl::InvalidArgumentError(
        "one of run_id, pull_request and head_revision is needed");
  }

  absl::StatusOr<model::Runs> RerunsOf(int64_t run_id) {
    ASSIGN_OR_RETURN(const v1::Run given,
                     storage::FindRun(transaction_, project_.id, run_id));
    ASSIGN_OR_RETURN(model::Runs runs,
                     storage::ListRuns(transaction_, project_.id,
                                       {.revision = given.commit()}));
    const auto identity = [](const v1::Run& run) {
      // Outside one build, two dirty trees of a commit may hold any two
      // changes.
      const bool alone =
          run.dirty() && !run.has_pull_request() && run.build().empty();
      return std::tuple(run.environment(), run.job(), run.shard_count(),
                        run.pull_request().number(), run.dirty(),
                        alone ? run.id() : 0, run.dirty() ? run.build() : "");
    };
    model::KeepIf(runs, [&](const v1::Run& run) {
      return identity(run) == identity(given);
    });
    other_shards_ = runs;
    model::KeepIf(
        runs, [&](const v1::Run& run) { return run.shard() == given.shard(); });
    model::KeepIf(other_shards_, [&](const v1::Run& run) {
      return run.shard() != given.shard();
    });
    return runs;
  }

  absl::StatusOr<model::Runs> RunsOfNewestHead(int number) {
    ASSIGN_OR_RETURN(
        model::Runs runs,
        storage::ListRuns(transaction_, project_.id, {.pull_request = number}));
    if (runs.empty()) return runs;
    const std::string head = NewestHead(runs);
    model::KeepIf(
        runs, [&](const v1::Run& run) { return HeadCommitOf(run) == head; });
    return runs;
  }

  absl::StatusOr<model::Runs> RunsOfRevision(const std::string& name) {
    ASSIGN_OR_RETURN(const std::string revision, ledger_.graph.Resolve(name));
    ASSIGN_OR_RETURN(
        model::Runs runs,
        storage::ListRuns(transaction_, project_.id, {.revision = revision}));
    model::KeepIf(runs, [](const v1::Run& run) { return !run.dirty(); });
    return runs;
  }

  absl::Status NoHeadRuns() const {
    const std::string head =
        request_.has_pull_request()
            ? absl::StrCat("pull request ", request_.pull_request())
        : request_.has_run_id() ? absl::StrCat("run ", request_.run_id())
                                : model::Quote(request_.head_revision());
    const std::string place =
        request_.environment().empty()
            ? ""
            : " in the environment " + model::Quote(request_.environment());
    return model::WithReason(
        absl::NotFoundError(absl::StrCat(head, " has no results", place)),
        "HEAD_NOT_MEASURED");
  }

  // The base, measured or not, and its ancestors.
  absl::StatusOr<model::Line> BaseLine(const v1::Run& head) const {
    const std::string& branch = head.has_pull_request()
                                    ? head.pull_request().target_branch()
                                    : head.branch();
    if (!request_.base_revision().empty()) {
      ASSIGN_OR_RETURN(const std::string base,
                       ledger_.graph.Resolve(request_.base_revision()));
      return ledger_.graph.LineTo(base, branch);
    }
    if (const std::string& base = head.pull_request().base_commit();
        !base.empty()) {
      return ledger_.graph.LineTo(ledger_.graph.Resolve(base).value_or(base),
                                  branch);
    }
    model::Line line = ledger_.graph.LineTo(head.commit(), branch);
    // Uncommitted changes are judged against the commit that they were made on.
    if (head.dirty() && !head.has_pull_request()) return line;
    std::vector<v1::Commit> ancestors = line.commits();
    if (line.Find(head.commit())) ancestors.pop_back();
    return model::Line(std::move(ancestors), line.approximate());
  }

  absl::StatusOr<analysis::Contest> LoadContest(model::Timeline head) {
    const v1::Run& newest = *head.runs.back().run;
    ASSIGN_OR_RETURN(const model::Line line, BaseLine(newest));
    model::Timeline baseline{head.environment};
    for (const model::Timeline& timeline :
         model::MakeTimelines(line, ledger_.runs)) {
      if (timeline.environment != head.environment) continue;
      const int end = static_cast<int>(timeline.commits.size());
      baseline = model::Slice(
          timeline, std::max(0, end - analysis::kBaselineCommits), end);
    }
    NoteUnmeasuredBase(newest, baseline);
    analysis::Contest contest;
    const storage::HistoryOptions options{analysis::kSampledCommits};
    ASSIGN_OR_RETURN(contest.baseline,
                     storage::LoadHistory(transaction_, project_.id,
                                          std::move(baseline), options));
    ASSIGN_OR_RETURN(contest.head,
                     storage::LoadHistory(transaction_, project_.id,
                                          std::move(head), options));
    if (other_shards_.empty()) return contest;
    ASSIGN_OR_RETURN(contest.other_shards,
                     storage::LoadHistory(
                         transaction_, project_.id,
                         model::MakeRepeats({other_shards_.pointer_begin(),
                                             other_shards_.pointer_end()})));
    return contest;
  }

  void NoteUnmeasuredBase(const v1::Run& head,
                          const model::Timeline& baseline) {
    const std::string& named = request_.base_revision().empty()
                                   ? head.pull_request().base_commit()
                                   : request_.base_revision();
    if (named.empty() || baseline.commits.empty() ||
        ledger_.graph.Resolve(named).value_or(named) ==
            baseline.commits.back()) {
      return;
    }
    notes_.push_back(absl::StrCat(
        "The base ", model::Quote(named), " has no results on ",
        baseline.environment,
        " yet, so the nearest measured commit stands in. A change between the "
        "two would show here."));
  }

  storage::Transaction& transaction_;
  const storage::Project& project_;
  const storage::Ledger& ledger_;
  const v1::CompareRequest& request_;
  // Where one run is judged: the other shards of its job.
  model::Runs other_shards_;
  std::vector<std::string> notes_;
};

}  // namespace

absl::Status Compare(storage::Database& database,
                     const v1::CompareRequest& request,
                     v1::Comparison* comparison) {
  const auto read = [&](storage::Transaction& transaction,
                        const storage::Project& project) -> absl::Status {
    ASSIGN_OR_RETURN(const storage::Ledger ledger,
                     storage::LoadLedger(transaction, project));
    return ComparisonQuery(transaction, project, ledger, request)
        .Run(comparison);
  };
  return runtime::ReadProject(database, request.project(), read);
}

}  // namespace benchwatch::statistics
