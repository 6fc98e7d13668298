#include "core/stats/numerics/order.h"

#include <algorithm>
#include <random>
#include <vector>

#include "gtest/gtest.h"

namespace benchwatch::stats {
namespace {

TEST(OrderStatistics, InterpolateBetweenRanks) {
  EXPECT_EQ(Median({5}), 5);
  EXPECT_EQ(Median({4, 1, 3, 2}), 2.5);
  EXPECT_EQ(Quantile({30, 10, 20}, 0), 10);
  EXPECT_EQ(Quantile({30, 10, 20}, 0.75), 25);
  EXPECT_EQ(Quantile({30, 10, 20}, 1), 30);
}

TEST(OrderStatistics, AgreeWithSortingWhateverTheTiesAndOrder) {
  std::mt19937 random(1);
  for (const int distinct : {1, 2, 5, 1000}) {
    std::vector<double> values(129);
    for (double& value : values)
      value = static_cast<double>(random() % distinct);
    std::vector<double> sorted = values;
    std::ranges::sort(sorted);
    for (int rank = 0; rank <= 128; ++rank) {
      EXPECT_EQ(Quantile(values, rank / 128.0), sorted[rank]);
      EXPECT_EQ(Quantile(sorted, rank / 128.0), sorted[rank]);
      if (rank == 128) break;
      EXPECT_EQ(Quantile(values, (rank + 0.5) / 128),
                (sorted[rank] + sorted[rank + 1]) / 2);
    }
  }
}

TEST(OrderStatistics, AMedianIsRoundedOnceAndNeverOverflows) {
  EXPECT_EQ(Median({0.1, 0.7}), (0.1 + 0.7) / 2);
  EXPECT_EQ(Median({1.7e308, 1.7e308}), 1.7e308);
}

TEST(OrderStatistics, AMedianIsTheMiddleOfTheSortedValues) {
  std::mt19937 random(1);
  for (size_t count = 1; count < 300; ++count) {
    for (const unsigned distinct : {1U, 2U, 7U, 1'000'000U}) {
      std::vector<double> values(count);
      for (double& value : values)
        value = static_cast<double>(random() % distinct);
      const double median = Median(values);
      std::ranges::sort(values);
      ASSERT_EQ(median, (values[(count - 1) / 2] + values[count / 2]) / 2);
      ASSERT_EQ(Median(values), median);
    }
  }
}

TEST(OrderStatistics, RelativeScatterIgnoresOutliers) {
  EXPECT_NEAR(RelativeScatter({9, 10, 10, 11, 500}), 0.14826, 1e-9);
}

TEST(OrderStatistics, NeighbourNoiseIgnoresSteps) {
  std::mt19937 random(1);
  std::normal_distribution<double> noise(0, 2);
  std::vector<double> values(4000);
  for (int i = 0; double& value : values) {
    value = noise(random) + (i++ % 1000 < 500 ? 0 : 100);
  }
  EXPECT_NEAR(NeighbourNoise(values), 2, 0.1);
  EXPECT_EQ(NeighbourNoise({3}), 0);
}

}  // namespace
}  // namespace benchwatch::stats
