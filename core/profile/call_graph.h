// Call stacks estimated from a call graph, as gprof does it: a function is
// taken to behave alike for all of its callers. Each function's own cost stays
// exact.
#ifndef CORE_PROFILE_CALL_GRAPH_H_
#define CORE_PROFILE_CALL_GRAPH_H_

#include <map>
#include <vector>

#include "core/profile/call_tree.h"

namespace benchwatch::profile {

struct CallGraphNode {
  // Its id in the tree. Several nodes may share one.
  int function = 0;
  // Without its callees'.
  double cost = 0;
  // What the calls from each other node cost in all, by that node's index.
  std::map<int, double> callers;
};

void AddCallGraph(const std::vector<CallGraphNode>& graph, CallTree& tree);

}  // namespace benchwatch::profile

#endif  // CORE_PROFILE_CALL_GRAPH_H_
