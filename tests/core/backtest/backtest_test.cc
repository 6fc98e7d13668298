#include "core/backtest/backtest.h"

#include <cmath>
#include <functional>
#include <random>
#include <string>

#include "absl/strings/str_cat.h"
#include "core/backtest/plan.h"
#include "core/model/history.h"
#include "core/query/file_store.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"

namespace benchwatch::backtest {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

class BacktestTest : public ::testing::Test {
 protected:
  v1::Run& AddRun(int commit) {
    v1::Run& run = *runs_.Add();
    run.set_commit(absl::StrCat("c", commit));
    run.set_branch("main");
    v1::Commit& claim = *run.add_ancestry();
    claim.set_revision(run.commit());
    if (commit > 0) claim.add_parents(absl::StrCat("c", commit - 1));
    return run;
  }

  static v1::Measurement& Measure(v1::Run& run, const std::string& benchmark,
                                  double value) {
    v1::Measurement& measurement = *run.add_measurements();
    measurement.set_benchmark(benchmark);
    measurement.set_unit("s");
    measurement.set_direction(v1::DIRECTION_LOWER_IS_BETTER);
    measurement.set_status(v1::STATUS_OK);
    measurement.set_value(value);
    return measurement;
  }

  // About 1, and at most `width` from it on a logarithmic scale.
  double Noise(double width) {
    return std::exp(width * (static_cast<double>(random_() % 2001) / 1000 - 1));
  }

  // One benchmark, with little noise about `level`.
  void AddSteady(int commits, const std::function<double(int)>& level) {
    for (int i = 0; i < commits; ++i) {
      Measure(AddRun(i), "steady", level(i) * Noise(0.002));
    }
  }

  absl::StatusOr<v1::HistoryBacktest> Backtest() {
    query::FileStore store(runs_, policy_);
    return Replay(store, options_);
  }

  model::Runs runs_;
  v1::Policy policy_;
  Options options_;
  std::mt19937 random_{1};
};

TEST_F(BacktestTest, RefusesAShortHistory) {
  AddSteady(39, [](int) { return 1; });
  EXPECT_THAT(std::string(Backtest().status().message()),
              HasSubstr("needs 40 measured commits in one environment, and it "
                        "has 39"));
}

TEST_F(BacktestTest, CountsASpikeAsAFalseAlarmOfOneRunOnly) {
  AddSteady(60, [](int i) { return i == 40 ? 3 : 1; });
  const v1::HistoryBacktest history = Backtest().value();
  ASSERT_EQ(history.commits_size(), 29);
  EXPECT_EQ(history.commits(20).commit(), "c40");
  EXPECT_EQ(history.commits(20).one_run(), v1::VERDICT_REGRESSION);
  const v1::BacktestFigures& figures = history.figures();
  EXPECT_EQ(figures.one_run().commit_count(), 29);
  EXPECT_EQ(figures.one_run().red_count(), 1);
  EXPECT_EQ(figures.three_runs().red_count(), 0);
  EXPECT_GT(figures.three_runs().caught_rate(), 0.8);
  const v1::BacktestOutcomes& half = figures.fixed_thresholds(3);
  EXPECT_EQ(half.threshold(), 0.5);
  EXPECT_EQ(half.red_count(), 1);
  EXPECT_EQ(half.planted(1).caught_count(), 0);
  EXPECT_EQ(half.planted(3).caught_count(), half.planted(3).count());
}

TEST_F(BacktestTest, ARealStepIsNoFalseAlarm) {
  AddSteady(70, [](int i) { return i >= 40 ? 2 : 1; });
  const v1::HistoryBacktest history = Backtest().value();
  EXPECT_FALSE(history.commits(20).unchanged());
  EXPECT_EQ(history.figures().one_run().red_count(), 0);
}

TEST_F(BacktestTest, LaterNoiseDoesNotExcuseAnEarlierCommit) {
  AddSteady(80,
            [](int i) { return i == 40 || (i > 55 && i % 3 == 0) ? 2 : 1; });
  EXPECT_EQ(Backtest()->commits(20).one_run(), v1::VERDICT_REGRESSION);
}

TEST_F(BacktestTest, NamesTheNoisyBenchmarkAndItsSteadierCpuTime) {
  for (int i = 0; i < 60; ++i) {
    v1::Run& run = AddRun(i);
    Measure(run, "noisy", Noise(0.9)).set_metric("real_time");
    v1::Measurement& cpu = Measure(run, "noisy", Noise(0.01));
    cpu.set_metric("cpu_time");
    cpu.set_auxiliary(true);
    v1::Measurement& rate = Measure(run, "rate", Noise(0.002));
    rate.set_unit("1/s");
    rate.set_direction(v1::DIRECTION_HIGHER_IS_BETTER);
  }
  const v1::HistoryBacktest history = Backtest().value();
  ASSERT_EQ(history.benchmarks_size(), 2);
  EXPECT_TRUE(history.benchmarks(0).too_noisy());
  EXPECT_THAT(history.benchmarks(0).remedies(),
              ElementsAre(v1::REMEDY_GATE_ON_CPU_TIME, v1::REMEDY_MORE_TRIALS,
                          v1::REMEDY_COUNT_INSTRUCTIONS));
  EXPECT_EQ(history.benchmarks(1).series().benchmark(), "rate");
  EXPECT_FALSE(history.benchmarks(1).too_noisy());
}

TEST_F(BacktestTest, FollowsThePolicy) {
  AddSteady(50, [](int i) { return i == 30 ? 1.3 : 1; });
  policy_.add_rules()->set_threshold(0.4);
  const v1::HistoryBacktest history = Backtest().value();
  EXPECT_EQ(history.figures().one_run().red_count(), 0);
  EXPECT_EQ(history.benchmarks(0).three_runs(), 0.5);
  EXPECT_FALSE(history.benchmarks(0).too_noisy());

  policy_.mutable_rules(0)->set_gate(false);
  EXPECT_THAT(std::string(Backtest().status().message()),
              HasSubstr("no benchmark gates"));
}

TEST_F(BacktestTest, AHeadTakesWholeAttemptsWithAllTheirShards) {
  for (const int commit : {0, 0, 1, 1}) {
    for (const int shard : {1, 2}) {
      v1::Run& run = AddRun(commit);
      run.set_shard(shard);
      run.set_shard_count(2);
      Measure(run, absl::StrCat("b", shard), runs_.size());
    }
  }
  const query::FileStore store(runs_);
  const auto branch = store.index().Branch("");
  const TimelinePlace first{&branch->timelines.front(), 0};
  EXPECT_EQ(MakeHead(store.index().runs(), first, 1).runs.size(), 2);
  EXPECT_EQ(MakeHead(store.index().runs(), first, 3).runs.size(), 6);
}

TEST_F(BacktestTest, TriesSecondRunsAndPoolsHistories) {
  AddSteady(45, [](int) { return 1; });
  Measure(AddRun(30), "steady", 1);
  options_.commits = 10;
  const v1::HistoryBacktest history = Backtest().value();
  EXPECT_EQ(history.figures().same_commit().commit_count(), 1);
  const v1::Backtest both = Pool({history, history});
  EXPECT_EQ(both.pooled().one_run().commit_count(), 20);
  EXPECT_EQ(both.pooled().one_run().caught_rate(),
            history.figures().one_run().caught_rate());
}

}  // namespace
}  // namespace benchwatch::backtest
