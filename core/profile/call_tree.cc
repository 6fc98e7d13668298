#include "core/profile/call_tree.h"

#include <algorithm>
#include <iterator>
#include <numeric>

#include "core/profile/names.h"

namespace benchwatch::profile {
namespace {

// The ids that the constructor gives the placeholders.
constexpr int kUnknownId = 0;
constexpr int kOtherFunctionsId = 1;
constexpr int kOtherCallersId = 2;

std::vector<int> Tidied(Stack stack) {
  std::vector<int> tidy;
  for (size_t i = 0; i < stack.size(); ++i) {
    // An unknown caller is mostly a failure to unwind the stack.
    if (stack[i] == kUnknownId && i + 1 < stack.size()) continue;
    if (tidy.empty() || tidy.back() != stack[i]) tidy.push_back(stack[i]);
  }
  if (tidy.empty()) tidy.push_back(kUnknownId);
  constexpr int kHalf = model::kMaxProfileDepth / 2;
  if (tidy.size() > model::kMaxProfileDepth) {
    tidy.erase(tidy.begin() + kHalf, tidy.end() - kHalf);
    tidy[kHalf - 1] = kOtherCallersId;
  }
  return tidy;
}

}  // namespace

CallTree::CallTree(int max_nodes) : max_nodes_(max_nodes) {
  Function(kUnknownFunction);
  Function(kOtherFunctions);
  Function(kOtherCallers);
}

int CallTree::Function(absl::string_view name) {
  constexpr size_t kMaxFunctions = 100'000;
  const auto known = function_ids_.find(name);
  if (known != function_ids_.end()) return known->second;
  if (functions_.size() == kMaxFunctions) return kOtherFunctionsId;
  const int id = static_cast<int>(functions_.size());
  function_ids_.emplace(functions_.emplace_back(name), id);
  return id;
}

int CallTree::Symbol(absl::string_view symbol) {
  constexpr size_t kMaxRememberedBytes = 16 << 20;
  constexpr size_t kEntryBytes = 64;
  const auto known = symbol_ids_.find(symbol);
  if (known != symbol_ids_.end()) return known->second;
  const int id = Function(ReadableName(symbol));
  if (symbol_bytes_ < kMaxRememberedBytes) {
    symbol_bytes_ += symbol.size() + kEntryBytes;
    symbol_ids_.emplace(symbol, id);
  }
  return id;
}

int CallTree::Insert(Stack stack, size_t room) {
  int node = -1;
  for (; !stack.empty(); stack.remove_prefix(1)) {
    const auto child = children_.find(std::pair(node, stack.front()));
    if (child == children_.end()) break;
    node = child->second;
  }
  if (!stack.empty() && nodes_.size() + stack.size() > room) return -1;
  for (const int function : stack) {
    nodes_.push_back({.parent = node, .function = function});
    const int child = static_cast<int>(nodes_.size()) - 1;
    children_[{node, function}] = child;
    node = child;
  }
  return node;
}

int CallTree::Add(Stack stack, double cost) {
  const std::vector<int> tidy = Tidied(stack);
  int node = Insert(tidy, max_nodes_ * 7 / 10);
  if (node < 0 && tidy.size() > 1 && tidy.end()[-2] != kOtherCallersId) {
    node = Insert({kOtherCallersId, tidy.end()[-2], tidy.back()},
                  max_nodes_ * 9 / 10);
  }
  if (node < 0) node = Insert({kOtherCallersId, tidy.back()}, max_nodes_ - 1);
  if (node < 0) node = Insert({kOtherFunctionsId}, max_nodes_);
  nodes_[node].cost += cost;
  return node;
}

void CallTree::AddProfile(
    const v1::Profile& profile,
    absl::FunctionRef<void(int node, double cost)> added) {
  std::vector<int> ids;
  for (const std::string& name : profile.functions()) {
    ids.push_back(Function(name));
  }
  std::vector<int> stack;
  for (int i = 0; i < profile.node_costs_size(); ++i) {
    stack.resize(profile.node_depths(i));
    stack.push_back(ids[profile.node_functions(i)]);
    const double cost = profile.node_costs(i);
    if (cost > 0) added(Add(stack, cost), cost);
  }
}

std::vector<int> CallTree::StackOf(int node) const {
  std::vector<int> stack;
  for (; node >= 0; node = nodes_[node].parent) {
    stack.push_back(nodes_[node].function);
  }
  std::ranges::reverse(stack);
  return stack;
}

void CallTree::Walk(absl::FunctionRef<void(int node, int depth)> visit) const {
  std::vector<int> order(nodes_.size());
  std::iota(order.begin(), order.end(), 0);
  const auto parent_of = [this](int node) { return nodes_[node].parent; };
  std::ranges::sort(order, {}, [&](int node) {
    return std::pair(parent_of(node),
                     absl::string_view(functions_[nodes_[node].function]));
  });
  const auto walk = [&](const auto& self, int parent, int depth) -> void {
    for (auto child = std::ranges::lower_bound(order, parent, {}, parent_of);
         child != order.end() && parent_of(*child) == parent; ++child) {
      visit(*child, depth);
      self(self, *child, depth + 1);
    }
  };
  walk(walk, -1, 0);
}

void CallTree::WriteAll(v1::Profile& profile) const {
  profile.clear_functions();
  profile.clear_node_functions();
  profile.clear_node_depths();
  profile.clear_node_costs();
  std::vector<int> places(functions_.size(), -1);
  Walk([&](int node, int depth) {
    const int function = nodes_[node].function;
    if (places[function] < 0) {
      places[function] = profile.functions_size();
      profile.add_functions(functions_[function]);
    }
    profile.add_node_functions(places[function]);
    profile.add_node_depths(depth);
    profile.add_node_costs(nodes_[node].cost);
  });
}

void CallTree::WriteTo(v1::Profile& profile, int max_nodes) const {
  std::vector<int> costly;
  for (int node = 0; node < std::ssize(nodes_); ++node) {
    if (nodes_[node].cost > 0) costly.push_back(node);
  }
  std::ranges::stable_sort(costly, std::ranges::greater(),
                           [this](int node) { return nodes_[node].cost; });
  // A tree starts to shorten stacks before it is full, so one that fits gets
  // room to spare.
  CallTree kept(std::ssize(nodes_) > max_nodes ? max_nodes : 2 * max_nodes);
  for (const int node : costly) {
    std::vector<int> stack = StackOf(node);
    for (int& function : stack) function = kept.Function(functions_[function]);
    kept.Add(stack, nodes_[node].cost);
  }
  kept.WriteAll(profile);
}

double TotalCost(const v1::Profile& profile) {
  return std::reduce(profile.node_costs().begin(), profile.node_costs().end());
}

}  // namespace benchwatch::profile
