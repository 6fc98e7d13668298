#include "core/query/selection.h"

#include <algorithm>
#include <cstdint>
#include <deque>
#include <iterator>
#include <map>
#include <memory>
#include <set>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/status/status.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "absl/strings/string_view.h"
#include "absl/types/span.h"
#include "core/model/series.h"
#include "core/model/status_macros.h"
#include "core/model/text.h"
#include "core/model/times.h"
#include "core/policy/pattern.h"
#include "core/query/lineage.h"
#include "core/query/matrix_legs.h"

namespace benchwatch::query {
namespace {

absl::Status NoRuns(const v1::SelectRunsRequest& request) {
  std::string message = "there are no runs";
  if (request.pull_request() != 0) {
    absl::StrAppend(&message, " for pull request ", request.pull_request());
  }
  if (!request.commit().empty()) {
    absl::StrAppend(&message, " at ", model::Quote(request.commit()));
  }
  if (!request.branch().empty()) {
    absl::StrAppend(&message, " on the branch ",
                    model::Quote(request.branch()));
  }
  if (!request.environment().empty()) {
    absl::StrAppend(&message, " in the environment ",
                    model::Quote(request.environment()));
  }
  return absl::InvalidArgumentError(
      message +
      "\nCheck --branch, --commit, --pr and --environment. Excluded runs do "
      "not count.");
}

void NoteMissingShards(v1::SelectRunsResponse& chosen) {
  struct Split {
    int count = 0;
    std::set<int> reported;
  };
  std::map<std::vector<std::string>, Split> splits;
  for (const v1::Run& run : chosen.runs()) {
    Split& split = splits[{run.environment(), run.job(), run.commit()}];
    split.count = std::max(split.count, run.shard_count());
    if (run.shard() > 0) split.reported.insert(run.shard());
  }
  for (const auto& [key, split] : splits) {
    if (std::ssize(split.reported) >= split.count) continue;
    chosen.add_notes(absl::StrCat("Only ", split.reported.size(), " of ",
                                  split.count, " shards have reported",
                                  key[0].empty() ? "" : " on ", key[0], "."));
  }
}

// Makes the run's own commit its whole ancestry.
absl::Status DescribeOwnCommit(RunStore& store, int row, v1::Run& run) {
  if (run.commit().empty()) return absl::OkStatus();
  ASSIGN_OR_RETURN(const AncestryWalker walker,
                   AncestryWalker::For(store, row));
  run.clear_ancestry();
  *run.add_ancestry() = walker.Describe(run.commit());
  return absl::OkStatus();
}

auto LoadOneByOne(RunStore& store) {
  return [&store](absl::Span<const int> rows) -> absl::StatusOr<model::Runs> {
    model::Runs runs;
    for (const int row : rows) {
      ASSIGN_OR_RETURN(*runs.Add(), store.LoadRun(row));
    }
    return runs;
  };
}

// Collects runs, and counts those that it passes over.
class RunPicker {
 public:
  RunPicker(RunStore& store, v1::SelectRunsRequest request)
      : store_(store), index_(store.index()), request_(std::move(request)) {}

  absl::Status AddAsRequested() {
    const bool pinned =
        !request_.commit().empty() || request_.pull_request() != 0;
    switch (request_.scope()) {
      case v1::SelectRunsRequest::SCOPE_BRANCHES:
        if (pinned) {
          return absl::InvalidArgumentError(
              "branches are compared at their newest commits, so leave out "
              "--commit and --pr");
        }
        AddBranchTips();
        return absl::OkStatus();
      case v1::SelectRunsRequest::SCOPE_NEAREST_ANCESTOR:
        return AddNearestAncestor();
      default:
        const bool has_history =
            !request_.branch().empty() || !index_.graph().Branches().empty();
        return pinned || !has_history ? AddLastMeasured() : AddTip();
    }
  }

  void AddAll() {
    rows_ = index_.RowsWhere([&](const RunEntry& entry) {
      return !entry.run->has_exclusion() && IsInEnvironment(entry);
    });
  }

