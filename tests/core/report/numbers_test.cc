#include "core/report/numbers.h"

#include "gtest/gtest.h"

namespace benchwatch::report {
namespace {

TEST(FormatValueTest, ChoosesAUnitThatFits) {
  EXPECT_EQ(FormatValue(0.00123449, "s"), "1.234 ms");
  EXPECT_EQ(FormatValue(-4.2e-8, "s"), "-42.00 ns");
  EXPECT_EQ(FormatValue(0, "s"), "0 s");
  EXPECT_EQ(FormatValue(9000, "s"), "2h 30m");
  EXPECT_EQ(FormatValue(125, "s"), "2m 05s");
  EXPECT_EQ(FormatValue(512, "B"), "512 B");
  EXPECT_EQ(FormatValue(3 << 20, "B/s"), "3.000 MiB/s");
  EXPECT_EQ(FormatValue(2.5e6, "1/s"), "2.500M/s");
  EXPECT_EQ(FormatValue(123456, "count"), "123,456");
  EXPECT_EQ(FormatValue(0.25, "score"), "0.25 score");
}

TEST(FormatValueTest, RoundsUpIntoTheNextUnit) {
  EXPECT_EQ(FormatValue(0.00099999, "s"), "1.000 ms");
  EXPECT_EQ(FormatValue(9.9999, "s"), "10.00 s");
  EXPECT_EQ(FormatValue(3599.7, "s"), "1h 00m");
}

TEST(FormatValueTest, StaysShortAtTheExtremes) {
  EXPECT_EQ(FormatValue(1e300, "s"), "1e+300 s");
  EXPECT_EQ(FormatValue(1e-20, "s"), "1e-08 ps");
  EXPECT_LE(FormatChange(1e300).size(), 12U);
  EXPECT_LE(FormatChange(-1e300).size(), 12U);
}

TEST(FormatChangeTest, IsASignedPercentageOrAFactor) {
  EXPECT_EQ(FormatChange(0.123), "+12.3%");
  EXPECT_EQ(FormatChange(-0.5), "-50.0%");
  EXPECT_EQ(FormatChange(1.5), "+150%");
  EXPECT_EQ(FormatChange(0.0002), "+0.02%");
  EXPECT_EQ(FormatChange(42999), "43,000×");
}

TEST(FormatIntervalTest, HasDecimalsWhereItIsNarrow) {
  v1::Interval interval;
  interval.set_low(0.298);
  interval.set_high(0.302);
  EXPECT_EQ(FormatInterval(interval), "+29.8% to +30.2%");
  interval.set_high(0.4);
  EXPECT_EQ(FormatInterval(interval), "+30% to +40%");
  interval.set_low(8.79);
  interval.set_high(9.2);
  EXPECT_EQ(FormatInterval(interval), "9.8× to 10×");
}

TEST(FormatCountTest, GroupsDigitsAndInflects) {
  EXPECT_EQ(FormatCount(1, "run"), "1 run");
  EXPECT_EQ(FormatCount(1234567, "run"), "1,234,567 runs");
  EXPECT_EQ(FormatInteger(-123), "-123");
}

TEST(ShortRevisionTest, ShortensOnlyHashes) {
  EXPECT_EQ(ShortRevision(std::string(40, 'a')), "aaaaaaaaaa");
  EXPECT_EQ(ShortRevision("20240301120000"), "20240301120000");
}

}  // namespace
}  // namespace benchwatch::report
