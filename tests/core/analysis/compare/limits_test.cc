#include "core/analysis/compare/limits.h"

#include <string>
#include <vector>

#include "gtest/gtest.h"
#include "tests/core/analysis/compare/fixtures.h"
#include "tests/support/matchers.h"

namespace benchwatch::analysis::comparison {
namespace {

std::vector<v1::Row> UnderRule(const std::string& rule,
                               const model::Runs& runs) {
  return CheckLimits(
      runs, test::FromText<v1::Policy>("rules { name: 'r' " + rule + "}"));
}

v1::Verdict UnderBudgetOfTwo(double value, const std::string& fields = "",
                             const std::string& selector = "") {
  return UnderRule("budget { value: 2 }" + selector, RepeatsOf({value}, fields))
      .at(0)
      .verdict();
}

TEST(Limits, ABudgetIsACeilingOrAFloor) {
  EXPECT_EQ(UnderBudgetOfTwo(2), v1::VERDICT_UNCHANGED);
  EXPECT_EQ(UnderBudgetOfTwo(2.01), v1::VERDICT_REGRESSION);
  EXPECT_EQ(UnderBudgetOfTwo(3, "unit: '1/s'"), v1::VERDICT_UNCHANGED);
  EXPECT_EQ(UnderBudgetOfTwo(1, "unit: '1/s'"), v1::VERDICT_REGRESSION);
}

TEST(Limits, AnAuxiliaryMetricGatesOnlyWhereTheRuleNamesIt) {
  const std::string wall = "metric: 'wall' auxiliary: true";
  EXPECT_EQ(UnderBudgetOfTwo(3, wall), v1::VERDICT_CHANGED);
  EXPECT_EQ(UnderBudgetOfTwo(3, wall, "selector { metric: 'wall' }"),
            v1::VERDICT_REGRESSION);
}

TEST(Limits, ATimeOutDoesNotKeepABudget) {
  const std::vector<v1::Row> rows = UnderRule(
      "budget { value: 2 }", TrialsFile({}, "status: STATUS_TIMED_OUT"));
  EXPECT_EQ(rows.at(0).verdict(), v1::VERDICT_FAILED);
  EXPECT_EQ(rows.at(0).rule(), "r");
}

TEST(Limits, ARatioNeedsTheOtherVariantWhichHasNoRowItself) {
  const std::string rule = "ratio { against { key: 'v' value: 'a' } limit: 3 }";
  const auto rate = [](const std::string& variant) {
    return "unit: '1/s' parameters { key: 'v' value: '" + variant + "' }";
  };
  model::Runs runs = RepeatsOf({10}, rate("b"));
  EXPECT_EQ(UnderRule(rule, runs).at(0).verdict(), v1::VERDICT_INCONCLUSIVE);
  AddToRepeats(runs, {40}, rate("a"));
  AddToRepeats(runs, {20}, rate("c"));
  const std::vector<v1::Row> rows = UnderRule(rule, runs);
  ASSERT_EQ(rows.size(), 2U);
  EXPECT_EQ(rows[0].verdict(), v1::VERDICT_REGRESSION);
  EXPECT_EQ(rows[0].reason(), "4 times as bad as v=a, where the limit is 3");
  EXPECT_EQ(rows[1].verdict(), v1::VERDICT_UNCHANGED);
}

}  // namespace
}  // namespace benchwatch::analysis::comparison
