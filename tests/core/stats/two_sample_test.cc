#include "core/stats/significance/two_sample.h"

#include <random>
#include <vector>

#include "gtest/gtest.h"

namespace benchwatch::stats {
namespace {

TestResult JudgeBatches(const Batches& base, const Batches& head,
                        TwoSampleOptions options = {.min_change = 0.02,
                                                    .prior_noise = 0.02}) {
  StudentTable student;
  return JudgeTwoSamples(base, head, options, student);
}

TEST(TwoSample, GivesTheTextbookInterval) {
  // Squares 2 + 2 + 1 over 5 degrees make a variance of 1, so the standard
  // error is sqrt(2/3), and t is 2.570582.
  const TestResult result =
      JudgeBatches({{1, 2, 3}}, {{5, 6, 7}}, {.prior_noise = 1});
  EXPECT_DOUBLE_EQ(result.base, 2);
  EXPECT_DOUBLE_EQ(result.head, 6);
  EXPECT_NEAR(result.low, 4 - 2.098871, 1e-5);
  EXPECT_NEAR(result.high, 4 + 2.098871, 1e-5);
  EXPECT_EQ(result.conclusion, Conclusion::kWorse);
}

TEST(TwoSample, CallsExactlyTheChangesThatItSaysItCanDetect) {
  const std::vector<double> base = {0, 0.02, -0.01, 0.03, -0.02};
  const auto shifted = [&](double shift) {
    std::vector<double> head = base;
    for (double& value : head) value += shift;
    return JudgeBatches({base}, {head});
  };
  const double limit = shifted(0).detectable;
  EXPECT_EQ(shifted(0).conclusion, Conclusion::kSame);
  EXPECT_EQ(shifted(limit * 0.99).conclusion, Conclusion::kSuspect);
  EXPECT_EQ(shifted(limit * 1.01).conclusion, Conclusion::kWorse);
  EXPECT_EQ(shifted(-limit * 1.01).conclusion, Conclusion::kBetter);
}

TEST(TwoSample, AColdStartHidesNothing) {
  EXPECT_EQ(JudgeBatches({{3, 0, 0.01, -0.01, 0, 0.02, 0, 0.01}},
                         {{3, 0.2, 0.21, 0.19, 0.2, 0.22, 0.2, 0.21}})
                .conclusion,
            Conclusion::kWorse);
}

TEST(TwoSample, BatchesThatDisagreeOutweighTheirValues) {
  const auto batch = [](double level) { return std::vector(20, level); };
  EXPECT_EQ(
      JudgeBatches({batch(0), batch(0.2)}, {batch(0.1), batch(0.3)}).conclusion,
      Conclusion::kSame);
}

TEST(TwoSample, KeepsItsRateOverAReportOfTwentyRows) {
  constexpr int kReports = 1000;
  constexpr int kRows = 20;
  std::mt19937 random(1);
  std::normal_distribution<double> noise(0, 0.1);
  const auto draw = [&] {
    Batches side(1);
    for (int i = 0; i < 5; ++i) side[0].push_back(noise(random));
    return side;
  };
  StudentTable student;
  int alarms = 0;
  for (int row = 0; row < kReports * kRows; ++row) {
    const Batches base = draw();
    alarms +=
        JudgeTwoSamples(base, draw(),
                        {.share = 1.0 / kRows, .prior_noise = 0.1}, student)
            .conclusion == Conclusion::kWorse;
  }
  EXPECT_GE(alarms, 1);
  EXPECT_LE(alarms, kReports / 50);
}

}  // namespace
}  // namespace benchwatch::stats
