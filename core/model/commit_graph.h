// Commit order, derived from parent edges and times whenever it is needed.
#ifndef CORE_MODEL_COMMIT_GRAPH_H_
#define CORE_MODEL_COMMIT_GRAPH_H_

#include <cstddef>
#include <deque>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/container/inlined_vector.h"
#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "absl/time/time.h"
#include "absl/types/span.h"
#include "benchwatch/v1/run.pb.h"
#include "core/model/first_parent_history.h"
#include "core/model/name_index.h"

namespace benchwatch::model {

// False for the runs of pull requests and of dirty trees, and excluded ones.
bool EntersHistory(const v1::Run& run);

// Add commits and runs, call Finish, and then ask. No answer depends on the
// order in which they were added.
class CommitGraph {
 public:
  CommitGraph() = default;
  // A copy would share the commits that it edits.
  CommitGraph(CommitGraph&&) = default;
  CommitGraph& operator=(CommitGraph&&) = default;

  void Reserve(size_t commits);
  // Adds what a run says of a commit. See Run.restricted.
  void AddCommit(const v1::Commit& claim, bool restricted = false);
  // The same, but it copies only claims that it has to merge, which are few. So
  // `claim` must outlive the graph, and the histories that come from it.
  void BorrowCommit(const v1::Commit* claim, bool restricted);
  // Records that `run`, which enters history and must outlive Finish, measured
  // `revision` on its branch. It does not add the run's ancestry.
  void AddRun(const v1::Run& run, absl::string_view revision);
  // Resolves what the runs disagree about: parents, times and the default
  // branch.
  void Finish();

  const std::string& default_branch() const { return default_branch_; }
  // Those that have runs, by name.
  std::vector<std::string> Branches() const;

  // Null if nothing has named it.
  const v1::Commit* Find(absl::string_view revision) const;

  // In the next three, an empty `branch` means the default one.
  bool HasBranch(absl::string_view branch) const;
  // The branch's newest measured commit. Null for an unknown branch.
  const v1::Commit* Tip(absl::string_view branch) const;
  // The tip and its ancestors, without the commits that a force push left
  // behind. Empty for an unknown branch.
  FirstParentHistory FirstParentsOf(absl::string_view branch) const;

  // The commit that `name` means: a revision, a branch's tip, a tag, or a
  // unique prefix of at least four characters. A revision or a prefix may also
  // be of one of `more`. Else NotFound or InvalidArgument.
  absl::StatusOr<std::string> Resolve(
      absl::string_view name,
      absl::Span<const absl::string_view> more = {}) const;

  // The time that orders a commit where its ancestry has a gap: its time, else
  // that of its first run, else the infinite past.
  absl::Time SortTime(absl::string_view revision) const;

 private:
  struct Node {
    // A borrowed claim, or `own`.
    const v1::Commit* commit = nullptr;
    v1::Commit* own = nullptr;
    absl::InlinedVector<int, 2> parents;
    // How far the claim that gave it its real parents is trusted.
    int trust = 0;
    absl::Time first_measured = absl::InfiniteFuture();
    absl::Time sort_time = absl::InfinitePast();
  };

  // One of several different claims about a commit's real parents.
  struct ParentClaim {
    std::vector<std::string> parents;
    int trust = 0;
  };

  struct Measured {
    const v1::Run* run;
    int node;
  };

  // A FirstParentHistory as nodes.
  struct Path {
    std::vector<int> nodes;
    bool approximate = false;
  };

  std::optional<int> FindNode(absl::string_view revision) const;
  int Place(absl::string_view revision);
  int Intern(absl::string_view revision, int likely = -1);
  v1::Commit& Edit(int node);
  void LinkParents(int node);
  int FirstParent(int node) const;
  void ResolveParentConflict(int node, std::vector<ParentClaim> candidates);
  void SetDepths();
  void SetSortTimes();
  void AssignRunsToBranches();
  bool Descends(int node, int ancestor) const;
  std::vector<int> Heads(absl::string_view branch) const;
  Path OwnPath(absl::string_view branch) const;
  Path BranchPath(absl::string_view branch) const;

  std::vector<Node> nodes_;
  // Growing moves none of them. The histories keep them alive.
  std::shared_ptr<std::deque<v1::Commit>> own_commits_ =
      std::make_shared<std::deque<v1::Commit>>();
  NameIndex by_revision_;
  // These two are emptied by Finish. The first is by revision.
  std::map<std::string, std::vector<ParentClaim>> parent_conflicts_;
  std::vector<Measured> measured_;
  // The longest chain of parents below each node; 0 on and above a cycle.
  std::vector<int> depths_;
  std::string default_branch_;
  absl::flat_hash_map<std::string, std::vector<int>> by_branch_;
};

}  // namespace benchwatch::model

#endif  // CORE_MODEL_COMMIT_GRAPH_H_