  absl::StatusOr<v1::SelectRunsResponse> Finish(RunLoader load) const {
    if (rows_.empty()) return NoRuns(request_);
    v1::SelectRunsResponse chosen;
    ASSIGN_OR_RETURN(*chosen.mutable_runs(), load(rows_));
    for (int i = 0; i < chosen.runs_size(); ++i) {
      v1::Run& run = *chosen.mutable_runs(i);
      RETURN_IF_ERROR(DescribeOwnCommit(store_, rows_[i], run));
      if (request_.scope() != v1::SelectRunsRequest::SCOPE_BRANCHES) continue;
      run.set_branch(index_.BranchOrDefault(run.branch()));
      run.set_default_branch(index_.graph().default_branch());
    }
    if (excluded_ > 0) {
      chosen.add_notes(
          absl::StrCat("Excluded runs are left out: ", excluded_, "."));
    }
    if (dirty_ > 0) {
      chosen.add_notes(absl::StrCat(
          "Runs of a tree with uncommitted changes are left out: ", dirty_,
          ". --dirty adds them."));
    }
    NoteMissingShards(chosen);
    if (stands_in_) {
      chosen.add_notes(absl::StrCat(request_.commit(),
                                    " was not measured, so its nearest "
                                    "measured ancestor stands for it."));
    }
    return chosen;
  }

 private:
  bool IsInEnvironment(const RunEntry& entry) const {
    return request_.environment().empty() ||
           request_.environment() == entry.run->environment();
  }

  std::vector<int> RowsAt(absl::string_view commit) const {
    return index_.RowsWhere([&](const RunEntry& entry) {
      return entry.commit == commit && IsInEnvironment(entry);
    });
  }

  // Those of the branch's newest commit that the chosen environment measured.
  std::vector<int> RowsAtTip(const std::string& branch) const {
    std::vector<int> rows = RowsAt(index_.graph().Tip(branch)->revision());
    if (std::ranges::any_of(
            rows, [&](int row) { return index_.runs()[row].enters_history; })) {
      return rows;
    }
    const auto own = Lineage::Of(index_.Branch(branch))
                         .Measured(index_, request_.environment());
    return own.empty() ? std::vector<int>()
                       : RowsAt(own.front().commits.back());
  }

  absl::Status AddTip() {
    const std::vector<std::string> branches = index_.graph().Branches();
    if (request_.branch().empty()) {
      request_.set_branch(branches.size() == 1
                              ? branches.front()
                              : index_.graph().default_branch());
    }
    RETURN_IF_ERROR(index_.RequireBranch(request_.branch()));
    if (request_.scope() != v1::SelectRunsRequest::SCOPE_ENVIRONMENTS) {
      Add(RowsAtTip(request_.branch()));
      return absl::OkStatus();
    }
    const std::shared_ptr<const BranchHistory> branch =
        index_.Branch(request_.branch());
    for (const model::Timeline& timeline : branch->timelines) {
      std::vector<int> rows = RowsAt(timeline.commits.back());
      std::erase_if(rows, [&](int row) {
        return index_.runs()[row].run->environment() != timeline.environment;
      });
      Add(rows);
    }
    return absl::OkStatus();
  }

  void AddBranchTips() {
    const std::vector<std::string> patterns =
        absl::StrSplit(request_.branch(), ',');
    for (const std::string& name : index_.graph().Branches()) {
      if (!request_.branch().empty() &&
          name != index_.graph().default_branch() &&
          std::ranges::none_of(patterns, [&](const std::string& pattern) {
            return policy::Matches(pattern, name);
          })) {
        continue;
      }
      std::vector<int> rows = RowsAtTip(name);
      std::erase_if(rows, [&](int row) {
        return index_.BranchOrDefault(index_.runs()[row].run->branch()) != name;
      });
      Add(rows);
    }
  }

  // The commit that was measured last of those that the request names.
  absl::Status AddLastMeasured() {
    std::string commit;
    if (!request_.commit().empty()) {
      ASSIGN_OR_RETURN(commit, index_.Resolve(request_.commit()));
    }
    std::vector<int> rows = index_.RowsWhere([&](const RunEntry& entry) {
      return IsInEnvironment(entry) &&
             (commit.empty() || entry.commit == commit) &&
             (request_.pull_request() == 0 ||
              entry.run->pull_request().number() == request_.pull_request());
    });
    if (rows.empty()) return absl::OkStatus();
    const int last = std::ranges::max(rows, {}, [&](int row) {
      const v1::Run& run = *index_.runs()[row].run;
      return std::pair(!run.has_exclusion(),
                       model::FromProto(run.start_time()));
    });
    std::erase_if(rows, [&](int row) {
      return index_.runs()[row].commit != index_.runs()[last].commit;
    });
    Add(rows);
    return absl::OkStatus();
  }

