#include "core/report/comparison_notes.h"
#include "core/report/finding_rows.h"
#include "tests/support/matchers.h"

namespace benchwatch::report {
namespace {

TEST(LossesTest, AFallIsCalledALossOnlyWhereHigherIsBetter) {
  auto finding = test::FromText<v1::Finding>(
      "kind: KIND_STEP effect: EFFECT_REGRESSION change: -0.2");
  EXPECT_EQ(DescribeChange(finding).Render(false), "-20.0% (worse)");
  EXPECT_EQ(ExplainFinding(finding), "higher is better");
  finding.set_effect(v1::EFFECT_IMPROVEMENT);
  EXPECT_EQ(DescribeChange(finding).Render(false), "-20.0%");
  EXPECT_EQ(ExplainFinding(finding), "");

  auto row = test::FromText<v1::Row>(
      "verdict: VERDICT_REGRESSION direction: DIRECTION_HIGHER_IS_BETTER "
      "change: -0.2");
  EXPECT_THAT(ExplainRow(row), testing::HasSubstr("higher is better"));
  row.set_direction(v1::DIRECTION_LOWER_IS_BETTER);
  EXPECT_EQ(ExplainRow(row), "");
}

}  // namespace
}  // namespace benchwatch::report
