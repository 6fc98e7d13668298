// Calibration: how often each kind of series gives the right changes.
#include "core/stats/change_points/changes.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <random>
#include <vector>

#include "core/stats/change_points/steps.h"
#include "gtest/gtest.h"

namespace benchwatch::stats {
namespace {

class ChangeCalibration : public testing::Test {
 protected:
  static constexpr double kMinStep = 0.02;

  double Normal(double deviation) {
    return deviation * std::normal_distribution<double>()(random_);
  }
  bool Chance(double share) {
    return std::bernoulli_distribution(share)(random_);
  }
  // 2% noise, and one run in twenty slowed by 30% or so.
  double CiNoise() {
    return Normal(0.02) +
           (Chance(0.05) ? std::exponential_distribution<double>(3)(random_)
                         : 0);
  }

  // The share of 100 series whose changes are as `expected`.
  static double ShareOf(int length, const std::function<double(int)>& value_at,
                        const std::function<bool(const Changes&)>& expected) {
    int count = 0;
    for (int round = 0; round < 100; ++round) {
      std::vector<double> values(length);
      for (int i = 0; i < length; ++i) values[i] = value_at(i);
      if (expected(FindChanges(values, {}, kMinStep))) ++count;
    }
    return count / 100.0;
  }

  static bool NothingConfirmed(const Changes& changes) {
    return changes.drifts.empty() && changes.spreads.empty() &&
           (changes.steps.empty() || changes.steps.front().provisional);
  }

  static std::function<bool(const Changes&)> OneStepAt(int at) {
    return [at](const Changes& changes) {
      return changes.steps.size() == 1 && changes.drifts.empty() &&
             !changes.steps[0].provisional &&
             std::abs(changes.steps[0].place.likeliest - at) <= 1;
    };
  }

