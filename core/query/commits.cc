#include "core/query/commits.h"

#include <algorithm>
#include <optional>
#include <string>

#include "absl/container/flat_hash_map.h"
#include "absl/strings/string_view.h"
#include "core/model/ancestry.h"
#include "core/model/status_macros.h"
#include "core/query/lineage.h"

namespace benchwatch::query {
namespace {

class CommitDescriber {
 public:
  explicit CommitDescriber(RunStore& store)
      : store_(store), index_(store.index()) {}

  absl::StatusOr<v1::Commit> Describe(const std::string& name) {
    const std::string revision = Resolve(name);
    if (revision.empty()) return v1::Commit();
    ASSIGN_OR_RETURN(const AncestryWalker walker, WalkerFrom(revision));
    return walker.Describe(revision);
  }

  absl::StatusOr<v1::CommitRange> Describe(const v1::CommitRange& wanted,
                                           const std::string& branch,
                                           int limit) {
    v1::CommitRange range;
    range.set_base(Resolve(wanted.base()));
    range.set_head(Resolve(wanted.head()));
    if (range.head().empty()) return range;
    ASSIGN_OR_RETURN(const AncestryWalker walker, WalkerFrom(range.head()));
    const Lineage lineage = walker.Trace(range.head(), {branch});
    const std::optional<int> base = lineage.Find(range.base());
    if (!base) return range;
    range.set_commit_count(lineage.size() - 1 - *base);
    for (int i = lineage.size() - 1; i > *base; --i) {
      const v1::Commit& commit = lineage.at(i);
      if (range.commits_size() < limit) *range.add_commits() = commit;
      if (!model::HasRealParents(commit) ||
          commit.parents(0) != lineage.at(i - 1).revision()) {
        range.set_incomplete(true);
      }
    }
    return range;
  }

 private:
  // Empty if no one commit has that name.
  std::string Resolve(const std::string& name) {
    if (name.empty() || index_.graph().Find(name) != nullptr ||
        OutsideRows().contains(name)) {
      return name;
    }
    return index_.Resolve(name).value_or("");
  }

  // Only a pull request's own runs know its commits.
  absl::StatusOr<AncestryWalker> WalkerFrom(const std::string& revision) {
    const v1::Commit* known = index_.graph().Find(revision);
    if (known != nullptr && !known->parents().empty())
      return AncestryWalker(index_);
    const auto row = OutsideRows().find(revision);
    if (row == OutsideRows().end()) return AncestryWalker(index_);
    return AncestryWalker::For(store_, row->second);
  }

  // The newest run of each commit, of those that enter no history.
  const absl::flat_hash_map<absl::string_view, int>& OutsideRows() {
    if (outside_rows_) return *outside_rows_;
    outside_rows_.emplace();
    for (int row = 0; row < std::ssize(index_.runs()); ++row) {
      const RunEntry& entry = index_.runs()[row];
      if (entry.enters_history) continue;
      (*outside_rows_)[entry.commit] = row;
      (*outside_rows_)[entry.head_commit()] = row;
    }
    return *outside_rows_;
  }

  RunStore& store_;
  const Index& index_;
  std::optional<absl::flat_hash_map<absl::string_view, int>> outside_rows_;
};

}  // namespace

absl::StatusOr<v1::DescribeCommitsResponse> DescribeCommits(
    RunStore& store, const v1::DescribeCommitsRequest& request) {
  const int limit =
      request.range_limit() > 0 ? std::min(request.range_limit(), 1000) : 20;
  CommitDescriber describer(store);
  v1::DescribeCommitsResponse response;
  for (const std::string& name : request.revisions()) {
    ASSIGN_OR_RETURN(*response.add_commits(), describer.Describe(name));
  }
  for (const v1::CommitRange& range : request.ranges()) {
    ASSIGN_OR_RETURN(*response.add_ranges(),
                     describer.Describe(range, request.branch(), limit));
  }
  return response;
}

}  // namespace benchwatch::query
