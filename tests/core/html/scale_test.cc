#include "core/html/plots/scale.h"

#include <cmath>
#include <string>
#include <vector>

#include "tests/support/matchers.h"

namespace benchwatch::html {
namespace {

using ::testing::ElementsAre;

std::vector<std::string> TickLabels(const Scale& scale, int most) {
  std::vector<std::string> labels;
  for (const Tick& tick : scale.Ticks(most)) labels.push_back(tick.label);
  return labels;
}

TEST(ScaleTest, ALinearAxisHasAMarginOfSixPercentAtEachEnd) {
  // From 9.4 to 20.6.
  const Scale scale({10, 20}, "");
  EXPECT_FALSE(scale.logarithmic());
  EXPECT_NEAR(scale.PositionOf(9.4), 0, 1e-12);
  EXPECT_NEAR(scale.PositionOf(15), 0.5, 1e-12);
  EXPECT_NEAR(scale.PositionOf(20.6), 1, 1e-12);
  EXPECT_THAT(TickLabels(scale, 6),
              ElementsAre("10", "12", "14", "16", "18", "20"));
  EXPECT_THAT(TickLabels(scale, 3), ElementsAre("10", "15", "20"));
}

TEST(ScaleTest, TheMarginDoesNotReachBelowZero) {
  EXPECT_EQ(Scale({0, 10}, "").PositionOf(0), 0);
}

TEST(ScaleTest, ATinyChangeStaysTiny) {
  const Scale scale({99.9, 100}, "");
  // The axis spans 4% of 100.
  EXPECT_NEAR(scale.PositionOf(100) - scale.PositionOf(99.9), 0.1 / 4, 1e-9);
}

TEST(ScaleTest, IsLogarithmicForPositiveValuesBeyondAFactorOfTwenty) {
  EXPECT_FALSE(Scale({1, 20}, "").logarithmic());
  EXPECT_FALSE(Scale({0, 1000}, "").logarithmic());
  EXPECT_TRUE(Scale({1, 21}, "").logarithmic());
  const Scale scale({1, 10'000}, "");
  EXPECT_NEAR(scale.PositionOf(100), 0.5, 1e-12);
  EXPECT_THAT(TickLabels(scale, 5),
              ElementsAre("1", "10", "100", "1,000", "10,000"));
}

TEST(ScaleTest, TicksAreRoundInTheUnitThatIsPrinted) {
  EXPECT_THAT(TickLabels(Scale({0.001, 0.002}, "s"), 3),
              ElementsAre("1 ms", "1.5 ms", "2 ms"));
  EXPECT_THAT(TickLabels(Scale({600, 1200}, "s"), 3),
              ElementsAre("10m 00s", "15m 00s", "20m 00s"));
  EXPECT_THAT(
      TickLabels(Scale({1 << 10, 1 << 20}, "B"), 6),
      ElementsAre("1 KiB", "4 KiB", "16 KiB", "64 KiB", "256 KiB", "1 MiB"));
}

TEST(ScaleTest, ExtremeValuesStayOnTheAxis) {
  const std::vector<std::vector<double>> cases = {
      {0}, {5}, {-3, -3}, {-1.7e308, 1.7e308}, {1e-300, 1e300}};
  for (const std::vector<double>& values : cases) {
    const Scale scale(values, "s");
    for (const double value : values)
      EXPECT_LE(std::abs(scale.PositionOf(value) - 0.5), 0.5) << value;
    EXPECT_LE(scale.Ticks(6).size(), 6U);
  }
}

}  // namespace
}  // namespace benchwatch::html
