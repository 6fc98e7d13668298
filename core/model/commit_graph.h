// Commit order, derived from parent edges and times whenever it is needed.
#ifndef CORE_MODEL_COMMIT_GRAPH_H_
#define CORE_MODEL_COMMIT_GRAPH_H_

#include <cstddef>
#include <deque>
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
#include "core/model/name_index.h"

namespace benchwatch::model {

// A first-parent chain of commits, measured or not, oldest first.
class Line {
 public:
  Line() = default;
  Line(std::vector<v1::Commit> commits, bool approximate);

  const std::vector<v1::Commit>& commits() const { return commits_; }
  // True if times had to bridge gaps in the known ancestry.
  bool approximate() const { return approximate_; }
  // The index of `revision` in commits().
  std::optional<int> Find(absl::string_view revision) const;

 private:
  std::vector<v1::Commit> commits_;
  bool approximate_ = false;
  NameIndex positions_;
};

// False for the runs of pull requests and of dirty trees, and excluded ones.
bool EntersHistory(const v1::Run& run);

// No answer depends on the order in which commits and runs were added.
class CommitGraph {
 public:
  // Runs and queries with an empty branch mean `default_branch`.
  explicit CommitGraph(std::string default_branch);

  void Reserve(size_t commits) { by_revision_.Reserve(commits); }
  void AddCommit(const v1::Commit& commit);
  // Adds its ancestry, and its commit as one that its branch has had.
  void AddRun(const v1::Run& run) { AddRun(run, run.commit()); }
  // The same for a run whose commit is kept apart from it.
  void AddRun(const v1::Run& run, const std::string& revision);

  // The branch's history: its newest commit and that one's ancestors. Commits
  // that a force push left behind are not on it. Empty for an unknown branch.
  Line BranchLine(absl::string_view branch) const;
  // The same without copying the commits.
  Line TakeBranchLine(absl::string_view branch) &&;

  // `revision` and its ancestors, going on along `branch` at a gap, or along
  // the default branch if they reach that first.
  Line LineTo(absl::string_view revision, absl::string_view branch) const;

  // The commit that `name` means: a revision, a branch's tip, a tag, or a
  // unique prefix of at least four characters. Else NotFound or
  // InvalidArgument.
  absl::StatusOr<std::string> Resolve(absl::string_view name) const;

  // What orders a commit at a gap: its time, else that of its first run, else
  // the infinite past.
  absl::Time SortTime(absl::string_view revision) const;

 private:
  struct Node {
    v1::Commit commit;
    absl::InlinedVector<int, 2> parents;
    absl::Time first_measured = absl::InfiniteFuture();

    absl::Time SortTime() const;
  };

  // A line as nodes.
  struct Path {
    std::vector<int> nodes;
    bool approximate = false;
  };

  std::optional<int> FindNode(absl::string_view revision) const;
  int Intern(const std::string& revision);
  std::vector<int> Depths() const;
  int FirstParent(int node, absl::Span<const int> depths) const;
  std::vector<int> Heads(absl::string_view branch,
                         absl::Span<const int> depths) const;
  Path OwnPath(absl::string_view branch) const;
  Path BranchPath(absl::string_view branch) const;

  std::string default_branch_;
  // Growing moves none of them.
  std::deque<Node> nodes_;
  NameIndex by_revision_;
  absl::flat_hash_map<std::string, std::vector<int>> by_branch_;
};

}  // namespace benchwatch::model

#endif  // CORE_MODEL_COMMIT_GRAPH_H_
