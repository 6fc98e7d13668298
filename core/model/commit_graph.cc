#include "core/model/commit_graph.h"

#include <algorithm>
#include <set>
#include <tuple>
#include <utility>

#include "absl/algorithm/container.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "core/model/ancestry.h"
#include "core/model/default_branch.h"
#include "core/model/text.h"
#include "core/model/times.h"

namespace benchwatch::model {
namespace {

constexpr int kNoNode = -1;

// How far a claim about a commit's real parents is trusted. What git says comes
// with a time, and a bare `--parent` does not.
int TrustIn(const v1::Commit& claim, bool restricted) {
  return (restricted ? 0 : 2) + (claim.has_time() ? 1 : 0);
}

}  // namespace

bool EntersHistory(const v1::Run& run) {
  return !run.has_pull_request() && !run.dirty() && !run.has_exclusion();
}

std::optional<int> CommitGraph::FindNode(absl::string_view revision) const {
  return by_revision_.Find(revision, [this](int node) -> absl::string_view {
    return nodes_[node].commit->revision();
  });
}

const v1::Commit* CommitGraph::Find(absl::string_view revision) const {
  const std::optional<int> node = FindNode(revision);
  return node ? nodes_[*node].commit : nullptr;
}

absl::Time CommitGraph::SortTime(absl::string_view revision) const {
  const std::optional<int> node = FindNode(revision);
  return node ? nodes_[*node].sort_time : absl::InfinitePast();
}

void CommitGraph::Reserve(size_t commits) {
  nodes_.reserve(commits + 1);
  by_revision_.Reserve(commits);
}

// The node of `revision`. The caller must give a new one its commit.
int CommitGraph::Place(absl::string_view revision) {
  const int next = static_cast<int>(nodes_.size());
  const int node = by_revision_.Insert(
      revision, next, [this](int known) -> absl::string_view {
        return nodes_[known].commit->revision();
      });
  if (node == next) nodes_.emplace_back();
  return node;
}

// Commits mostly come in order, so trying the node `likely` saves a look-up.
int CommitGraph::Intern(absl::string_view revision, int likely) {
  if (likely >= 0 && likely < std::ssize(nodes_) &&
      nodes_[likely].commit->revision() == revision)
    return likely;
  const int node = Place(revision);
  if (nodes_[node].commit == nullptr) {
    Edit(node).set_revision(revision.data(), revision.size());
  }
  return node;
}

v1::Commit& CommitGraph::Edit(int node) {
  Node& edited = nodes_[node];
  if (edited.own == nullptr) {
    edited.own = &own_commits_->emplace_back();
    if (edited.commit != nullptr) *edited.own = *edited.commit;
    edited.commit = edited.own;
  }
  return *edited.own;
}

void CommitGraph::LinkParents(int node) {
  nodes_[node].parents.clear();
  for (const std::string& name : nodes_[node].commit->parents()) {
    const int parent = Intern(name, node - 1);
    nodes_[node].parents.push_back(parent);
  }
}

int CommitGraph::FirstParent(int node) const {
  return nodes_[node].parents.empty() ? kNoNode : nodes_[node].parents.front();
}

void CommitGraph::AddCommit(const v1::Commit& claim, bool restricted) {
  const int index = Intern(claim.revision());
  Node& node = nodes_[index];
  if (HasRealParents(claim)) {
    const int trust = TrustIn(claim, restricted);
    const auto& known = node.commit->parents();
    if (parent_conflicts_.contains(claim.revision()) ||
        (HasRealParents(*node.commit) &&
         !std::ranges::equal(known, claim.parents()))) {
      std::vector<ParentClaim>& candidates =
          parent_conflicts_[claim.revision()];
      if (candidates.empty()) {
        candidates.push_back({{known.begin(), known.end()}, node.trust});
      }
      candidates.push_back(
          {{claim.parents().begin(), claim.parents().end()}, trust});
    }
    node.trust = std::max(node.trust, trust);
  }
  if (MergeCommit(claim, &Edit(index))) LinkParents(index);
}

void CommitGraph::BorrowCommit(const v1::Commit* claim, bool restricted) {
  // Merging would put these in order.
  if (claim->tags_size() > 1 ||
      (claim->parents_inferred() && claim->parents_size() != 1))
    return AddCommit(*claim, restricted);
  const int index = Place(claim->revision());
  Node& node = nodes_[index];
  if (node.commit != nullptr) return AddCommit(*claim, restricted);
  node.commit = claim;
  if (HasRealParents(*claim)) node.trust = TrustIn(*claim, restricted);
  LinkParents(index);
}

void CommitGraph::AddRun(const v1::Run& run, absl::string_view revision) {
  const int node =
      Intern(revision, measured_.empty() ? kNoNode : measured_.back().node + 1);
  measured_.push_back({&run, node});
  // When a history was imported says nothing about its order.
  if (run.has_start_time() && !run.imported()) {
    absl::Time& first = nodes_[node].first_measured;
    first = std::min(first, FromProto(run.start_time()));
  }
}

void CommitGraph::Finish() {
  for (const auto& [revision, candidates] : parent_conflicts_) {
    for (const ParentClaim& candidate : candidates) {
      for (const std::string& parent : candidate.parents) Intern(parent);
    }
  }
  for (auto& [revision, candidates] : std::exchange(parent_conflicts_, {})) {
    ResolveParentConflict(*FindNode(revision), std::move(candidates));
  }
  SetDepths();
  // Imports that measured different commits infer different parents; the
  // deepest is the closest.
  for (int index = 0; index < std::ssize(nodes_); ++index) {
    const Node& node = nodes_[index];
    if (!node.commit->parents_inferred() || node.parents.size() < 2) continue;
    const int closest = std::ranges::max(
        node.parents, {}, [this](int parent) { return depths_[parent]; });
    v1::Commit& commit = Edit(index);
    commit.clear_parents();
    commit.add_parents(nodes_[closest].commit->revision());
    LinkParents(index);
  }
  SetSortTimes();
  AssignRunsToBranches();
}

// Of the most trusted claims, the one that keeps most history wins, so that a
// wrong parent hides no commit.
void CommitGraph::ResolveParentConflict(int node,
                                        std::vector<ParentClaim> candidates) {
  const auto merit = [&](const ParentClaim& candidate) {
    // Naming one parent of a merge contradicts nothing, and tells less.
    const bool partial =
        std::ranges::any_of(candidates, [&](const ParentClaim& other) {
          return other.trust >= candidate.trust &&
                 other.parents.size() > candidate.parents.size() &&
                 absl::c_linear_search(other.parents,
                                       candidate.parents.front());
        });
    int length = 0;
    int below = *FindNode(candidate.parents.front());
    for (; below != kNoNode && below != node && length <= std::ssize(nodes_);
         below = FirstParent(below)) {
      ++length;
    }
    return std::tuple(below != node, candidate.trust, !partial, length,
                      candidate.parents);
  };
  const ParentClaim best = std::ranges::max(candidates, {}, merit);
  Edit(node).mutable_parents()->Assign(best.parents.begin(),
                                       best.parents.end());
  LinkParents(node);
}

// A commit that is dated after its own run has a wrong date, and would stay the
// tip until then. It counts as just newer than all that was measured before it.
void CommitGraph::SetSortTimes() {
  constexpr absl::Duration kClockSkew = absl::Minutes(5);
  const auto is_postdated = [&](const Node* node) {
    return node->sort_time > node->first_measured + kClockSkew;
  };
  std::vector<Node*> measured;
  for (Node& node : nodes_) {
    if (node.first_measured != absl::InfiniteFuture()) {
      measured.push_back(&node);
      node.sort_time = node.first_measured;
    }
    if (node.commit->has_time())
      node.sort_time = FromProto(node.commit->time());
  }
  if (std::ranges::none_of(measured, is_postdated)) return;
  std::ranges::sort(measured, {}, [](const Node* node) {
    return std::tuple(node->first_measured, node->sort_time,
                      absl::string_view(node->commit->revision()));
  });
  for (absl::Time newest = absl::UnixEpoch(); Node * node : measured) {
    if (is_postdated(node)) node->sort_time = newest + absl::Nanoseconds(1);
    newest = std::max(newest, node->sort_time);
  }
}

void CommitGraph::AssignRunsToBranches() {
  std::vector<const v1::Run*> runs;
  std::vector<int>* own = nullptr;
  for (const auto& [run, node] : measured_) {
    if (own == nullptr || runs.back()->branch() != run->branch())
      own = &by_branch_[run->branch()];
    if (runs.empty() || runs.back() != run) runs.push_back(run);
    own->push_back(node);
  }
  const DefaultBranch choice(std::move(runs), [this](const std::string& newer,
                                                     const std::string& older) {
    return !by_branch_.contains(older) ||
           Descends(Heads(newer).front(), Heads(older).front());
  });
  default_branch_ = choice.name();
  by_branch_.erase("");
  for (const auto& [run, node] : std::exchange(measured_, {})) {
    if (choice.Adopts(*run)) by_branch_[default_branch_].push_back(node);
  }
}

// Along first parents.
bool CommitGraph::Descends(int node, int ancestor) const {
  while (node != ancestor && depths_[node] > 0) node = FirstParent(node);
  return node == ancestor;
}

void CommitGraph::SetDepths() {
  const int count = static_cast<int>(nodes_.size());
  // Each node's children are a linked list in one array.
  struct Edge {
    int child;
    int next;
  };
  std::vector<Edge> edges;
  std::vector<int> first_edge(count, kNoNode);
  std::vector<int> waiting(count);
  std::vector<int> ready;
  for (int node = 0; node < count; ++node) {
    for (const int parent : nodes_[node].parents) {
      edges.push_back({node, first_edge[parent]});
      first_edge[parent] = static_cast<int>(edges.size()) - 1;
      ++waiting[node];
    }
    if (waiting[node] == 0) ready.push_back(node);
  }
  std::vector<int> reached(count);
  depths_.assign(count, 0);
  while (!ready.empty()) {
    const int node = ready.back();
    ready.pop_back();
    depths_[node] = reached[node];
    for (int edge = first_edge[node]; edge != kNoNode;
         edge = edges[edge].next) {
      const int child = edges[edge].child;
      reached[child] = std::max(reached[child], depths_[node] + 1);
      if (--waiting[child] == 0) ready.push_back(child);
    }
  }
}

std::vector<std::string> CommitGraph::Branches() const {
  std::vector<std::string> names;
  names.reserve(by_branch_.size());
  for (const auto& [name, nodes] : by_branch_) names.push_back(name);
  std::ranges::sort(names);
  return names;
}

bool CommitGraph::HasBranch(absl::string_view branch) const {
  return by_branch_.contains(branch.empty() ? default_branch_ : branch);
}

const v1::Commit* CommitGraph::Tip(absl::string_view branch) const {
  const std::vector<int> heads = Heads(branch);
  return heads.empty() ? nullptr : nodes_[heads.front()].commit;
}

// The branch's commits that are no ancestor of another, newest first.
std::vector<int> CommitGraph::Heads(absl::string_view branch) const {
  const auto found = by_branch_.find(branch.empty() ? default_branch_ : branch);
  if (found == by_branch_.end()) return {};
  std::vector<int> heads = found->second;
  // Most are plainly the parent of another, and need no sorting.
  std::vector<bool> is_parent(nodes_.size());
  for (const int node : heads) {
    if (depths_[node] > 0) is_parent[FirstParent(node)] = true;
  }
  std::erase_if(heads, [&](int node) { return is_parent[node]; });
  std::ranges::sort(heads, std::greater(), [&](int index) {
    const Node& node = nodes_[index];
    return std::tuple(node.sort_time, depths_[index], node.first_measured,
                      absl::string_view(node.commit->revision()));
  });
  heads.erase(std::unique(heads.begin(), heads.end()), heads.end());

  if (heads.size() == 1) return heads;
  std::vector<bool> is_ancestor(nodes_.size());
  for (const int head : heads) {
    if (is_ancestor[head]) continue;
    std::vector<int> pending = {head};
    while (!pending.empty()) {
      const int node = pending.back();
      pending.pop_back();
      for (const int parent : nodes_[node].parents) {
        if (parent == head || is_ancestor[parent]) continue;
        is_ancestor[parent] = true;
        pending.push_back(parent);
      }
    }
  }
  std::erase_if(heads, [&](int node) { return is_ancestor[node]; });
  return heads;
}

FirstParentHistory CommitGraph::FirstParentsOf(absl::string_view branch) const {
  const Path path = BranchPath(branch);
  std::vector<const v1::Commit*> commits;
  commits.reserve(path.nodes.size());
  for (const int node : path.nodes) commits.push_back(nodes_[node].commit);
  return {std::move(commits), own_commits_, path.approximate};
}

CommitGraph::Path CommitGraph::BranchPath(absl::string_view branch) const {
  Path own = OwnPath(branch);
  if (branch.empty() || branch == default_branch_) return own;
  // Below the fork, only the default branch's runs can bridge a gap.
  Path trunk = OwnPath(default_branch_);
  std::vector<bool> on_trunk(nodes_.size());
  for (const int node : trunk.nodes) on_trunk[node] = true;
  const auto fork =
      std::find_if(own.nodes.rbegin(), own.nodes.rend(),
                   [&](int node) -> bool { return on_trunk[node]; });
  if (fork == own.nodes.rend()) return own;
  trunk.nodes.erase(std::ranges::find(trunk.nodes, *fork) + 1,
                    trunk.nodes.end());
  trunk.nodes.insert(trunk.nodes.end(), fork.base(), own.nodes.end());
  trunk.approximate |= own.approximate;
  return trunk;
}

CommitGraph::Path CommitGraph::OwnPath(absl::string_view branch) const {
  // The path is a linked list while pieces are put into it.
  int oldest = kNoNode;
  std::vector<int> next(nodes_.size(), kNoNode);
  std::vector<bool> placed(nodes_.size());
  std::vector<bool> walked(nodes_.size());
  Path path;
  for (const int head : Heads(branch)) {
    // Newest first.
    std::vector<int> piece;
    int below = head;
    for (; below != kNoNode && !walked[below]; below = FirstParent(below)) {
      walked[below] = true;
      piece.push_back(below);
    }
    if (piece.empty()) continue;
    int* link = &oldest;
    if (below != kNoNode && !absl::c_linear_search(piece, below)) {
      if (!placed[below]) continue;
      // A real fork off the first-parent history was abandoned by a force push.
      // An inferred one is only another selection of the same commits. And a
      // bare `--parent` that would abandon many commits is more likely a
      // mistake.
      constexpr size_t kLongestForcePush = 10;
      const bool inferred = nodes_[piece.back()].commit->parents_inferred();
      const bool doubted = piece.size() > kLongestForcePush &&
                           next[below] != kNoNode &&
                           !nodes_[next[below]].commit->has_time();
      if (!inferred && !doubted) continue;
      link = &next[below];
    }
    path.approximate |= oldest != kNoNode;
    for (const int node : piece) {
      placed[node] = true;
      next[node] = std::exchange(*link, node);
    }
  }
  for (int node = oldest; node != kNoNode; node = next[node]) {
    path.nodes.push_back(node);
  }
  return path;
}

absl::StatusOr<std::string> CommitGraph::Resolve(
    absl::string_view name, absl::Span<const absl::string_view> more) const {
  constexpr size_t kMinPrefix = 4;
  if (FindNode(name) || absl::c_linear_search(more, name)) {
    return std::string(name);
  }
  if (const v1::Commit* tip = Tip(name)) return tip->revision();
  // A tag that was moved means the newest commit that has had it.
  const Node* tagged = nullptr;
  for (const Node& node : nodes_) {
    if (std::ranges::count(node.commit->tags(), name) > 0 &&
        (tagged == nullptr ||
         std::pair(node.sort_time, node.commit->revision()) >
             std::pair(tagged->sort_time, tagged->commit->revision()))) {
      tagged = &node;
    }
  }
  if (tagged != nullptr) return tagged->commit->revision();
  std::set<absl::string_view> matches;
  const auto match = [&](absl::string_view revision) {
    if (name.size() >= kMinPrefix && absl::StartsWith(revision, name)) {
      matches.insert(revision);
    }
  };
  for (const Node& node : nodes_) match(node.commit->revision());
  std::ranges::for_each(more, match);
  if (matches.size() == 1) return std::string(*matches.begin());
  if (matches.empty()) {
    return absl::NotFoundError(
        absl::StrCat("no commit or branch ", Quote(name),
                     " is known; check the name, or submit a run for it"));
  }
  return absl::InvalidArgumentError(
      absl::StrCat(Quote(name), " is the start of ", matches.size(),
                   " known commits; give more characters of the hash"));
}

}  // namespace benchwatch::model
