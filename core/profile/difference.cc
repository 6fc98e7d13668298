#include "core/profile/difference.h"

#include <algorithm>
#include <iterator>
#include <map>
#include <utility>

#include "absl/container/flat_hash_map.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "core/profile/names.h"

namespace benchwatch::profile {
namespace {

// "ns::BM_Parse" and "test_parse (bench.py)" without what surrounds the name.
absl::string_view BareName(absl::string_view name) {
  name = name.substr(0, name.find(" ("));
  return name.substr(name.find_last_of(":.") + 1);
}

// "BM_Parse/64", "bench.py::test_parse[big]" and "a.B.parse" likewise.
absl::string_view FunctionOfBenchmark(absl::string_view benchmark) {
  const size_t module = benchmark.find(".py::");
  if (module != absl::string_view::npos) benchmark.remove_prefix(module);
  return BareName(benchmark.substr(0, benchmark.find_first_of("/[<( ")));
}

// Each node's cost with its callees'.
std::vector<double> InclusiveCosts(const CallTree& tree,
                                   std::vector<double> costs) {
  for (size_t node = costs.size(); node-- > 0;) {
    const int parent = tree.nodes()[node].parent;
    if (parent >= 0) costs[parent] += costs[node];
  }
  return costs;
}

}  // namespace

Difference::Difference(Profiles base, Profiles head)
    : base_(Load(base)), head_(Load(head)) {
  AddUp(base_);
  AddUp(head_);
}

Costs Difference::Load(Profiles profiles) {
  Costs costs;
  bool knows_operations = true;
  for (const v1::Profile* profile : profiles) {
    tree_.AddProfile(*profile, [&](int node, double cost) {
      costs.of_node.resize(tree_.nodes().size());
      costs.of_node[node] += cost;
    });
    costs.period = std::max(costs.period, profile->period());
    costs.operations += profile->operations();
    knows_operations &= profile->operations() > 0;
  }
  if (!knows_operations) costs.operations = 0;
  return costs;
}

void Difference::AddUp(Costs& costs) const {
  costs.of_node.resize(tree_.nodes().size());
  costs.of_function.assign(tree_.functions().size(), 0);
  costs.total = 0;
  for (size_t node = 0; node < costs.of_node.size(); ++node) {
    costs.of_function[tree_.nodes()[node].function] += costs.of_node[node];
    costs.total += costs.of_node[node];
  }
}

bool Difference::FocusOn(absl::string_view benchmark) {
  const absl::string_view wanted = FunctionOfBenchmark(benchmark);
  const bool has_stacks = std::ranges::any_of(
      tree_.nodes(),
      [](const CallTree::Node& node) { return node.parent >= 0; });
  if (wanted.empty() || !has_stacks) return false;
  const std::string in_go = absl::StrCat("Benchmark", wanted);
  std::vector<char> inside(tree_.nodes().size());
  Costs base = base_;
  Costs head = head_;
  for (size_t i = 0; i < inside.size(); ++i) {
    const CallTree::Node& node = tree_.nodes()[i];
    const absl::string_view bare = BareName(name(node.function));
    inside[i] =
        static_cast<char>(bare == wanted || bare == in_go ||
                          (node.parent >= 0 && inside[node.parent] != 0));
    if (inside[i] == 0) base.of_node[i] = head.of_node[i] = 0;
  }
  AddUp(base);
  AddUp(head);
  if (base.total == 0 || head.total == 0) return false;
  base.operations = head.operations = 0;
  base_ = std::move(base);
  head_ = std::move(head);
  return true;
}

std::vector<int> Difference::MainCallers(const Costs& costs) const {
  std::vector<int> callers(costs.of_function.size(), -1);
  std::vector<double> highest(callers.size());
  for (size_t i = 0; i < costs.of_node.size(); ++i) {
    const CallTree::Node& node = tree_.nodes()[i];
    if (costs.of_node[i] <= highest[node.function]) continue;
    highest[node.function] = costs.of_node[i];
    callers[node.function] =
        node.parent < 0 ? -1 : tree_.nodes()[node.parent].function;
  }
  return callers;
}

void Difference::FollowMovedCode(double head_scale) {
  std::vector<double>& before = base_.of_function;
  const std::vector<double>& after = head_.of_function;
  const std::vector<int> old_callers = MainCallers(base_);
  const std::vector<int> new_callers = MainCallers(head_);
  const auto move_cost = [&](int from, int to) {
    const double moved = std::min(before[from] - after[from] * head_scale,
                                  after[to] * head_scale - before[to]);
    if (moved <= 0) return;
    before[from] -= moved;
    before[to] += moved;
  };
  // The costliest function that is new under each caller.
  absl::flat_hash_map<int, int> newcomers;
  std::vector<int> gone;
  for (int function = 0; function < std::ssize(before); ++function) {
    if (before[function] > 0 && after[function] == 0) gone.push_back(function);
    if (before[function] > 0 || after[function] == 0) continue;
    const int caller = new_callers[function];
    int& known = newcomers.try_emplace(caller, function).first->second;
    if (after[function] > after[known]) known = function;
    if (caller >= 0) move_cost(caller, function);
  }
  for (const int function : gone) {
    const int caller = old_callers[function];
    const auto successor = newcomers.find(caller);
    if (successor != newcomers.end()) move_cost(function, successor->second);
    if (caller >= 0) move_cost(function, caller);
  }
}

std::string Difference::CallerOfGrowth(int function, double head_scale) const {
  const std::vector<CallTree::Node>& nodes = tree_.nodes();
  const auto says_little = [&](int caller) {
    return caller == function || absl::StartsWith(name(caller), "[") ||
           IsLibraryFunction(name(caller));
  };
  std::map<std::string, double> growth;
  for (size_t i = 0; i < nodes.size(); ++i) {
    if (nodes[i].function != function) continue;
    int above = nodes[i].parent;
    while (above >= 0 && says_little(nodes[above].function)) {
      above = nodes[above].parent;
    }
    growth[above < 0 ? "" : name(nodes[above].function)] +=
        head_.of_node[i] * head_scale - base_.of_node[i];
  }
  return std::ranges::max_element(
             growth, {}, [](const auto& entry) { return entry.second; })
      ->first;
}

void Difference::AddFrames(double head_scale, double unit_scale,
                           v1::Attribution& attribution) const {
  constexpr double kNarrowest = 0.004;
  constexpr int kMaxFrames = 400;
  const std::vector<double> before = InclusiveCosts(tree_, base_.of_node);
  const std::vector<double> after = InclusiveCosts(tree_, head_.of_node);
  double least = kNarrowest * head_.total;
  while (std::ranges::count_if(after, [least](double cost) {
           return cost > least;
         }) > kMaxFrames) {
    least *= 1.5;
  }
  tree_.Walk([&](int node, int depth) {
    if (after[node] <= least) return;
    v1::FlameFrame& frame = *attribution.add_frames();
    frame.set_name(name(tree_.nodes()[node].function));
    frame.set_depth(depth);
    frame.set_base(before[node] * unit_scale);
    frame.set_head(after[node] * head_scale * unit_scale);
  });
}

}  // namespace benchwatch::profile
