#include "core/policy/warnings.h"

#include <string>
#include <vector>

#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "tests/support/matchers.h"

namespace benchwatch::policy {
namespace {

using ::testing::ElementsAre;
using ::testing::IsEmpty;

// The warnings for two files, which are the same once those are packed.
std::vector<std::string> IdleInTwoFiles(const std::string& policy_text) {
  const auto policy = test::FromText<v1::Policy>(policy_text);
  model::Runs old;
  *old.Add() = test::FromText<v1::Run>(
      "measurements { benchmark: 'size' unit: 'B' value: 1 }");
  model::Runs young;
  *young.Add() = test::FromText<v1::Run>(R"(
      environment: "lab"
      measurements {
        benchmark: "sort" unit: "s" value: 1 parameters { key: "vm" value: "a" }
      })");
  const std::vector<std::string> warnings =
      FindUnusedRules(policy, {&old, &young});

  return warnings;
}

TEST(IdleRules, AreNotThoseThatFitAnyFileUnderItsNewNames) {
  EXPECT_THAT(IdleInTwoFiles(R"(
      expected_environments: "moon"
      renames { from { benchmark: "sort" } benchmark: "order" }
      rules { selector { benchmark: "size" } budget { value: 2 } baseline_from: "v9" }
      rules { selector { environment: "lab" } budget { value: 2 unit: "s" } }
      rules {
        selector { benchmark: "order" }
        ratio { against { key: "vm" value: "b" } limit: 2 }
      })"),
              IsEmpty());
}

TEST(IdleRules, MatchNothing) {
  EXPECT_THAT(IdleInTwoFiles(R"(
      renames { from { benchmark: "gone" } benchmark: "here" }
      rules { name: "r" selector { benchmark: "size" environment: "lab" } })"),
              ElementsAre(R"(the rename from "gone" matches no series)",
                          R"(the rule "r" matches no series)"));
}

TEST(IdleRules, HaveALimitThatFitsNothingThatTheyMatch) {
  EXPECT_THAT(
      IdleInTwoFiles(R"(
      rules { name: "b" selector { benchmark: "size" } budget { value: 2 unit: "s" } }
      rules { name: "r" ratio { against { key: "vn" value: "b" } limit: 2 } })"),
      ElementsAre(
          R"(the rule "b" matches no series in its budget's unit, "s", only in "B")",
          R"(the rule "r" matches no other variant to hold against "vn=b")"));
}

}  // namespace

}  // namespace benchwatch::policy
