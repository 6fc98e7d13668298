#include "core/analysis/compare/paired.h"

#include <cmath>
#include <random>
#include <string>
#include <utility>

#include "absl/strings/str_cat.h"
#include "gtest/gtest.h"
#include "tests/support/matchers.h"

namespace benchwatch::analysis {
namespace {

v1::Measurement& AddConstantPairs(v1::Run& run, const std::string& name,
                                  int pairs, double base, double head) {
  run.set_paired_base("base");
  v1::Measurement& measurement = *run.add_measurements();
  measurement.set_benchmark(name);
  measurement.set_direction(v1::DIRECTION_LOWER_IS_BETTER);
  for (int i = 0; i < pairs; ++i) {
    for (const auto& [trial, value] :
         {std::pair(measurement.add_base_trials(), base),
          std::pair(measurement.add_trials(), head)}) {
      trial->set_status(v1::STATUS_OK);
      trial->set_value(value);
    }
  }
  return measurement;
}

v1::Row RowOfConstantPairs(
    double base, double head,
    v1::Direction direction = v1::DIRECTION_LOWER_IS_BETTER) {
  v1::Run run;
  AddConstantPairs(run, "it", 12, base, head).set_direction(direction);
  const PairedReport report = ComparePaired({&run}, {});
  EXPECT_TRUE(report.settled);
  return report.comparison.rows(0);
}

void CrashPairedTrial(v1::Trial& trial, int signal) {
  trial.set_status(v1::STATUS_FAILED);
  trial.set_signal(signal);
}

TEST(PairedTest, FollowsTheDirection) {
  const v1::Row rate =
      RowOfConstantPairs(100, 80, v1::DIRECTION_HIGHER_IS_BETTER);
  EXPECT_EQ(rate.verdict(), v1::VERDICT_REGRESSION);
  EXPECT_EQ(rate.method(), kByPairs);
  EXPECT_DOUBLE_EQ(rate.change(), -0.2);
  EXPECT_DOUBLE_EQ(rate.interval().high(), -0.2);
  EXPECT_EQ(RowOfConstantPairs(100, 80).verdict(), v1::VERDICT_IMPROVEMENT);
  EXPECT_EQ(RowOfConstantPairs(100, 120, v1::DIRECTION_UNSPECIFIED).verdict(),
            v1::VERDICT_CHANGED);
}

TEST(PairedTest, JudgesZerosNegativesAndExtremes) {
  EXPECT_EQ(RowOfConstantPairs(0, 0).verdict(), v1::VERDICT_UNCHANGED);
  EXPECT_EQ(RowOfConstantPairs(0, 1).verdict(), v1::VERDICT_REGRESSION);
  EXPECT_FALSE(RowOfConstantPairs(0, 1).has_change());
  EXPECT_EQ(RowOfConstantPairs(1, 0).change(), -1);
  EXPECT_EQ(RowOfConstantPairs(-10, -5).verdict(), v1::VERDICT_REGRESSION);
  const v1::Row huge = RowOfConstantPairs(-1e308, 1e308);
  EXPECT_EQ(huge.verdict(), v1::VERDICT_REGRESSION);
  EXPECT_TRUE(std::isfinite(huge.change() + huge.detectable_change()));
}

TEST(PairedTest, TheErrorRateHoldsForAWholeReport) {
  std::mt19937 random(1);
  const auto noisy = [&random] { return 0x1p32 / (random() + 1.0); };
  int alarms = 0;
  for (int report = 0; report < 60; ++report) {
    v1::Run run;
    for (int i = 0; i < 100; ++i) {
      v1::Measurement& it = AddConstantPairs(run, absl::StrCat(i), 20, 0, 0);
      for (v1::Trial& trial : *it.mutable_trials()) trial.set_value(noisy());
      for (v1::Trial& trial : *it.mutable_base_trials())
        trial.set_value(noisy());
    }
    alarms += ComparePaired({&run}, {}).comparison.verdict() ==
              v1::VERDICT_REGRESSION;
  }
  EXPECT_LE(alarms, 1);
}

TEST(PairedTest, MoreBenchmarksNeedMorePairs) {
  v1::Run run;
  AddConstantPairs(run, "slow", 10, 1, 2);
  EXPECT_EQ(ComparePaired({&run}, {}).comparison.verdict(),
            v1::VERDICT_REGRESSION);
  for (int i = 0; i < 5; ++i) AddConstantPairs(run, absl::StrCat(i), 10, 1, 1);
  EXPECT_EQ(ComparePaired({&run}, {}).comparison.verdict(),
            v1::VERDICT_SUSPECT);
}

TEST(PairedTest, RerunsAddPairsUnlessTheBaseMoved) {
  v1::Run first;
  AddConstantPairs(first, "it", 5, 1, 2);
  v1::Run second = first;
  EXPECT_EQ(ComparePaired({&first, &second}, {}).comparison.verdict(),
            v1::VERDICT_REGRESSION);
  second.set_paired_base("newer");
  EXPECT_EQ(ComparePaired({&first, &second}, {}).comparison.verdict(),
            v1::VERDICT_SUSPECT);
}

TEST(PairedTest, AnAuxiliaryMetricNeitherDelaysNorDecides) {
  v1::Run run;
  AddConstantPairs(run, "memory", 12, 1, 1).set_auxiliary(true);
  AddConstantPairs(run, "time", 2, 1, 1);
  EXPECT_EQ(ComparePaired({&run}, {}).comparison.verdict(),
            v1::VERDICT_INCONCLUSIVE);
  run.mutable_measurements(0)->set_auxiliary(false);
  run.mutable_measurements(1)->set_auxiliary(true);
  EXPECT_TRUE(ComparePaired({&run}, {}).settled);
}

TEST(PairedTest, OneJobsShardDoesNotCompleteAnother) {
  v1::Run first = test::FromText<v1::Run>("job: 'a' shard: 1 shard_count: 2");
  v1::Run second = test::FromText<v1::Run>("job: 'b' shard: 2 shard_count: 2");
  AddConstantPairs(first, "one", 5, 1, 1);
  AddConstantPairs(second, "two", 5, 1, 1);
  EXPECT_EQ(
      ComparePaired({&first, &second}, {}).comparison.pending_shard_count(), 2);
  second.set_job("a");
  EXPECT_EQ(
      ComparePaired({&first, &second}, {}).comparison.pending_shard_count(), 0);
}

TEST(PairedTest, AppliesPolicy) {
  v1::Run run;
  for (const char* name : {"lax", "ignored", "ungated"}) {
    AddConstantPairs(run, name, 14, 100, 110);
  }
  const CompareOptions options = {.policy = test::FromText<v1::Policy>(R"(
      rules { name: "wide" selector { benchmark: "lax" } threshold: 0.2 }
      rules { selector { benchmark: "ignored" } ignore: true }
      rules { selector { benchmark: "ungated" } gate: false })")};
  const v1::Comparison report = ComparePaired({&run}, options).comparison;
  ASSERT_EQ(report.rows_size(), 2);
  EXPECT_EQ(report.verdict(), v1::VERDICT_UNCHANGED);
  EXPECT_EQ(report.rows(0).verdict(), v1::VERDICT_CHANGED);
  EXPECT_EQ(report.rows(1).rule(), "wide");
}

TEST(PairedTest, OnlyTheSameFailureOnTheBaseExcusesOne) {
  v1::Run run;
  v1::Measurement& it = AddConstantPairs(run, "it", 30, 1, 1);
  const auto verdict = [&run] {
    return ComparePaired({&run}, {}).comparison.verdict();
  };
  CrashPairedTrial(*it.mutable_trials(0), 11);
  CrashPairedTrial(*it.mutable_base_trials(1), 6);
  EXPECT_EQ(verdict(), v1::VERDICT_FAILED);
  EXPECT_FALSE(ComparePaired({&run}, {}).settled);
  CrashPairedTrial(*it.mutable_base_trials(1), 11);
  EXPECT_EQ(verdict(), v1::VERDICT_UNCHANGED);
  for (int i = 2; i < 20; ++i) CrashPairedTrial(*it.mutable_trials(i), 11);
  EXPECT_EQ(verdict(), v1::VERDICT_FAILED);
}

TEST(PairedTest, SidesOfUnequalLengthAreNoCrash) {
  v1::Run run;
  AddConstantPairs(run, "new", 5, 1, 1).clear_base_trials();
  AddConstantPairs(run, "old", 5, 1, 1).clear_trials();
  const v1::Comparison report =
      ComparePaired({&run}, {.with_values = true}).comparison;
  EXPECT_EQ(report.rows(0).head().values_size(), 5);
  EXPECT_EQ(report.rows(0).verdict(), v1::VERDICT_NEW);
  EXPECT_EQ(report.rows(1).verdict(), v1::VERDICT_MISSING);
}

}  // namespace
}  // namespace benchwatch::analysis
