#include "core/stats/significance/sequential.h"

#include <cmath>
#include <limits>
#include <numbers>
#include <random>
#include <vector>

#include "gtest/gtest.h"

namespace benchwatch::stats {
namespace {

constexpr SequentialLimits kUsualLimits = {.threshold = 0.02, .error = 0.01};

// The exact chance that a fair coin passes at any of the first `pairs` looks.
double ChanceToEverPass(int pairs, double error) {
  // By the number of dissenting pairs, among those that have not passed yet.
  std::vector<double> chances = {1};
  double passed = 0;
  for (int count = 1; count <= pairs; ++count) {
    chances.push_back(0);
    for (int dissent = count; dissent >= 0; --dissent) {
      chances[dissent] =
          (chances[dissent] + (dissent > 0 ? chances[dissent - 1] : 0)) / 2;
    }
    for (int dissent = MaxDisagreeingPairs(count, error); dissent >= 0;
         --dissent) {
      passed += chances[dissent];
      chances[dissent] = 0;
    }
  }
  return passed;
}

// A machine whose speed wanders, on which the second of a pair is 3% faster and
// one trial in five is delayed, with no bound.
class TroubledMachine {
 public:
  explicit TroubledMachine(int seed) : random_(seed) {}

  double Difference(double slowdown) {
    const double first = Time();
    const double second = Time() * 0.97;
    return slowdown * (Uniform() < 0.5 ? first / second : second / first) - 1;
  }

 private:
  double Uniform() { return (random_() + 0.5) / 0x1p32; }
  double Time() {
    level_ *= 1 + 0.02 * (Uniform() - 0.45);
    const double delay = std::tan(Uniform() * std::numbers::pi / 2) / 5;
    return level_ * (1 + 0.02 * Uniform() + (Uniform() < 0.2 ? delay : 0));
  }

  std::mt19937 random_;
  double level_ = 1;
};

SequentialResult MeasureUntilSettled(int seed, double slowdown, int most) {
  TroubledMachine machine(seed);
  std::vector<double> differences;
  SequentialResult test_result;
  while (!test_result.settled && std::ssize(differences) < most) {
    for (int i = 0; i < 5; ++i) {
      differences.push_back(machine.Difference(slowdown));
    }
    test_result = JudgeDifferences(differences, kUsualLimits);
  }
  return test_result;
}

TEST(SequentialTest, KeepsItsErrorRateOverEveryLookAndWastesLittleOfIt) {
  for (const double error : {0.025, 0.01, 1e-4}) {
    const double chance = ChanceToEverPass(1000, error);
    EXPECT_LE(chance, error);
    EXPECT_GE(chance, error / 2);
  }
}

TEST(SequentialTest, FewestPairsIsWhereUnanimityFirstPasses) {
  for (const double error : {0.1, 0.01, 1e-6}) {
    EXPECT_LT(MaxDisagreeingPairs(FewestPairs(error) - 1, error), 0);
    EXPECT_EQ(MaxDisagreeingPairs(FewestPairs(error), error), 0);
  }
}

TEST(SequentialTest, DriftOrderAndHeavyTailsRaiseFewAlarms) {
  int alarms = 0;
  int misses = 0;
  for (int seed = 0; seed < 300; ++seed) {
    const SequentialResult test_result = MeasureUntilSettled(seed, 1, 60);
    alarms += test_result.conclusion == Conclusion::kWorse;
    misses += test_result.low > 0 || test_result.high < 0;
  }
  EXPECT_LE(alarms, 3);
  EXPECT_LE(misses, 15);
}

TEST(SequentialTest, CatchesFivePercentOnThatMachine) {
  int caught = 0;
  for (int seed = 0; seed < 100; ++seed) {
    caught +=
        MeasureUntilSettled(seed, 1.05, 150).conclusion == Conclusion::kWorse;
  }
  EXPECT_GE(caught, 95);
}

TEST(SequentialTest, SettlesConstantsEarly) {
  const auto judge = [](int pairs, double difference) {
    return JudgeDifferences(std::vector(pairs, difference), kUsualLimits);
  };
  EXPECT_FALSE(judge(3, 0.5).conclusion);
  EXPECT_EQ(judge(7, 0.5).conclusion, Conclusion::kSuspect);
  EXPECT_EQ(judge(11, 0.5).conclusion, Conclusion::kWorse);
  EXPECT_EQ(judge(11, -0.5).conclusion, Conclusion::kBetter);
  EXPECT_TRUE(judge(11, 0.5).settled);
  for (const double small : {0.0, 0.019, -0.019}) {
    EXPECT_EQ(judge(8, small).conclusion, Conclusion::kSame);
    EXPECT_TRUE(judge(8, small).settled);
  }
}

TEST(SequentialTest, TakesInfiniteDifferences) {
  constexpr double kEndless = std::numeric_limits<double>::infinity();
  EXPECT_EQ(
      JudgeDifferences(std::vector(12, kEndless), kUsualLimits).conclusion,
      Conclusion::kWorse);
  EXPECT_EQ(JudgeDifferences({kEndless, -kEndless}, kUsualLimits).change, 0);
}

}  // namespace
}  // namespace benchwatch::stats
