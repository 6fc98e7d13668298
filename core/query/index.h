// What a project looks like: its runs, series, commits and branches. It is a
// function of the policy and of the runs that are not excluded.
#ifndef CORE_QUERY_INDEX_H_
#define CORE_QUERY_INDEX_H_

#include <map>
#include <memory>
#include <string>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "absl/synchronization/mutex.h"
#include "absl/types/span.h"
#include "benchwatch/v1/policy.pb.h"
#include "core/model/commit_graph.h"
#include "core/model/history.h"
#include "core/query/run_entry.h"

namespace benchwatch::query {

// A branch's commits, and what was measured along them.
struct BranchHistory {
  std::string name;
  model::FirstParentHistory first_parents;
  // One for each environment, by name.
  std::vector<model::Timeline> timelines;
};

class SeriesListing;

// Immutable and thread-safe. It points into its store.
class Index {
 public:
  // `graph` holds what the runs that enter history say of commits, and is not
  // finished yet.
  Index(std::vector<RunEntry> runs, Catalog catalog, model::CommitGraph graph,
        v1::Policy policy);
  // `earlier` with more runs, of which none enters history. That costs little.
  Index(std::vector<RunEntry> runs, Catalog catalog, const Index& earlier);

  // The first stored first. A run's place here is its row.
  const std::vector<RunEntry>& runs() const { return runs_; }
  const Catalog& catalog() const { return catalog_; }
  const model::CommitGraph& graph() const { return derived_->graph; }
  const v1::Policy& policy() const { return derived_->policy; }

  // The rows of the runs for which `wanted` holds.
  std::vector<int> RowsWhere(
      absl::FunctionRef<bool(const RunEntry&)> wanted) const;
  // NotFound if there is no such run.
  absl::StatusOr<int> RowOf(int64_t run_id) const;

  // In all that follows, an empty `branch` means the default one.
  std::string BranchOrDefault(absl::string_view branch) const;
  bool Tracks(absl::string_view branch) const;
  // Those that get findings, the default one first.
  std::vector<std::string> TrackedBranches() const;
  // NotFound, naming the branches that do have runs, unless `branch` has one.
  absl::Status RequireBranch(absl::string_view branch) const;
  std::shared_ptr<const BranchHistory> Branch(absl::string_view branch) const;
  // It is valid for as long as this is.
  std::shared_ptr<const SeriesListing> Listing(absl::string_view branch) const;

  // As CommitGraph::Resolve, with the commits of pull requests too.
  absl::StatusOr<std::string> Resolve(absl::string_view name) const;

  // The runs that enter history along `first_parents`, with their nights apart.
  std::vector<model::Timeline> MakeTimelines(
      const model::FirstParentHistory& first_parents) const;
  // Rows of one environment as repeats of the newest one's commit.
  model::Timeline MakeRepeats(absl::Span<const int> rows) const;

  // Every stored series, under the name that it was reported with.
  std::vector<v1::Series> ReportedSeries() const;

 private:
  // All that only a run which enters history can change.
  struct Derived {
    model::CommitGraph graph;
    v1::Policy policy;
    absl::Mutex mutex;
    std::map<std::string, std::shared_ptr<const BranchHistory>> tracked
        ABSL_GUARDED_BY(mutex);
  };

  std::vector<RunEntry> runs_;
  Catalog catalog_;
  std::shared_ptr<Derived> derived_;
  // The last one that was asked for, as the pages of a list ask again and
  // again.
  mutable absl::Mutex listing_mutex_;
  mutable std::string listed_branch_ ABSL_GUARDED_BY(listing_mutex_);
  mutable std::shared_ptr<const SeriesListing> listing_
      ABSL_GUARDED_BY(listing_mutex_);
};

absl::Status NoSuchRun(int64_t run_id);

}  // namespace benchwatch::query

#endif  // CORE_QUERY_INDEX_H_
