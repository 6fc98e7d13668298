#include "core/stats/change_points/suite.h"

#include <algorithm>
#include <functional>
#include <numeric>
#include <random>
#include <vector>

#include "gtest/gtest.h"

namespace benchwatch::stats {
namespace {

class SuiteChanges : public testing::Test {
 protected:
  static constexpr int kSeries = 20;

  double Normal(double deviation) {
    return deviation * std::normal_distribution<double>()(random_);
  }

  // The changes of series that have these levels, and noise of their machine
  // and of their own.
  std::vector<Changes> Find(int length, double machine_noise, double own_noise,
                            const std::function<double(int, int)>& level_at) {
    std::vector<int> commits(length);
    std::iota(commits.begin(), commits.end(), 0);
    std::vector<std::vector<double>> values(kSeries);
    for (const int commit : commits) {
      const double machine = Normal(machine_noise);
      for (int s = 0; s < kSeries; ++s) {
        values[s].push_back(level_at(s, commit) + machine + Normal(own_noise));
      }
    }
    std::vector<SuiteSeries> suite;
    suite.reserve(kSeries);
    for (const std::vector<double>& own : values) {
      suite.push_back({.values = own, .min_step = 0.02, .commits = commits});
    }
    return FindSuiteChanges(suite, 1);
  }

  // How many series have a confirmed step at just that commit.
  static int CountStepsAt(const std::vector<Changes>& all, int commit) {
    int count = 0;
    for (const Changes& changes : all) {
      for (const Step& step : changes.steps) {
        count += !step.provisional && step.place.likeliest == commit;
      }
    }
    return count;
  }

 private:
  std::mt19937 random_{1};
};

TEST_F(SuiteChanges, AStepFarBelowTheMachinesNoiseIsFound) {
  const std::vector<Changes> all = Find(100, 0.1, 0.005, [](int s, int commit) {
    return s == 7 && commit >= 60 ? 0.05 : 0;
  });
  EXPECT_EQ(CountStepsAt(all, 60), 1);
  EXPECT_EQ(std::ranges::count_if(
                all, [](const Changes& one) { return !one.steps.empty(); }),
            1);
}

TEST_F(SuiteChanges, AStepInAllOrHalfOfTheSeriesIsNotTakenForNoise) {
  for (const int stepping : {kSeries, kSeries / 2}) {
    const std::vector<Changes> all =
        Find(100, 0.03, 0.01, [&](int s, int commit) {
          return s < stepping && commit >= 60 ? 0.2 : 0;
        });
    EXPECT_EQ(CountStepsAt(all, 60), stepping);
  }
}

TEST_F(SuiteChanges, ADriftInAllSeriesStays) {
  const auto level = [](int /*series*/, int commit) { return 0.003 * commit; };
  for (const Changes& changes : Find(120, 0.02, 0.005, level)) {
    EXPECT_EQ(changes.drifts.size(), 1);
    EXPECT_TRUE(changes.steps.empty());
  }
}

TEST_F(SuiteChanges, ASlowLastRunIsProvisional) {
  const auto level = [](int /*series*/, int commit) {
    return commit == 59 ? 0.5 : 0;
  };
  for (const Changes& changes : Find(60, 0.02, 0.005, level)) {
    ASSERT_EQ(changes.steps.size(), 1);
    EXPECT_TRUE(changes.steps[0].provisional);
  }
}

TEST_F(SuiteChanges, ASlowModeOfAllSeriesIsStillAChangeOfSpread) {
  const auto level = [](int /*series*/, int commit) {
    return commit >= 60 && commit % 3 == 0 ? 0.7 : 0;
  };
  for (const Changes& changes : Find(120, 0.01, 0.005, level)) {
    EXPECT_EQ(changes.spreads.size(), 1);
  }
}

TEST_F(SuiteChanges, SmallStepsArePlacedTogetherAndAClearOneApart) {
  const std::vector<Changes> all = Find(100, 0, 0.02, [](int s, int commit) {
    if (s == 0) return commit >= 51 ? 0.5 : 0;
    return commit >= 50 ? 0.05 : 0;
  });
  EXPECT_GE(CountStepsAt(all, 50), kSeries - 3);
  EXPECT_EQ(all[0].steps.at(0).place.likeliest, 51);
}

}  // namespace
}  // namespace benchwatch::stats