 private:
  std::mt19937 random_{1};
};

TEST_F(ChangeCalibration, SpikyNoiseIsQuiet) {
  for (const int length : {12, 150}) {
    EXPECT_GE(ShareOf(
                  length, [&](int) { return CiNoise(); }, NothingConfirmed),
              0.98);
  }
}

TEST_F(ChangeCalibration, NoiseIsNotConfirmedAsItArrives) {
  int alarmed = 0;
  for (int round = 0; round < 20; ++round) {
    std::vector<double> values;
    bool quiet = true;
    while (values.size() < 60) {
      values.push_back(CiNoise());
      quiet &= NothingConfirmed(FindChanges(values, {}, kMinStep));
    }
    if (!quiet) ++alarmed;
  }
  EXPECT_LE(alarmed, 1);
}

TEST_F(ChangeCalibration, TwoModesAreQuiet) {
  for (const double share : {0.2, 0.5}) {
    const auto value = [&](int) {
      return Normal(0.01) + (Chance(share) ? 0.22 : 0);
    };
    EXPECT_GE(ShareOf(100, value, NothingConfirmed), 0.96);
  }
}

TEST_F(ChangeCalibration, FindsAStepUnderSeveralModes) {
  const auto value = [&](int i) {
    const double mode = Chance(0.4) ? 0 : (Chance(0.5) ? 0.2 : 0.45);
    return Normal(0.01) + mode + (i < 100 ? 0 : 0.3);
  };
  EXPECT_GE(ShareOf(200, value,
                    [](const Changes& changes) {
                      return changes.steps.size() == 1 &&
                             std::abs(changes.steps[0].place.likeliest - 100) <
                                 9;
                    }),
            0.6);
}

TEST_F(ChangeCalibration, ACoarseTimerIsQuietUntilItMoves) {
  const auto ticks = [&](double mean) {
    return std::log(std::round(mean + Normal(0.3)));
  };
  EXPECT_GE(
      ShareOf(100, [&](int) { return ticks(8.25); }, NothingConfirmed), 0.97);
  EXPECT_GE(ShareOf(
                100, [&](int i) { return ticks(i < 50 ? 8.25 : 10.25); },
                OneStepAt(50)),
            0.95);
}

TEST_F(ChangeCalibration, WanderingIsMostlyQuiet) {
  double level = 0;
  const auto value = [&](int) {
    level = 0.9 * level + Normal(0.007);
    return level + Normal(0.01);
  };
  EXPECT_GE(ShareOf(200, value, NothingConfirmed), 0.6);
}

TEST_F(ChangeCalibration, FindsAStepOfThreeDeviations) {
  EXPECT_GE(ShareOf(
                100, [&](int i) { return CiNoise() + (i < 60 ? 0 : 0.06); },
                OneStepAt(60)),
            0.88);
}

TEST_F(ChangeCalibration, ConfirmsAClearStepInAShortHistory) {
  for (const int side : {4, 6}) {
    const auto value = [&](int i) { return CiNoise() + (i < side ? 0 : 0.6); };
    EXPECT_GE(ShareOf(2 * side, value, OneStepAt(side)), 0.92) << side;
  }
}

TEST_F(ChangeCalibration, FindsAStepIntoMuchWiderNoise) {
  const auto value = [&](int i) {
    return i < 50 ? Normal(0.003) : 0.7 + Normal(0.1);
  };
  EXPECT_GE(ShareOf(56, value, OneStepAt(50)), 0.95);
}

TEST_F(ChangeCalibration, RangesAndIntervalsHoldTheTruth) {
  const auto value = [&](int i) { return Normal(0.02) + (i < 30 ? 0 : 0.06); };
  EXPECT_GE(ShareOf(60, value,
                    [](const Changes& changes) {
                      return !changes.steps.empty() &&
                             changes.steps[0].place.earliest <= 30 &&
                             changes.steps[0].place.latest >= 30;
                    }),
            0.96);
  EXPECT_GE(ShareOf(60, value,
                    [](const Changes& changes) {
                      if (changes.steps.empty()) return false;
                      const Step& step = changes.steps[0];
                      return std::abs(step.after - step.before - 0.06) <=
                             step.margin;
                    }),
            0.9);
}

TEST_F(ChangeCalibration, AClearStepHasAnExactPlace) {
  EXPECT_GE(ShareOf(
                60, [&](int i) { return Normal(0.005) + (i < 40 ? 0 : 0.3); },
                [](const Changes& changes) {
                  return changes.steps.size() == 1 &&
                         changes.steps[0].place.earliest == 40 &&
                         changes.steps[0].place.latest == 40;
                }),
            0.97);
}

TEST_F(ChangeCalibration, ACreepIsOneDrift) {
  EXPECT_GE(ShareOf(
                120, [&](int i) { return CiNoise() + 0.002 * i; },
                [](const Changes& changes) {
                  return changes.drifts.size() == 1 && changes.steps.empty();
                }),
            0.9);
}

TEST_F(ChangeCalibration, SmallStairsOfAQuietSeriesAreOneDrift) {
  for (const double noise : {0.0, 0.003}) {
    const auto value = [&](int i) {
      return noise * Normal(1) + 0.015 * std::floor(i / 20.0);
    };
    EXPECT_GE(ShareOf(200, value,
                      [](const Changes& changes) {
                        return changes.drifts.size() == 1 &&
                               changes.drifts[0].onset.latest >= 20 &&
                               changes.steps.empty();
                      }),
              0.9)
        << noise;
  }
}

TEST_F(ChangeCalibration, AStepThatIsSlowlyWonBackIsAStepAndADrift) {
  const auto value = [&](int i) {
    return Normal(0.01) + (i < 60 ? 0 : std::max(0.0, 0.4 - 0.005 * (i - 60)));
  };
  EXPECT_GE(ShareOf(180, value,
                    [](const Changes& changes) {
                      return changes.steps.size() == 1 &&
                             changes.drifts.size() == 1;
                    }),
            0.9);
}

TEST_F(ChangeCalibration, AQuickRevertDoesNotUnsayTheStep) {
  for (const int slow : {4, 6, 8}) {
    for (const int mended : {1, 2, 3}) {
      const auto value = [&](int i) {
        return Normal(0.01) + (i >= 38 && i < 38 + slow ? 0.4 : 0);
      };
      EXPECT_GE(ShareOf(38 + slow + mended, value,
                        [](const Changes& changes) {
                          return !changes.steps.empty() &&
                                 !changes.steps[0].provisional &&
                                 changes.steps[0].place.likeliest == 38;
                        }),
                0.95)
          << slow << " " << mended;
    }
  }
}

TEST_F(ChangeCalibration, TwoStepsInQuickSuccessionAreBothInTheRange) {
  const auto value = [&](int i) {
    return Normal(0.003) + (i < 40 ? 0 : 0.7) + (i < 42 ? 0 : 0.1);
  };
  EXPECT_GE(ShareOf(100, value,
                    [](const Changes& changes) {
                      return OneStepAt(40)(changes) &&
                             changes.steps[0].place.earliest == 40 &&
                             changes.steps[0].place.latest == 42;
                    }),
            0.95);
}

TEST_F(ChangeCalibration, ASmallStepJustBeforeALargeOneIsInItsRange) {
  const auto value = [&](int i) {
    return Normal(0.003) + (i < 40 ? 0 : 0.1) + (i < 43 ? 0 : 0.7);
  };
  EXPECT_GE(ShareOf(100, value,
                    [](const Changes& changes) {
                      return changes.steps.size() == 1 &&
                             changes.steps[0].place.earliest == 40 &&
                             changes.steps[0].place.latest == 43;
                    }),
            0.95);
}

TEST_F(ChangeCalibration, ANewSlowModeIsOneChangeOfSpread) {
  const auto value = [&](int i) {
    return Normal(0.02) + (i >= 60 && Chance(0.3) ? 0.7 : 0);
  };
  EXPECT_GE(ShareOf(120, value,
                    [](const Changes& changes) {
                      return changes.spreads.size() == 1 &&
                             changes.steps.empty();
                    }),
            0.93);
}

TEST(FitLevels, IgnoresSpikesAndSmallSteps) {
  const std::vector<double> values = {0, 0, 9, 0,    0,    0,    1,    1,   1,
                                      1, 1, 1, 1.01, 1.01, 1.01, 1.01, 1.01};
  const std::vector<Segment> segments = FitLevels(values, 0.02);
  ASSERT_EQ(segments.size(), 2);
  EXPECT_EQ(segments[1].begin, 6);
  EXPECT_EQ(segments[1].level, 1);
  EXPECT_EQ(Residuals(values, segments)[2], 9);
  EXPECT_TRUE(FitLevels({}, 0.02).empty());
  EXPECT_EQ(FitLevels({3}, 0.02).size(), 1);
}

}  // namespace
}  // namespace benchwatch::stats
