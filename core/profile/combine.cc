#include "core/profile/combine.h"

#include <algorithm>
#include <iterator>
#include <string>
#include <utility>

#include "absl/container/flat_hash_map.h"
#include "absl/strings/ascii.h"
#include "core/model/metrics.h"
#include "core/model/series.h"
#include "core/model/validate.h"
#include "core/profile/call_tree.h"

namespace benchwatch::profile {
namespace {

void IgnoreNode(int /*node*/, double /*cost*/) {}

std::string WithoutPunctuation(std::string name) {
  std::erase_if(name,
                [](char c) { return absl::ascii_ispunct(c) || c == ' '; });
  return name;
}

// The run's benchmarks under each way to name them. Null where two share one.
using BenchmarksByName =
    absl::flat_hash_map<std::string, const v1::Measurement*>;

BenchmarksByName ListBenchmarks(const v1::Run& run) {
  BenchmarksByName all;
  for (const v1::Measurement& measurement : run.measurements()) {
    const std::string key = model::BenchmarkKey(measurement);
    for (const std::string& name :
         {key, WithoutPunctuation(measurement.benchmark()),
          WithoutPunctuation(model::BenchmarkName(measurement))}) {
      const v1::Measurement*& known =
          all.try_emplace(name, &measurement).first->second;
      if (known != nullptr && model::BenchmarkKey(*known) != key) {
        known = nullptr;
      }
    }
  }
  return all;
}

void NameAfter(const v1::Measurement& named, v1::Profile& profile) {
  profile.set_suite(named.suite());
  profile.set_benchmark(named.benchmark());
  *profile.mutable_parameters() = named.parameters();
}

void AssignBenchmark(const BenchmarksByName& all, v1::Profile& profile) {
  if (profile.benchmark().empty()) return;
  auto found = all.find(model::BenchmarkKey(profile));
  if (found == all.end()) {
    found = all.find(WithoutPunctuation(profile.benchmark()));
  }
  NameAfter(found == all.end() || found->second == nullptr
                ? v1::Measurement::default_instance()
                : *found->second,
            profile);
}

}  // namespace

v1::Profile Sum(absl::Span<const v1::Profile> processes) {
  if (processes.empty()) return {};
  CallTree tree;
  for (const v1::Profile& process : processes) {
    tree.AddProfile(process, IgnoreNode);
  }
  v1::Profile sum = processes.front();
  tree.WriteTo(sum);
  return sum;
}

v1::Profile Subtract(const v1::Profile& more, const v1::Profile& fewer) {
  CallTree tree;
  absl::flat_hash_map<int, double> by_node;
  tree.AddProfile(more, [&](int node, double cost) { by_node[node] += cost; });
  tree.AddProfile(fewer, [&](int node, double cost) { by_node[node] -= cost; });
  // A function's cost is exact, but its split between stacks may be estimated.
  // So its whole difference is shared among those of its stacks that grew.
  std::vector<double> net(tree.functions().size());
  std::vector<double> growth(tree.functions().size());
  for (int node = 0; node < std::ssize(tree.nodes()); ++node) {
    net[tree.nodes()[node].function] += by_node[node];
    growth[tree.nodes()[node].function] += std::max(0.0, by_node[node]);
  }
  for (const auto& [node, difference] : by_node) {
    const int function = tree.nodes()[node].function;
    tree.SetCost(node, difference > 0 && net[function] > 0
                           ? difference * (net[function] / growth[function])
                           : 0);
  }
  v1::Profile difference = more;
  difference.set_operations(
      std::max(0.0, more.operations() - fewer.operations()));
  tree.WriteTo(difference);
  return difference;
}

void Attach(std::vector<v1::Profile> profiles, v1::Run& run) {
  if (profiles.empty()) return;
  const BenchmarksByName benchmarks = ListBenchmarks(run);
  for (v1::Profile& profile : profiles) {
    AssignBenchmark(benchmarks, profile);
    *run.add_profiles() = std::move(profile);
  }
  FitProfiles(run);
}

std::vector<int> FindProfiled(const v1::Run& run) {
  if (run.profiles().empty()) return {};
  absl::flat_hash_map<std::string, int> places;
  for (int i = 0; i < run.measurements_size(); ++i) {
    places.try_emplace(model::BenchmarkKey(run.measurements(i)), i);
  }
  std::vector<int> profiled;
  for (const v1::Profile& profile : run.profiles()) {
    const auto place = places.find(model::BenchmarkKey(profile));
    profiled.push_back(place == places.end() ? -1 : place->second);
  }
  return profiled;
}

void FollowRenames(const std::vector<int>& profiled, v1::Run& run) {
  for (int i = 0; i < std::ssize(profiled); ++i) {
    if (profiled[i] < 0) continue;
    NameAfter(run.measurements(profiled[i]), *run.mutable_profiles(i));
  }
}

void FitProfiles(v1::Run& run) {
  constexpr int kFewestNodes = 10;
  for (int nodes = model::kMaxProfileNodes / 2;
       nodes >= kFewestNodes &&
       model::ProfileBytes(run) > model::kMaxProfileBytes;
       nodes /= 2) {
    for (v1::Profile& profile : *run.mutable_profiles()) {
      if (profile.node_costs_size() <= nodes) continue;
      CallTree tree;
      tree.AddProfile(profile, IgnoreNode);
      tree.WriteTo(profile, nodes);
    }
  }
}

}  // namespace benchwatch::profile
