#include "core/report/headline.h"

#include <string>

#include "tests/support/matchers.h"

namespace benchwatch::report {
namespace {

std::string HeadlineOf(const std::string& fields) {
  return Headline(test::FromText<v1::Comparison>(fields))
      .Render(/*color=*/false);
}

TEST(HeadlineTest, CountsBenchmarksAndNotTheirMetrics) {
  EXPECT_EQ(
      HeadlineOf(R"pb(
        verdict: VERDICT_REGRESSION
        rows { benchmark: "a" metric: "time" verdict: VERDICT_REGRESSION }
        rows { benchmark: "a" metric: "size" verdict: VERDICT_REGRESSION }
        rows { benchmark: "b" metric: "time" verdict: VERDICT_UNCHANGED }
        rows { benchmark: "c" metric: "time" verdict: VERDICT_MISSING }
        rows { benchmark: "c" metric: "size" verdict: VERDICT_MISSING })pb"),
      "✗ Regression: 1 of 2 benchmarks got worse; 1 benchmark is missing");
}

TEST(HeadlineTest, SaysHowBlindTheRunWas) {
  EXPECT_EQ(HeadlineOf(R"pb(
              verdict: VERDICT_UNCHANGED
              rows {
                benchmark: "a"
                verdict: VERDICT_UNCHANGED
                detectable_change: 1.4
              }
              rows {
                benchmark: "b"
                verdict: VERDICT_UNCHANGED
                detectable_change: 0.6
                direction: DIRECTION_HIGHER_IS_BETTER
              }
              rows {
                benchmark: "c"
                verdict: VERDICT_UNCHANGED
                detectable_change: 0.6
              }
              rows { benchmark: "d" verdict: VERDICT_INCONCLUSIVE })pb"),
            "✓ No regression: no change beyond noise in 3 benchmarks; 2 "
            "benchmarks could have doubled unseen; 1 benchmark was not judged");
}

TEST(HeadlineTest, NeverSaysNoChangeAboveARowThatGotWorse) {
  const auto above = [](const std::string& fields) {
    return HeadlineOf(
        "verdict: VERDICT_UNCHANGED rows { benchmark: 'a' verdict: "
        "VERDICT_UNCHANGED } "
        "rows { benchmark: 'b' direction: DIRECTION_LOWER_IS_BETTER base { "
        "value: 1 } head { value: 1.5 } change: 0.5 " +
        fields + "}");
  };
  EXPECT_EQ(above("verdict: VERDICT_CHANGED auxiliary: true"),
            "✓ No regression: 1 benchmark passed; 1 benchmark got worse in a "
            "metric that does not gate");
  EXPECT_EQ(above("verdict: VERDICT_UNCHANGED rule: 'r' interval { low: 0.4 }"),
            "✓ No regression: 2 benchmarks passed; 1 benchmark got worse "
            "within its threshold");
  EXPECT_EQ(above("verdict: VERDICT_INCONCLUSIVE"),
            "✓ No regression: 1 benchmark passed; 1 benchmark was not judged");
}

}  // namespace
}  // namespace benchwatch::report
