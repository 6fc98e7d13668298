// Profiles that a test can spell out.
#ifndef TESTS_SUPPORT_PROFILES_H_
#define TESTS_SUPPORT_PROFILES_H_

#include <map>
#include <string>
#include <vector>

#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "benchwatch/v1/profile.pb.h"

namespace benchwatch::test {

// The cost of each stack, such as "main;Parse".
using Stacks = std::map<std::string, double>;

// A profile of samples, in which no two stacks share a node.
inline v1::Profile ProfileOf(const Stacks& stacks) {
  v1::Profile profile;
  profile.set_unit("samples");
  profile.set_period(1);
  for (const auto& [stack, cost] : stacks) {
    for (int depth = 0; const auto name : absl::StrSplit(stack, ';')) {
      profile.add_node_functions(profile.functions_size());
      profile.add_functions(std::string(name));
      profile.add_node_depths(depth++);
      profile.add_node_costs(0);
    }
    *profile.mutable_node_costs()->rbegin() = cost;
  }
  return profile;
}

inline Stacks StacksOf(const v1::Profile& profile) {
  Stacks stacks;
  std::vector<std::string> stack;
  for (int i = 0; i < profile.node_costs_size(); ++i) {
    stack.resize(profile.node_depths(i));
    stack.push_back(profile.functions(profile.node_functions(i)));
    if (profile.node_costs(i) > 0) {
      stacks[absl::StrJoin(stack, ";")] += profile.node_costs(i);
    }
  }
  return stacks;
}

}  // namespace benchwatch::test

#endif  // TESTS_SUPPORT_PROFILES_H_
