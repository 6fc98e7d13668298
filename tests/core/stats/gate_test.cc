// Seeded calibration: rates over many simulated suites. The bounds leave room
// for another standard library's random numbers.
#include "core/stats/gate/gate.h"

#include <algorithm>
#include <cmath>
#include <random>
#include <vector>

#include "core/stats/gate/evidence.h"
#include "gtest/gtest.h"

namespace benchwatch::stats {
namespace {

struct SimulatedSuite {
  int size = 12;
  int commits = 30;
  int runs = 1;
  // Of the speed of each run's machine, which some series feel more.
  double machine_noise = 0.03;
  // How much slower the second of two kinds of machine is.
  double machine_gap = 0;

  // Noise of 1 to 3%, and one reading in 30 hit by a one-sided spike.
  std::vector<GateSeries> Draw(std::mt19937& random) const {
    std::normal_distribution<double> normal;
    std::bernoulli_distribution spikes(1.0 / 30);
    std::exponential_distribution<double> spike(10);
    std::vector<GateSeries> all_series(size, {.group = 0, .prior_noise = 0.04});
    for (int run = 0; run < commits + runs; ++run) {
      const double speed = machine_noise * normal(random);
      const int kind = run < 2 ? run : static_cast<int>(random() % 2);
      const int machine = machine_gap > 0 ? kind : 0;
      for (int i = 0; i < size; ++i) {
        const double value = i + speed * (0.3 + 1.4 * i / size) +
                             machine * machine_gap * (0.8 + 0.2 * (i % 3)) +
                             0.01 * (1 + i % 3) * normal(random) +
                             (spikes(random) ? spike(random) : 0);
        if (run < commits) {
          all_series[i].past.push_back({run, run, machine, value});
        } else {
          all_series[i].head.push_back({run - commits, 0, machine, value});
        }
      }
    }
    return all_series;
  }
};

void SlowDown(GateSeries& series, double factor) {
  for (RunValue& reading : series.head) reading.value += std::log(factor);
}

Conclusion WorstCall(const GateResult& result) {
  Conclusion worst =
      result.groups[0] ? result.groups[0]->conclusion : Conclusion::kSame;
  for (const TestResult& series : result.all_series) {
    worst = std::max(worst, series.conclusion);
  }
  return worst;
}

// The share of `count` simulated suites for which `holds`.
template <typename Predicate>
double ShareOfSuites(const SimulatedSuite& suite, int count, Predicate holds) {
  std::mt19937 random(7);
  int held = 0;
  for (int i = 0; i < count; ++i) held += holds(suite.Draw(random));
  return static_cast<double>(held) / count;
}

bool RaisesAlarm(const std::vector<GateSeries>& all_series) {
  return WorstCall(JudgeAgainstPast(all_series, {})) == Conclusion::kWorse;
}

bool CatchesOneSeries(std::vector<GateSeries> all_series) {
  SlowDown(all_series[4], 1.5);
  return JudgeAgainstPast(all_series, {}).all_series[4].conclusion ==
         Conclusion::kWorse;
}

bool CatchesWholeGroup(std::vector<GateSeries> all_series) {
  for (GateSeries& series : all_series) SlowDown(series, 1.25);
  return JudgeAgainstPast(all_series, {}).groups[0]->conclusion ==
         Conclusion::kWorse;
}

TEST(Gate, OneRunSeldomAlarmsAndAsksForFewReruns) {
  int alarms = 0;
  const double doubted = ShareOfSuites({}, 100, [&](const auto& all_series) {
    const Conclusion worst = WorstCall(JudgeAgainstPast(all_series, {}));
    alarms += worst == Conclusion::kWorse;
    return worst >= Conclusion::kSuspect;
  });
  EXPECT_LE(alarms, 7);
  EXPECT_LE(doubted, 0.3);
  EXPECT_GE(ShareOfSuites({}, 20, CatchesOneSeries), 0.75);
}

TEST(Gate, RerunsSharpenTheVerdict) {
  EXPECT_LE(ShareOfSuites({.runs = 3}, 60, RaisesAlarm), 0.02);
  EXPECT_GE(ShareOfSuites({.runs = 3}, 20, CatchesOneSeries), 0.95);
  EXPECT_GE(ShareOfSuites({.runs = 3}, 20, CatchesWholeGroup), 0.95);
}

TEST(Gate, TwoKindsOfMachineCostLittle) {
  const SimulatedSuite mixed{.runs = 3, .machine_gap = std::log(1.25)};
  EXPECT_LE(ShareOfSuites(mixed, 60, RaisesAlarm), 0.02);
  EXPECT_GE(ShareOfSuites(mixed, 20, CatchesOneSeries), 0.9);
  EXPECT_GE(ShareOfSuites(mixed, 20, CatchesWholeGroup), 0.9);
}

TEST(Gate, AShortPastWidensTheLimits) {
  for (const int commits : {2, 4, 10}) {
    EXPECT_LE(ShareOfSuites({.commits = commits}, 60, RaisesAlarm), 0.07)
        << commits;
  }
}

TEST(Gate, TellsEvenlySlowerCodeFromASlowMachine) {
  const SimulatedSuite hosted{.size = 20, .runs = 3, .machine_noise = 0.3};
  EXPECT_LE(ShareOfSuites(hosted, 30, RaisesAlarm), 0.04);
  EXPECT_GE(ShareOfSuites(hosted, 20, CatchesWholeGroup), 0.8);
}

TEST(Gate, IntervalsCoverTheTrueChange) {
  const double covered =
      ShareOfSuites({}, 60, [](std::vector<GateSeries> all_series) {
        SlowDown(all_series[4], 1.2);
        const TestResult test_result =
            JudgeAgainstPast(all_series, {}).all_series[4];
        return test_result.low < std::log(1.2) &&
               std::log(1.2) < test_result.high &&
               test_result.high - test_result.low < 0.4;
      });
  EXPECT_GE(covered, 0.9);
}

TEST(Gate, ARerunOfOnlyTheSlowSeriesDoesNotPassForASlowMachine) {
  std::mt19937 random(3);
  std::vector<GateSeries> all_series =
      SimulatedSuite{.size = 20, .runs = 3}.Draw(random);
  for (int i = 0; i < 20; ++i) {
    if (i < 6) {
      SlowDown(all_series[i], 2);
    } else {
      all_series[i].head.resize(1);
    }
  }
  const GateResult result = JudgeAgainstPast(all_series, {});
  for (int i = 0; i < 6; ++i)
    EXPECT_EQ(result.all_series[i].conclusion, Conclusion::kWorse);
}

TEST(Gate, ASlowerHeadIsNeverJudgedBetter) {
  std::mt19937 random(5);
  for (const SimulatedSuite& suite : std::vector<SimulatedSuite>{
           {},
           {.runs = 2},
           {.runs = 3, .machine_noise = 0.2},
           {.size = 5, .commits = 4},
           {.size = 5, .commits = 12, .runs = 6, .machine_gap = 0.2}}) {
    for (int round = 0; round < 3; ++round) {
      std::vector<GateSeries> all_series = suite.Draw(random);
      SlowDown(all_series[4], 0.5);
      std::vector<Conclusion> conclusions;
      for (int step = 0; step < 30; ++step) {
        conclusions.push_back(
            JudgeAgainstPast(all_series, {}).all_series[4].conclusion);
        // Only the steps around no change are small.
        SlowDown(all_series[4], step < 4 || step > 24 ? 1.16 : 1.015);
      }
      EXPECT_TRUE(std::ranges::is_sorted(conclusions));
      EXPECT_EQ(conclusions.front(), Conclusion::kBetter);
      EXPECT_EQ(conclusions.back(), Conclusion::kWorse);
    }
  }
}

TEST(Gate, NoisySeriesDoNotHideASteadyOne) {
  std::mt19937 random(11);
  std::normal_distribution<double> normal;
  std::exponential_distribution<double> delay;
  int caught_alone = 0;
  int caught_beside = 0;
  for (int round = 0; round < 40; ++round) {
    std::vector<GateSeries> all_series(7, {.group = 0, .prior_noise = 0.04});
    for (size_t i = 0; i < all_series.size(); ++i) {
      const auto noise = [&] {
        return i == 0 ? 0.007 * normal(random) : 0.25 * delay(random);
      };
      for (int run = 0; run < 30; ++run) {
        all_series[i].past.push_back({run, run, 0, noise()});
      }
      all_series[i].head.push_back({0, 0, 0, noise()});
    }
    SlowDown(all_series[0], 1.1);
    const auto caught = [](absl::Span<const GateSeries> suite) {
      return JudgeAgainstPast(suite, {}).all_series[0].conclusion ==
             Conclusion::kWorse;
    };
    caught_alone += caught({all_series[0]});
    caught_beside += caught(all_series);
  }
  EXPECT_GE(caught_alone, 38);
  EXPECT_GE(caught_beside, 38);
}

TEST(Gate, AChangeIsWorseOnceItPassesTheDetectableOne) {
  std::mt19937 random(13);
  for (const int runs : {1, 3}) {
    const std::vector<GateSeries> all_series =
        SimulatedSuite{.runs = runs}.Draw(random);
    const TestResult clean = JudgeAgainstPast(all_series, {}).all_series[4];
    const auto is_worse_at = [&](double change) {
      std::vector<GateSeries> slowed = all_series;
      SlowDown(slowed[4], std::exp(change - (clean.head - clean.base)));
      return JudgeAgainstPast(slowed, {}).all_series[4].conclusion ==
             Conclusion::kWorse;
    };
    EXPECT_FALSE(is_worse_at(0.9 * clean.detectable));
    EXPECT_TRUE(is_worse_at(1.1 * clean.detectable));
  }
}

TEST(AgreedValue, IsTheLeastOfThreeAndThenALowQuantile) {
  const auto agreed = [](const std::vector<double>& values) {
    return AgreedValue(values, 1e-9);
  };
  EXPECT_FLOAT_EQ(agreed({5}), 5);
  EXPECT_FLOAT_EQ(agreed({5, 1, 9}), 1);
  EXPECT_FLOAT_EQ(agreed({5, 1, 9, 7}), 5);
  EXPECT_FLOAT_EQ(agreed({9, 8, 7, 6, 5, 4, 3, 2, 1, 0}), 3);
}

}  // namespace
}  // namespace benchwatch::stats
