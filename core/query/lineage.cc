#include "core/query/lineage.h"

#include <algorithm>
#include <map>
#include <utility>

#include "absl/container/flat_hash_set.h"
#include "absl/time/time.h"
#include "core/model/ancestry.h"
#include "core/model/status_macros.h"
#include "core/model/times.h"

namespace benchwatch::query {

Lineage Lineage::Of(std::shared_ptr<const BranchHistory> history) {
  const int count = static_cast<int>(history->first_parents.commits().size());
  return {std::move(history), count};
}

const v1::Commit& Lineage::at(int position) const {
  return position < count ? branch->first_parents.commits()[position]
                          : above[position - count];
}

std::optional<int> Lineage::Find(absl::string_view revision) const {
  const std::optional<int> position = branch->first_parents.Find(revision);
  if (position && *position < count) return position;
  for (int i = count; i < size(); ++i) {
    if (at(i).revision() == revision) return i;
  }
  return std::nullopt;
}

void Lineage::EndBefore(absl::string_view revision) {
  if (size() == 0 || at(size() - 1).revision() != revision) return;
  if (above.empty()) {
    --count;
  } else {
    above.pop_back();
  }
}

model::FirstParentHistory Lineage::ToFirstParentHistory() const {
  std::vector<v1::Commit> commits;
  commits.reserve(size());
  for (int i = 0; i < size(); ++i) commits.push_back(at(i));
  return {std::move(commits), has_gap || branch->first_parents.approximate()};
}

std::vector<model::Timeline> Lineage::Measured(
    const Index& index, const std::optional<std::string>& environment) const {
  std::map<std::string, model::Timeline> found;
  const auto add = [&](const model::Timeline& whole, int end) {
    if (end == 0 || (environment && *environment != whole.environment)) return;
    model::Timeline& into = found[whole.environment];
    into.environment = whole.environment;
    model::Append(model::Slice(whole, 0, end), into);
  };
  for (const model::Timeline& whole : branch->timelines) {
    const auto end = std::ranges::partition_point(
        whole.commits, [&](const std::string& commit) {
          return *branch->first_parents.Find(commit) < count;
        });
    add(whole, static_cast<int>(end - whole.commits.begin()));
  }
  for (const model::Timeline& whole : index.MakeTimelines({above, false})) {
    add(whole, static_cast<int>(whole.commits.size()));
  }
  std::vector<model::Timeline> timelines;
  timelines.reserve(found.size());
  for (auto& [name, timeline] : found) timelines.push_back(std::move(timeline));
  return timelines;
}

AncestryWalker::AncestryWalker(const Index& index, std::vector<v1::Commit> own)
    : index_(index) {
  for (v1::Commit& commit : own) {
    if (commit.parents_inferred()) commit.clear_parents();
    model::MergeCommit(commit, &own_[commit.revision()]);
  }
}

absl::StatusOr<AncestryWalker> AncestryWalker::For(RunStore& store, int row) {
  if (store.index().runs()[row].enters_history)
    return AncestryWalker(store.index());
  ASSIGN_OR_RETURN(std::vector<v1::Commit> own, store.LoadAncestry(row));
  return AncestryWalker(store.index(), std::move(own));
}

// A pull request may come from anyone's fork, so it only fills in blanks.
v1::Commit AncestryWalker::Describe(const std::string& revision) const {
  const v1::Commit* known = index_.graph().Find(revision);
  const auto own = own_.find(revision);
  v1::Commit commit;
  if (own != own_.end() && (known == nullptr || known->parents().empty())) {
    commit = own->second;
    commit.clear_tags();
  }
  if (known != nullptr) model::MergeCommit(*known, &commit);
  commit.set_revision(revision);
  return commit;
}

Lineage AncestryWalker::Trace(const std::string& revision,
                              std::vector<std::string> branches) const {
  branches.emplace_back();
  std::vector<std::shared_ptr<const BranchHistory>> histories;
  for (const std::string& name : branches) {
    if (index_.graph().HasBranch(name))
      histories.push_back(index_.Branch(name));
  }
  if (histories.empty()) histories.push_back(index_.Branch(""));

  std::vector<v1::Commit> above;
  absl::Time oldest = absl::InfiniteFuture();
  absl::flat_hash_set<std::string> walked;
  for (std::string next = revision;
       !next.empty() && walked.insert(next).second;) {
    for (const auto& history : histories) {
      if (const std::optional<int> joint = history->first_parents.Find(next)) {
        std::ranges::reverse(above);
        return {history, *joint + 1, std::move(above)};
      }
    }
    const v1::Commit& commit = above.emplace_back(Describe(next));
    if (commit.has_time())
      oldest = std::min(oldest, model::FromProto(commit.time()));
    next = commit.parents().empty() ? "" : commit.parents(0);
  }
  Lineage lineage = Lineage::Of(histories.front());
  while (lineage.count > 0 &&
         index_.graph().SortTime(lineage.at(lineage.count - 1).revision()) >
             oldest) {
    --lineage.count;
  }
  lineage.above.assign(above.rbegin(), above.rend());
  lineage.has_gap = lineage.count > 0;
  return lineage;
}

Lineage AncestryWalker::MergeBase(Lineage lineage) const {
  std::vector<v1::Commit> pending = std::exchange(lineage.above, {});
  absl::flat_hash_set<std::string> walked;
  while (!pending.empty()) {
    const v1::Commit commit = std::move(pending.back());
    pending.pop_back();
    for (const std::string& parent : commit.parents()) {
      if (const std::optional<int> at =
              lineage.branch->first_parents.Find(parent)) {
        const bool guessed = std::exchange(lineage.has_gap, false);
        lineage.count = std::max(guessed ? 0 : lineage.count, *at + 1);
      } else if (walked.insert(parent).second) {
        pending.push_back(Describe(parent));
      }
    }
  }
  return lineage;
}

absl::StatusOr<int> FindSharedPosition(const Index& index,
                                       const std::string& branch,
                                       const std::string& name) {
  ASSIGN_OR_RETURN(const std::string revision, index.Resolve(name));
  const AncestryWalker walker(index);
  const Lineage lineage = walker.MergeBase(walker.Trace(revision, {branch}));
  const auto history = index.Branch(branch);
  for (int at = lineage.size() - 1; at >= 0; --at) {
    if (const auto found =
            history->first_parents.Find(lineage.at(at).revision()))
      return *found;
  }
  return -1;
}

}  // namespace benchwatch::query
