// A commit with its ancestors, without a copy of the branch that most are on.
#ifndef CORE_QUERY_LINEAGE_H_
#define CORE_QUERY_LINEAGE_H_

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "core/query/run_store.h"

namespace benchwatch::query {

// The first `count` commits of a branch, and then `above`.
struct Lineage {
  // All of `history`.
  static Lineage Of(std::shared_ptr<const BranchHistory> history);

  int size() const { return count + static_cast<int>(above.size()); }
  // Oldest first.
  const v1::Commit& at(int position) const;
  std::optional<int> Find(absl::string_view revision) const;
  // Leaves only the ancestors of `revision`, if it ends there.
  void EndBefore(absl::string_view revision);

  model::FirstParentHistory ToFirstParentHistory() const;
  // What each environment measured along it, or only `environment` if that is
  // given.
  std::vector<model::Timeline> Measured(
      const Index& index, const std::optional<std::string>& environment) const;

  std::shared_ptr<const BranchHistory> branch;
  int count = 0;
  std::vector<v1::Commit> above;
  // True if no known parent leads from `above` to the branch, so that times
  // had to choose `count`.
  bool has_gap = false;
};

// Follows parents through a project's commits, and through those that only one
// run knows, such as a pull request's.
class AncestryWalker {
 public:
  // `index` must outlive it.
  explicit AncestryWalker(const Index& index, std::vector<v1::Commit> own = {});
  // One that knows the ancestry of the run in `row`.
  static absl::StatusOr<AncestryWalker> For(RunStore& store, int row);

  // `revision` and its first parents, up to the nearest of `branches` or the
  // default branch. At a gap it goes on along the first of them that has runs.
  Lineage Trace(const std::string& revision,
                std::vector<std::string> branches) const;

  // The newest commit of the lineage's branch that its end has, also by a
  // merge.
  Lineage MergeBase(Lineage lineage) const;

  // All that is known of the commit.
  v1::Commit Describe(const std::string& revision) const;

 private:
  const Index& index_;
  absl::flat_hash_map<std::string, v1::Commit> own_;
};

// The position, among the branch's first parents, of the newest commit that the
// revision `name` also has. -1 if they share none.
absl::StatusOr<int> FindSharedPosition(const Index& index,
                                       const std::string& branch,
                                       const std::string& name);

}  // namespace benchwatch::query

#endif  // CORE_QUERY_LINEAGE_H_
