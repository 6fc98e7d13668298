#include "core/profile/call_tree.h"

#include <vector>

#include "absl/strings/str_cat.h"
#include "core/model/validate.h"
#include "core/profile/combine.h"
#include "tests/support/matchers.h"
#include "tests/support/profiles.h"

namespace benchwatch::profile {
namespace {

using test::ProfileOf;
using test::Stacks;
using test::StacksOf;

// `count` cheap stacks, each with a caller of its own, and one costly stack.
v1::Profile WideProfile(int count) {
  CallTree tree;
  for (int i = 0; i < count; ++i) {
    tree.Add({tree.Function("main"),
              tree.Function(absl::StrCat(i, std::string(200, 'c'))),
              tree.Function("leaf")},
             1);
  }
  tree.Add({tree.Function("main"), tree.Function("hot")}, 50);
  v1::Profile profile;
  tree.WriteTo(profile);
  return profile;
}

TEST(CallTreeTest, KeepsEachFunctionsCostWhenItIsCutToFit) {
  const v1::Profile profile = WideProfile(6000);
  EXPECT_OK(model::ValidateProfile(profile));
  EXPECT_EQ(TotalCost(profile), 6050);
  const Stacks stacks = StacksOf(profile);
  EXPECT_EQ(stacks.at("main;hot"), 50);
  EXPECT_TRUE(stacks.contains("[other callers];leaf"));
  EXPECT_FALSE(stacks.contains("[other functions]"));
}

TEST(CallTreeTest, StopsGrowingWhenItIsFull) {
  CallTree tree(/*max_nodes=*/100);
  for (int i = 0; i < 1000; ++i) tree.Add({tree.Function(absl::StrCat(i))}, 1);
  EXPECT_LE(tree.nodes().size(), 100);
  v1::Profile profile;
  tree.WriteTo(profile);
  EXPECT_EQ(TotalCost(profile), 1000);
}

TEST(CallTreeTest, ShortensDeepStacks) {
  CallTree tree;
  std::vector<int> stack(1000);
  for (int i = 0; i < 1000; ++i) stack[i] = tree.Function(i % 2 ? "a" : "b");
  tree.Add(stack, 1);
  tree.Add(std::vector<int>(1000, tree.Function("r")), 2);
  v1::Profile profile;
  tree.WriteTo(profile);
  EXPECT_OK(model::ValidateProfile(profile));
  EXPECT_EQ(StacksOf(profile).at("r"), 2);
}

TEST(CombineTest, SubtractsStartUp) {
  v1::Profile more = ProfileOf({{"init", 900}, {"a;f", 190}, {"b;f", 20}});
  v1::Profile fewer = ProfileOf({{"init", 900}, {"a;f", 80}, {"b;f", 30}});
  more.set_operations(20);
  fewer.set_operations(10);
  const v1::Profile difference = Subtract(more, fewer);
  EXPECT_EQ(difference.operations(), 10);
  EXPECT_EQ(StacksOf(difference), (Stacks{{"a;f", 100}}));
  EXPECT_EQ(StacksOf(Sum({more, fewer})).at("a;f"), 270);
}

TEST(CombineTest, AttachesAProfileToTheBenchmarkThatItIsNamedAfter) {
  v1::Run run;
  for (const char* name : {"BM_Copy/64", "BM_Copy/64", "a/b", "a_b"}) {
    run.add_measurements()->set_benchmark(name);
  }
  std::vector<v1::Profile> profiles(4);
  profiles[0].set_benchmark("BM_Copy_64");
  profiles[1].set_benchmark("perf");
  profiles[2].set_benchmark("a-b");
  profiles[3].set_benchmark("a_b");
  Attach(profiles, run);
  EXPECT_EQ(run.profiles(0).benchmark(), "BM_Copy/64");
  EXPECT_EQ(run.profiles(1).benchmark(), "");
  EXPECT_EQ(run.profiles(2).benchmark(), "");
  EXPECT_EQ(run.profiles(3).benchmark(), "a_b");
}

TEST(CombineTest, FitsARunsProfilesToTheirLimit) {
  v1::Run run;
  Attach(std::vector<v1::Profile>(15, WideProfile(2800)), run);
  EXPECT_LE(model::ProfileBytes(run), model::kMaxProfileBytes);
  EXPECT_EQ(TotalCost(run.profiles(0)), 2850);
}

TEST(ValidateProfileTest, RefusesWhatIsNoTree) {
  const auto error_after = [](auto damage) {
    v1::Profile profile = ProfileOf({{"a;b", 1}});
    damage(profile);
    return !model::ValidateProfile(profile).ok();
  };
  EXPECT_FALSE(error_after([](auto&) {}));
  EXPECT_TRUE(error_after([](auto& p) { p.set_node_depths(1, 2); }));
  EXPECT_TRUE(error_after([](auto& p) { p.set_node_functions(1, 2); }));
  EXPECT_TRUE(error_after([](auto& p) { p.set_node_depths(1, -1); }));
  EXPECT_TRUE(error_after([](auto& p) { p.set_node_functions(1, -1); }));
  EXPECT_TRUE(error_after([](auto& p) { p.set_node_costs(1, -1); }));
  EXPECT_TRUE(error_after([](auto& p) { p.add_node_costs(1); }));
  EXPECT_TRUE(error_after([](auto& p) { p.set_period(1e300); }));
  EXPECT_TRUE(error_after([](auto& p) { p.set_functions(0, "\xFF"); }));
}

}  // namespace
}  // namespace benchwatch::profile
