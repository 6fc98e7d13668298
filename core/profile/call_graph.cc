#include "core/profile/call_graph.h"

#include <algorithm>
#include <iterator>
#include <utility>

#include "core/model/validate.h"

namespace benchwatch::profile {
namespace {

// Follows each cost up to the outermost callers.
class StackEstimator {
 public:
  StackEstimator(const std::vector<CallGraphNode>& graph, CallTree& tree)
      : graph_(graph), tree_(tree), on_path_(graph.size()) {
    // Smaller parts follow the main caller, which bounds the number of stacks.
    constexpr double kSmallestPart = 1e-4;
    constexpr size_t kMaxCallers = 32;
    for (const CallGraphNode& node : graph) {
      smallest_ += kSmallestPart * node.cost;
      std::vector<Call>& calls =
          calls_.emplace_back(node.callers.begin(), node.callers.end());
      std::ranges::stable_sort(calls, std::ranges::greater(), &Call::second);
      if (calls.size() > kMaxCallers) calls.resize(kMaxCallers);
    }
  }

  void Climb(int node, double cost) {
    path_.push_back(graph_[node].function);
    on_path_[node] = true;
    const auto leads_out = [this](const Call& call) {
      return !on_path_[call.first] && call.second > 0 &&
             path_.size() < model::kMaxProfileDepth;
    };
    const std::vector<Call>& calls = calls_[node];
    const auto main = std::ranges::find_if(calls, leads_out);
    if (main == calls.end()) {
      tree_.Add(std::vector<int>(path_.rbegin(), path_.rend()), cost);
    } else {
      double all = 0;
      for (const Call& call : calls) all += leads_out(call) ? call.second : 0;
      double left = cost;
      for (auto call = std::next(main); call != calls.end(); ++call) {
        const double part = cost * (call->second / all);
        if (part < smallest_) break;
        if (!leads_out(*call)) continue;
        Climb(call->first, part);
        left -= part;
      }
      Climb(main->first, left);
    }
    on_path_[node] = false;
    path_.pop_back();
  }

 private:
  // The caller, and what its calls cost.
  using Call = std::pair<int, double>;

  const std::vector<CallGraphNode>& graph_;
  CallTree& tree_;
  // For each node, the costliest first.
  std::vector<std::vector<Call>> calls_;
  double smallest_ = 0;
  // From the innermost function on.
  std::vector<int> path_;
  std::vector<bool> on_path_;
};

}  // namespace

void AddCallGraph(const std::vector<CallGraphNode>& graph, CallTree& tree) {
  StackEstimator estimator(graph, tree);
  for (int node = 0; node < std::ssize(graph); ++node) {
    if (graph[node].cost > 0) estimator.Climb(node, graph[node].cost);
  }
}

}  // namespace benchwatch::profile