  absl::Status AddNearestAncestor() {
    RETURN_IF_ERROR(AddLastMeasured());
    if (!rows_.empty() || request_.commit().empty()) return absl::OkStatus();
    ASSIGN_OR_RETURN(const std::string commit,
                     index_.Resolve(request_.commit()));
    const auto earlier = AncestryWalker(index_)
                             .Trace(commit, {request_.branch()})
                             .Measured(index_, request_.environment());
    stands_in_ = true;
    excluded_ = 0;
    if (!earlier.empty()) Add(RowsAt(earlier.front().commits.back()));
    return absl::OkStatus();
  }

  // `rows` are of one commit. Runs of pull requests and of dirty trees count
  // where there are no better ones.
  void Add(absl::Span<const int> rows) {
    const auto any = [&](auto holds) {
      return std::ranges::any_of(
          rows, [&](int row) { return holds(*index_.runs()[row].run); });
    };
    const bool has_history = any(model::EntersHistory);
    const bool has_clean = any([](const v1::Run& run) {
      return !run.dirty() && !run.has_exclusion();
    });
    for (const int row : rows) {
      const v1::Run& run = *index_.runs()[row].run;
      if (run.has_exclusion()) {
        ++excluded_;
      } else if (run.dirty() && has_clean && !request_.dirty()) {
        ++dirty_;
      } else if (!run.has_pull_request() || !has_history) {
        rows_.push_back(row);
      }
    }
  }

  RunStore& store_;
  const Index& index_;
  v1::SelectRunsRequest request_;
  std::vector<int> rows_;
  int excluded_ = 0;
  int dirty_ = 0;
  bool stands_in_ = false;
};

}  // namespace

absl::StatusOr<v1::SelectRunsResponse> SelectRuns(
    RunStore& store, const v1::SelectRunsRequest& request) {
  return SelectRuns(store, request, LoadOneByOne(store));
}

absl::StatusOr<v1::SelectRunsResponse> SelectRuns(
    RunStore& store, const v1::SelectRunsRequest& request, RunLoader load) {
  RunPicker picker(store, request);
  RETURN_IF_ERROR(picker.AddAsRequested());
  return picker.Finish(load);
}

absl::StatusOr<v1::SelectRunsResponse> SelectAllRuns(
    RunStore& store, const v1::SelectRunsRequest& request) {
  v1::SelectRunsRequest plain;
  plain.set_environment(request.environment());
  RunPicker picker(store, std::move(plain));
  picker.AddAll();
  return picker.Finish(LoadOneByOne(store));
}

absl::StatusOr<v1::Run> LoadWholeRun(RunStore& store, int row) {
  ASSIGN_OR_RETURN(v1::Run run, store.LoadRun(row));
  ASSIGN_OR_RETURN(*run.mutable_profiles(), store.LoadProfiles(row));
  RETURN_IF_ERROR(DescribeOwnCommit(store, row, run));
  return run;
}

void SeparateLegs(model::Runs& runs) {
  if (std::ranges::all_of(runs, [&](const v1::Run& run) {
        return run.job() == runs[0].job();
      })) {
    return;
  }
  // Series are numbered across environments and commits, which never overlap.
  absl::flat_hash_map<std::tuple<std::string, std::string, std::string>,
                      int64_t>
      numbers;
  std::vector<std::vector<int64_t>> ids(runs.size());
  std::deque<IdSet> sets;
  std::vector<RunEntry> entries;
  model::Timeline all{.commits = {""}};
  for (int row = 0; row < runs.size(); ++row) {
    for (const v1::Measurement& one : runs[row].measurements()) {
      ids[row].push_back(
          numbers
              .try_emplace({runs[row].environment(), runs[row].commit(),
                            model::SeriesKey(one)},
                           numbers.size())
              .first->second);
    }
    entries.push_back(
        {.run = &runs[row], .series = &sets.emplace_back(IdSet::Of(ids[row]))});
    all.runs.push_back({0, &runs[row], row});
  }
  const Legs legs = FindLegs(entries, all);
  for (int row = 0; row < runs.size(); ++row) {
    const auto leg = legs.find(runs[row].job());
    for (int i = 0; leg != legs.end() && i < runs[row].measurements_size();
         ++i) {
      if (!leg->second.series.contains(ids[row][i])) continue;
      (*runs[row]
            .mutable_measurements(i)
            ->mutable_parameters())[kLegParameter] = leg->second.name;
    }
  }
}

}  // namespace benchwatch::query
