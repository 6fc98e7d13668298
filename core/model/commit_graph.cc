#include "core/model/commit_graph.h"

#include <algorithm>
#include <tuple>
#include <utility>

#include "absl/algorithm/container.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "core/model/ancestry.h"
#include "core/model/text.h"
#include "core/model/times.h"

namespace benchwatch::model {
namespace {

constexpr int kNoNode = -1;

}  // namespace

Line::Line(std::vector<v1::Commit> commits, bool approximate)
    : commits_(std::move(commits)), approximate_(approximate) {
  const auto revision_at = [this](int at) -> absl::string_view {
    return commits_[at].revision();
  };
  positions_.Reserve(commits_.size());
  for (int at = 0; at < std::ssize(commits_); ++at)
    positions_.Insert(revision_at(at), at, revision_at);
}

std::optional<int> Line::Find(absl::string_view revision) const {
  return positions_.Find(revision, [this](int at) -> absl::string_view {
    return commits_[at].revision();
  });
}

bool EntersHistory(const v1::Run& run) {
  return !run.has_pull_request() && !run.dirty() && !run.has_exclusion();
}

absl::Time CommitGraph::Node::SortTime() const {
  if (commit.has_time()) return FromProto(commit.time());
  return first_measured == absl::InfiniteFuture() ? absl::InfinitePast()
                                                  : first_measured;
}

CommitGraph::CommitGraph(std::string default_branch)
    : default_branch_(std::move(default_branch)) {}

std::optional<int> CommitGraph::FindNode(absl::string_view revision) const {
  return by_revision_.Find(revision, [this](int node) -> absl::string_view {
    return nodes_[node].commit.revision();
  });
}

absl::Time CommitGraph::SortTime(absl::string_view revision) const {
  const std::optional<int> node = FindNode(revision);
  return node ? nodes_[*node].SortTime() : absl::InfinitePast();
}

int CommitGraph::Intern(const std::string& revision) {
  const int next = static_cast<int>(nodes_.size());
  const int node = by_revision_.Insert(absl::string_view(revision), next,
                                       [this](int known) -> absl::string_view {
                                         return nodes_[known].commit.revision();
                                       });
  if (node == next) nodes_.emplace_back().commit.set_revision(revision);
  return node;
}

void CommitGraph::AddCommit(const v1::Commit& commit) {
  const int node = Intern(commit.revision());
  if (!MergeCommit(commit, &nodes_[node].commit)) return;
  nodes_[node].parents.clear();
  for (const std::string& name : nodes_[node].commit.parents()) {
    const int parent = Intern(name);
    nodes_[node].parents.push_back(parent);
  }
}

void CommitGraph::AddRun(const v1::Run& run, const std::string& revision) {
  for (const v1::Commit& commit : run.ancestry()) AddCommit(commit);
  const int node = Intern(revision);
  if (!EntersHistory(run)) return;
  by_branch_[run.branch().empty() ? default_branch_ : run.branch()].push_back(
      node);
  // When a history was imported says nothing about its order.
  if (run.has_start_time() && !run.imported()) {
    absl::Time& first = nodes_[node].first_measured;
    first = std::min(first, FromProto(run.start_time()));
  }
}

// The longest chain of parents below each node; 0 on and above a cycle.
std::vector<int> CommitGraph::Depths() const {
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
  std::vector<int> depths(count);
  while (!ready.empty()) {
    const int node = ready.back();
    ready.pop_back();
    depths[node] = reached[node];
    for (int edge = first_edge[node]; edge != kNoNode;
         edge = edges[edge].next) {
      const int child = edges[edge].child;
      reached[child] = std::max(reached[child], depths[node] + 1);
      if (--waiting[child] == 0) ready.push_back(child);
    }
  }
  return depths;
}

// Imports that measured different commits infer different parents; the deepest
// is the closest.
int CommitGraph::FirstParent(int node, absl::Span<const int> depths) const {
  const auto& parents = nodes_[node].parents;
  if (parents.empty()) return kNoNode;
  if (!nodes_[node].commit.parents_inferred()) return parents.front();
  return *std::ranges::max_element(parents, {},
                                   [&](int parent) { return depths[parent]; });
}

// The branch's commits that are no ancestor of another, newest first.
std::vector<int> CommitGraph::Heads(absl::string_view branch,
                                    absl::Span<const int> depths) const {
  const auto found = by_branch_.find(branch.empty() ? default_branch_ : branch);
  if (found == by_branch_.end()) return {};
  std::vector<int> heads = found->second;
  // Most are plainly the parent of another, and need no sorting.
  std::vector<bool> is_parent(nodes_.size());
  for (const int node : heads) {
    if (depths[node] > 0) is_parent[FirstParent(node, depths)] = true;
  }
  std::erase_if(heads, [&](int node) { return is_parent[node]; });
  std::ranges::sort(heads, std::greater(), [&](int index) {
    const Node& node = nodes_[index];
    return std::tuple(node.SortTime(), depths[index], node.first_measured,
                      absl::string_view(node.commit.revision()));
  });
  heads.erase(std::unique(heads.begin(), heads.end()), heads.end());

  std::vector<bool> is_ancestor(nodes_.size());
  for (const int head : heads) {
    if (is_ancestor[head]) continue;
    std::vector<int> pending = {head};
    while (!pending.empty()) {
      const int node = pending.back();
      pending.pop_back();
      for (const int parent : nodes_[node].parents) {
        if (parent == head || is_ancestor[parent]) continue;
        if (nodes_[node].commit.parents_inferred() &&
            parent != FirstParent(node, depths)) {
          continue;
        }
        is_ancestor[parent] = true;
        pending.push_back(parent);
      }
    }
  }
  std::erase_if(heads, [&](int node) { return is_ancestor[node]; });
  return heads;
}

Line CommitGraph::BranchLine(absl::string_view branch) const {
  const Path path = BranchPath(branch);
  std::vector<v1::Commit> commits;
  commits.reserve(path.nodes.size());
  for (const int node : path.nodes) commits.push_back(nodes_[node].commit);
  return {std::move(commits), path.approximate};
}

Line CommitGraph::TakeBranchLine(absl::string_view branch) && {
  const Path path = BranchPath(branch);
  std::vector<v1::Commit> commits;
  commits.reserve(path.nodes.size());
  for (const int node : path.nodes) {
    commits.push_back(std::move(nodes_[node].commit));
  }
  return {std::move(commits), path.approximate};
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
  const std::vector<int> depths = Depths();
  // The path is a linked list while pieces are put into it.
  int oldest = kNoNode;
  std::vector<int> next(nodes_.size(), kNoNode);
  std::vector<bool> placed(nodes_.size());
  std::vector<bool> walked(nodes_.size());
  Path path;
  for (const int head : Heads(branch, depths)) {
    // Newest first.
    std::vector<int> piece;
    int below = head;
    for (; below != kNoNode && !walked[below];
         below = FirstParent(below, depths)) {
      walked[below] = true;
      piece.push_back(below);
    }
    if (piece.empty()) continue;
    int* link = &oldest;
    if (below != kNoNode && !absl::c_linear_search(piece, below)) {
      // A real fork off the line was abandoned. An inferred one is only
      // another selection of the same commits.
      const bool inferred = nodes_[piece.back()].commit.parents_inferred();
      if (!inferred || !placed[below]) continue;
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

Line CommitGraph::LineTo(absl::string_view revision,
                         absl::string_view branch) const {
  Line line = BranchLine(branch);
  const bool is_trunk = branch.empty() || branch == default_branch_;
  Line trunk = is_trunk ? Line() : BranchLine(default_branch_);
  const std::vector<int> depths = Depths();
  std::vector<int> own;
  std::vector<bool> walked(nodes_.size());
  absl::Time oldest = absl::InfiniteFuture();
  std::optional<int> joint;
  for (int node = FindNode(revision).value_or(kNoNode);
       node != kNoNode && !walked[node]; node = FirstParent(node, depths)) {
    const v1::Commit& commit = nodes_[node].commit;
    joint = line.Find(commit.revision());
    if (joint) break;
    joint = trunk.Find(commit.revision());
    if (joint) {
      std::swap(line, trunk);
      break;
    }
    walked[node] = true;
    own.push_back(node);
    if (commit.has_time()) oldest = std::min(oldest, FromProto(commit.time()));
  }

  auto end = joint ? line.commits().begin() + *joint + 1 : line.commits().end();
  while (!joint && end != line.commits().begin() &&
         SortTime(std::prev(end)->revision()) > oldest) {
    --end;
  }
  std::vector<v1::Commit> commits(line.commits().begin(), end);
  const bool approximate = !commits.empty() && (line.approximate() || !joint);
  std::ranges::reverse(own);
  for (const int node : own) commits.push_back(nodes_[node].commit);
  return {std::move(commits), approximate};
}

absl::StatusOr<std::string> CommitGraph::Resolve(absl::string_view name) const {
  constexpr size_t kMinPrefix = 4;
  if (FindNode(name)) return std::string(name);
  if (const std::vector<int> heads = Heads(name, Depths()); !heads.empty()) {
    return nodes_[heads.front()].commit.revision();
  }
  // A tag that was moved means the newest commit that has had it.
  const Node* tagged = nullptr;
  for (const Node& node : nodes_) {
    if (std::ranges::count(node.commit.tags(), name) > 0 &&
        (tagged == nullptr ||
         std::pair(node.SortTime(), node.commit.revision()) >
             std::pair(tagged->SortTime(), tagged->commit.revision()))) {
      tagged = &node;
    }
  }
  if (tagged != nullptr) return tagged->commit.revision();
  std::vector<std::string> matches;
  for (const Node& node : nodes_) {
    if (name.size() >= kMinPrefix &&
        absl::StartsWith(node.commit.revision(), name)) {
      matches.push_back(node.commit.revision());
    }
  }
  if (matches.size() == 1) return matches.front();
  if (matches.empty()) {
    return absl::NotFoundError(
        absl::StrCat("no commit or branch ", Quote(name), " is known"));
  }
  return absl::InvalidArgumentError(
      absl::StrCat(Quote(name), " starts ", matches.size(),
                   " known commits; give more of it"));
}

}  // namespace benchwatch::model
