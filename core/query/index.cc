#include "core/query/index.h"

#include <algorithm>
#include <iterator>
#include <optional>
#include <utility>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "core/model/reason.h"
#include "core/model/series.h"
#include "core/model/text.h"
#include "core/policy/rules.h"
#include "core/query/nights.h"
#include "core/query/series_listing.h"

namespace benchwatch::query {

Index::Index(std::vector<RunEntry> runs, Catalog catalog,
             model::CommitGraph graph, v1::Policy policy)
    : runs_(std::move(runs)),
      catalog_(std::move(catalog)),
      derived_(std::make_shared<Derived>()) {
  for (const RunEntry& entry : runs_) {
    if (entry.enters_history) graph.AddRun(*entry.run, entry.commit);
  }
  graph.Finish();
  derived_->graph = std::move(graph);
  derived_->policy = std::move(policy);
}

Index::Index(std::vector<RunEntry> runs, Catalog catalog, const Index& earlier)
    : runs_(std::move(runs)),
      catalog_(std::move(catalog)),
      derived_(earlier.derived_) {}

std::vector<int> Index::RowsWhere(
    absl::FunctionRef<bool(const RunEntry&)> wanted) const {
  std::vector<int> rows;
  for (int row = 0; row < std::ssize(runs_); ++row) {
    if (wanted(runs_[row])) rows.push_back(row);
  }
  return rows;
}

absl::StatusOr<int> Index::RowOf(int64_t run_id) const {
  for (int row = static_cast<int>(runs_.size()) - 1; row >= 0; --row) {
    if (runs_[row].run->id() == run_id) return row;
  }
  return NoSuchRun(run_id);
}

std::string Index::BranchOrDefault(absl::string_view branch) const {
  return branch.empty() ? graph().default_branch() : std::string(branch);
}

bool Index::Tracks(absl::string_view branch) const {
  return BranchOrDefault(branch) == graph().default_branch() ||
         policy::TracksBranch(policy(), branch);
}

std::vector<std::string> Index::TrackedBranches() const {
  std::vector<std::string> tracked = {graph().default_branch()};
  if (policy().tracked_branches().empty()) return tracked;
  for (std::string& name : graph().Branches()) {
    if (name != tracked.front() && Tracks(name)) {
      tracked.push_back(std::move(name));
    }
  }
  return tracked;
}

absl::Status Index::RequireBranch(absl::string_view branch) const {
  constexpr size_t kMostNamed = 20;
  if (graph().HasBranch(branch)) return absl::OkStatus();
  if (runs_.empty()) {
    return model::WithReason(
        absl::NotFoundError("the project has no runs; `benchwatch submit` or "
                            "`benchwatch import` adds some"),
        "BRANCH_NOT_FOUND");
  }
  std::vector<std::string> others = graph().Branches();
  std::ranges::stable_partition(
      others, [this](const auto& name) { return Tracks(name); });
  others.resize(std::min(others.size(), kMostNamed));
  for (std::string& name : others) name = model::Quote(name);
  return model::WithReason(
      absl::NotFoundError(absl::StrCat(
          "the branch ", model::Quote(BranchOrDefault(branch)),
          " has no runs; ",
          others.empty() ? "so far there are only runs of pull requests or of "
                           "dirty trees, or excluded ones"
                         : "there are runs on " + absl::StrJoin(others, ", "))),
      "BRANCH_NOT_FOUND");
}

std::shared_ptr<const BranchHistory> Index::Branch(
    absl::string_view branch) const {
  const std::string name = BranchOrDefault(branch);
  const auto derive = [&] {
    BranchHistory history{name, graph().FirstParentsOf(name)};
    history.timelines = MakeTimelines(history.first_parents);
    return std::make_shared<const BranchHistory>(std::move(history));
  };
  if (!Tracks(name) || !graph().HasBranch(name)) return derive();
  const absl::MutexLock lock(&derived_->mutex);
  std::shared_ptr<const BranchHistory>& kept = derived_->tracked[name];
  if (kept == nullptr) kept = derive();
  return kept;
}

std::shared_ptr<const SeriesListing> Index::Listing(
    absl::string_view branch) const {
  const absl::MutexLock lock(&listing_mutex_);
  if (const std::string name = BranchOrDefault(branch);
      name != listed_branch_) {
    listing_ =
        std::make_shared<const SeriesListing>(*this, Branch(name)->timelines);
    listed_branch_ = name;
  }
  return listing_;
}

absl::StatusOr<std::string> Index::Resolve(absl::string_view name) const {
  if (graph().Find(name) != nullptr) return std::string(name);
  std::vector<absl::string_view> more;
  for (const RunEntry& entry : runs_) {
    if (entry.enters_history) continue;
    for (const absl::string_view revision :
         {entry.commit, entry.head_commit()}) {
      if (absl::StartsWith(revision, name)) more.push_back(revision);
    }
  }
  return graph().Resolve(name, more);
}

std::vector<model::Timeline> Index::MakeTimelines(
    const model::FirstParentHistory& first_parents) const {
  std::vector<model::Timeline> timelines;
  if (first_parents.commits().empty()) return timelines;
  std::map<absl::string_view, std::vector<model::TimelineRun>> by_environment;
  std::optional<int> position;
  for (int row = 0; row < std::ssize(runs_); ++row) {
    const RunEntry& entry = runs_[row];
    if (!entry.enters_history) continue;
    // Runs mostly come in commit order, which saves looking them up.
    const int next = position.value_or(-1) + 1;
    const bool follows =
        next < std::ssize(first_parents.commits()) &&
        first_parents.commits()[next].revision() == entry.commit;
    position = follows ? next : first_parents.Find(entry.commit);
    if (!position) continue;
    by_environment[entry.run->environment()].push_back(
        {*position, entry.run, row});
  }
  for (auto& [environment, own] : by_environment) {
    model::SortTimelineRuns(own);
    std::vector<std::string> commits;
    commits.reserve(std::min(own.size(), first_parents.commits().size()));
    for (int previous = -1; model::TimelineRun & run : own) {
      if (std::exchange(previous, run.commit) != run.commit) {
        commits.emplace_back(runs_[run.row].commit);
      }
      run.commit = static_cast<int>(commits.size()) - 1;
    }
    timelines.push_back(
        {std::string(environment), std::move(commits), std::move(own)});
    SplitNights(timelines.back());
  }
  return timelines;
}

model::Timeline Index::MakeRepeats(absl::Span<const int> rows) const {
  model::Timeline timeline;
  if (rows.empty()) return timeline;
  for (const int row : rows) timeline.runs.push_back({0, runs_[row].run, row});
  model::SortTimelineRuns(timeline.runs);
  const RunEntry& newest = runs_[timeline.runs.back().row];
  timeline.environment = newest.run->environment();
  timeline.commits.emplace_back(newest.commit);
  return timeline;
}

std::vector<v1::Series> Index::ReportedSeries() const {
  std::vector<v1::Series> all;
  for (const StoredSeries* stored : catalog_) {
    if (stored == nullptr) continue;
    model::ParseSeriesKey(stored->key, &all.emplace_back());
    all.back().set_environment(stored->environment);
  }
  return all;
}

absl::Status NoSuchRun(int64_t run_id) {
  return model::WithReason(
      absl::NotFoundError(
          absl::StrCat("the project has no run ", run_id,
                       "\n`benchwatch runs` lists the runs and their ids.")),
      "RUN_NOT_FOUND");
}

}  // namespace benchwatch::query
