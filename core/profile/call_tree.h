// Building a profile from call stacks, and walking a profile's stacks.
#ifndef CORE_PROFILE_CALL_TREE_H_
#define CORE_PROFILE_CALL_TREE_H_

#include <cstddef>
#include <string>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/functional/function_ref.h"
#include "absl/strings/string_view.h"
#include "absl/types/span.h"
#include "benchwatch/v1/profile.pb.h"
#include "core/model/validate.h"

namespace benchwatch::profile {

// Functions' ids, from the outermost caller to the one that was running.
using Stack = absl::Span<const int>;

// Its memory is bounded, and no cost is lost. As it fills up, a new stack keeps
// only its last two functions, then only its last, and at the very end it
// counts for kOtherFunctions.
class CallTree {
 public:
  struct Node {
    // A caller comes before its callees. -1 for an outermost function.
    int parent = -1;
    int function = 0;
    // Without its callees'.
    double cost = 0;
  };

  // The default takes about 60 MB when it is full.
  explicit CallTree(int max_nodes = 500'000);

  // The id of a name that is readable already.
  int Function(absl::string_view name);
  // The id of a profiler's symbol, under its ReadableName.
  int Symbol(absl::string_view symbol);

  // Returns the node that got the cost. Direct recursion counts as one call,
  // and a stack that is too deep loses its middle.
  int Add(Stack stack, double cost);
  // Adds each stack of a valid profile that has a cost, and tells `added`.
  void AddProfile(const v1::Profile& profile,
                  absl::FunctionRef<void(int node, double cost)> added);

  const std::vector<Node>& nodes() const { return nodes_; }
  const std::vector<std::string>& functions() const { return functions_; }
  void SetCost(int node, double cost) { nodes_[node].cost = cost; }
  std::vector<int> StackOf(int node) const;

  // Calls `visit` in depth-first order, and a node's callees by name.
  void Walk(absl::FunctionRef<void(int node, int depth)> visit) const;

  // Replaces the profile's functions and nodes. The cheapest stacks are
  // shortened until at most `max_nodes` are left.
  void WriteTo(v1::Profile& profile,
               int max_nodes = model::kMaxProfileNodes) const;

 private:
  // The last node of `stack`, or -1 if that would take more than `room` nodes.
  int Insert(Stack stack, size_t room);
  void WriteAll(v1::Profile& profile) const;

  size_t max_nodes_;
  std::vector<Node> nodes_;
  // By parent and function.
  absl::flat_hash_map<std::pair<int, int>, int> children_;
  std::vector<std::string> functions_;
  absl::flat_hash_map<std::string, int> function_ids_;
  absl::flat_hash_map<std::string, int> symbol_ids_;
  size_t symbol_bytes_ = 0;
};

// The sum of its costs.
double TotalCost(const v1::Profile& profile);

}  // namespace benchwatch::profile

#endif  // CORE_PROFILE_CALL_TREE_H_
