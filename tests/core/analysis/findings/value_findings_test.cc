#include <algorithm>
#include <cmath>
#include <limits>

#include "absl/strings/str_cat.h"
#include "core/analysis/findings/findings.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "tests/core/analysis/fake_history.h"

namespace benchwatch::analysis {
namespace {

using ::testing::ElementsAre;
using ::testing::IsEmpty;
using ::testing::StartsWith;

TEST(StepFindings, NamesTheCommitTheSizeAndTheEvidence) {
  FakeHistory history;
  history.AddSeries("a", 70, SteppedLevels({{40, 1.2}}));
  const v1::Detection detection = history.Detect();
  ASSERT_THAT(ChangeLines(detection), ElementsAre("a step regression c40"));
  const v1::Finding& step = detection.changes(0);
  EXPECT_EQ(step.last_good_commit(), "c39");
  EXPECT_EQ(step.first_bad_commit(), "c40");
  EXPECT_EQ(step.environment(), "linux");
  EXPECT_NEAR(step.before(), 1, 0.01);
  EXPECT_NEAR(step.change(), 0.2, 0.015);
  EXPECT_LT(step.interval().low(), step.change());
  EXPECT_GT(step.interval().high(), step.change());
  EXPECT_EQ(step.points_before(), 40);
  EXPECT_EQ(step.points_after(), 30);
  EXPECT_TRUE(step.has_commit_time());
  EXPECT_EQ(step.detector(), DetectorName({}));
  EXPECT_EQ(detection.series_count(), 1);
  EXPECT_EQ(detection.commit_count(), 70);
}

TEST(StepFindings, AHugeStepIsProvisionalUntilLaterRunsDecide) {
  const auto lines = [](int count, int back_at) {
    FakeHistory history;
    history.AddSeries("a", count, SteppedLevels({{30, 2}, {back_at, 1}}));
    return ChangeLines(history.Detect());
  };
  EXPECT_THAT(lines(31, 99), ElementsAre("a step regression c30?"));
  EXPECT_THAT(lines(33, 99), ElementsAre("a step regression c30?"));
  EXPECT_THAT(lines(34, 99), ElementsAre("a step regression c30"));
  EXPECT_THAT(lines(32, 31), IsEmpty());
  EXPECT_THAT(lines(50, 33), IsEmpty());
}

TEST(StepFindings, AHugeLastPointConfirmsNoSmallStepBeforeIt) {
  FakeHistory history;
  history.AddSeries("a", 21, SteppedLevels({{17, 1.028}, {20, 1.5}}), 0.005);
  const v1::Detection detection = history.Detect();
  EXPECT_THAT(ChangeLines(detection),
              testing::Contains("a step regression c20?"));
  EXPECT_THAT(IncidentLines(detection),
              testing::Each(testing::HasSubstr("provisional")));
}

TEST(StepFindings, TheRangeSpansCommitsThatDidNotMeasureTheSeries) {
  FakeHistory history;
  history.AddSeries("other", 100, SteppedLevels({}));
  for (int commit = 0; commit < 100; commit += 5) {
    history.Measure(commit, "a", (commit < 52 ? 1 : 1.5) * history.Noise(0.01));
  }
  const v1::Detection detection = history.Detect();
  ASSERT_THAT(ChangeLines(detection), ElementsAre("a step regression c55"));
  EXPECT_EQ(detection.changes(0).last_good_commit(), "c50");
  EXPECT_EQ(detection.incidents(0).commit_count(), 5);
}

TEST(StepFindings, TheEffectFollowsTheDirection) {
  FakeHistory history;
  for (int commit = 0; commit < 20; ++commit) {
    const double value = commit < 10 ? 100 : 80;
    history.Measure(commit, "rate", value).set_unit("1/s");
    history.Measure(commit, "score", value).set_unit("widgets");
    history.Measure(commit, "time", value);
  }
  const v1::Detection detection = history.Detect();
  EXPECT_THAT(ChangeLines(detection),
              ElementsAre("rate step regression c10", "score step change c10",
                          "time step improvement c10"));
  EXPECT_THAT(IncidentLines(detection), ElementsAre("c10 open 1"));
}

TEST(StepFindings, ExactMetricsKeepTheirValuesAndObeyTheLeastChange) {
  FakeHistory history;
  history.AddSeries("size", 30,
                    SteppedLevels({{0, 1000}, {10, 1020}, {20, 1030}}), 0);
  const v1::Detection detection = history.Detect();
  ASSERT_THAT(ChangeLines(detection), ElementsAre("size step regression c10"));
  EXPECT_EQ(detection.changes(0).before(), 1000);
  EXPECT_EQ(detection.changes(0).after(), 1020);
}

TEST(StepFindings, WorkWithZerosNegativesConstantsAndExtremes) {
  constexpr double kHuge = std::numeric_limits<double>::max();
  FakeHistory history;
  history.AddSeries("allocations", 20, SteppedLevels({{0, 0}, {10, 3}}), 0);
  history.AddSeries("constant", 20, SteppedLevels({}), 0);
  history.AddSeries("extreme", 20, SteppedLevels({{0, 1e-300}, {10, kHuge}}),
                    0);
  history.AddSeries("offset", 20, SteppedLevels({{0, -10}, {10, -5}}));
  history.AddSeries("zero", 20, SteppedLevels({{0, 0}}), 0);
  const v1::Detection detection = history.Detect();
  ASSERT_THAT(
      ChangeLines(detection),
      ElementsAre("allocations step regression c10",
                  "extreme step regression c10", "offset step regression c10"));
  EXPECT_FALSE(detection.changes(0).has_change());
  EXPECT_FALSE(detection.changes(1).has_change());
  EXPECT_NEAR(detection.changes(2).change(), 0.5, 0.02);
}

TEST(StepFindings, RerunsOutvoteOneSlowRun) {
  FakeHistory history;
  for (const char* job : {"first", "second", "third"}) {
    history.AddSeries("a", 20, SteppedLevels({}), 0.01, {.job = job});
  }
  history.Measure(19, "a", 3, {.job = "fourth"});
  EXPECT_THAT(ChangeLines(history.Detect()), IsEmpty());
}

TEST(StepFindings, EachShardLosesTheNoiseOfItsOwnMachine) {
  FakeHistory history;
  for (int commit = 0; commit < 100; ++commit) {
    for (const int shard : {1, 2}) {
      const double machine = history.Noise(0.1);
      for (int i = 0; i < 8; ++i) {
        const bool slowed = shard == 2 && i == 3 && commit >= 50;
        history.Measure(commit, absl::StrCat("s", shard, i),
                        machine * history.Noise(0.005) * (slowed ? 1.06 : 1),
                        {.shard = shard});
      }
    }
  }
  const v1::Detection detection = history.Detect();
  ASSERT_THAT(ChangeLines(detection), ElementsAre("s23 step regression c50"));
  EXPECT_NEAR(detection.changes(0).change(), 0.06, 0.01);
}

TEST(DriftFindings, ACreepIsOneFindingWithItsRate) {
  FakeHistory history;
  history.AddSeries("a", 160, [](int commit) {
    return std::pow(1.003, std::clamp(commit - 30, 0, 100));
  });
  const v1::Detection detection = history.Detect();
  ASSERT_THAT(ChangeLines(detection),
              ElementsAre(StartsWith("a drift regression")));
  const v1::Finding& drift = detection.changes(0);
  EXPECT_NEAR(std::stoi(drift.commit().substr(1)), 31, 4);
  EXPECT_NEAR(std::stoi(drift.drift().end_commit().substr(1)), 130, 4);
  EXPECT_NEAR(drift.drift().change_per_commit(), 0.003, 0.0002);
  EXPECT_NEAR(drift.change(), 0.35, 0.02);
}

TEST(DriftFindings, AStepWithinADriftKeepsItsOwnSize) {
  FakeHistory history;
  history.AddSeries("a", 200, [](int commit) {
    return std::pow(1.003, commit) * (commit < 100 ? 1 : 2);
  });
  const v1::Detection detection = history.Detect();
  const auto step =
      std::ranges::find(detection.changes(), v1::KIND_STEP, &v1::Finding::kind);
  ASSERT_NE(step, detection.changes().end());
  EXPECT_EQ(step->commit(), "c100");
  EXPECT_NEAR(step->change(), 1, 0.08);
  EXPECT_NEAR(step->before(), std::pow(1.003, 100), 0.05);
}

TEST(SpreadFindings, ASlowModeAcrossCommits) {
  FakeHistory history;
  history.AddSeries("a", 160, [](int commit) {
    return commit >= 80 && commit % 10 % 3 == 2 ? 2 : 1;
  });
  const v1::Detection detection = history.Detect();
  ASSERT_THAT(ChangeLines(detection), ElementsAre("a spread regression c82"));
  const v1::Spread& spread = detection.changes(0).spread();
  EXPECT_EQ(spread.slow_share_before(), 0);
  EXPECT_NEAR(spread.slow_share_after(), 0.3, 0.02);
  EXPECT_NEAR(spread.slow_factor(), 2, 0.05);
}

TEST(SpreadFindings, ASlowModeWithinRunsComesAndGoes) {
  FakeHistory history;
  for (int commit = 0; commit < 36; ++commit) {
    v1::Measurement& measurement = history.Measure(commit, "a", 1);
    for (int trial = 0; trial < 10; ++trial) {
      const bool slow = commit / 12 == 1 && trial < 3;
      measurement.add_trials()->set_value((slow ? 2 : 1) * history.Noise(0.01));
    }
  }
  const v1::Detection detection = history.Detect();
  ASSERT_THAT(ChangeLines(detection), ElementsAre("a spread regression c12",
                                                  "a spread improvement c24"));
  EXPECT_NEAR(detection.changes(0).spread().slow_share_after(), 0.3, 0.01);
  EXPECT_THAT(IncidentLines(detection), ElementsAre("c12 recovered 1"));
}

TEST(SpreadFindings, WiderNoise) {
  FakeHistory history;
  history.AddSeries("a", 140, [&](int commit) {
    return history.Noise(commit < 70 ? 0 : 0.08);
  });
  const v1::Detection detection = history.Detect();
  ASSERT_THAT(ChangeLines(detection),
              ElementsAre(StartsWith("a spread regression c7")));
  const v1::Spread& spread = detection.changes(0).spread();
  EXPECT_NEAR(spread.noise_before(), 0.01, 0.004);
  EXPECT_NEAR(spread.noise_after(), 0.08, 0.025);
  EXPECT_EQ(spread.slow_factor(), 0);
}

TEST(SpreadFindings, NoiseThatChangesWithTheLevelIsOnlyAStep) {
  FakeHistory history;
  history.AddSeries("a", 100, [&](int commit) {
    return commit < 60 ? 1 : 2 * history.Noise(0.08);
  });
  EXPECT_THAT(ChangeLines(history.Detect()),
              ElementsAre("a step regression c60"));
}

// Hands out two models 25% apart at random; "b" steps by 8% at commit 60.
FakeHistory OnMixedModels(int count) {
  FakeHistory history;
  for (int commit = 0; commit < count; ++commit) {
    const bool slow = history.Chance(commit < 40 ? 0.15 : 0.6);
    history.RunAt(commit).mutable_hardware()->set_cpu_model(slow ? "S" : "F");
    const double factor = slow ? 1.25 : 1;
    history.Measure(commit, "a", factor * history.Noise(0.01));
    history.Measure(commit, "b",
                    factor * history.Noise(0.01) * (commit < 60 ? 1 : 1.08));
  }
  return history;
}

TEST(HardwareFindings, ModelsThatTakeTurnsHideNoStepAndMakeNone) {
  for (int count = 5; count <= 60; count += 5) {
    EXPECT_THAT(IncidentLines(OnMixedModels(count).Detect()),
                testing::Each(testing::HasSubstr("provisional")));
  }
  const v1::Detection detection = OnMixedModels(120).Detect();
  ASSERT_THAT(ChangeLines(detection), ElementsAre("b step regression c60"));
  EXPECT_NEAR(detection.changes(0).change(), 0.08, 0.01);
  EXPECT_THAT(detection.changes(0).hardware_changes(), IsEmpty());
}

// The model changes for good at commit 30, and `moved` of five series with it.
v1::Detection DetectNewModel(int moved) {
  FakeHistory history;
  for (int series = 0; series < 5; ++series) {
    history.AddSeries(absl::StrCat("s", series), 60,
                      SteppedLevels({{30, series < moved ? 1.3 : 1}}));
  }
  for (int commit = 0; commit < 60; ++commit) {
    v1::Run& run = history.RunAt(commit);
    run.mutable_hardware()->set_cpu_model(commit < 30 ? "Old" : "New");
    run.mutable_hardware()->set_memory_bytes((int64_t{16} << 30) - commit);
    (*run.mutable_labels())["build"] = absl::StrCat(commit);
  }
  return history.Detect();
}

TEST(HardwareFindings, AnIncidentBlamesHardwareOnlyIfMostOfTheSuiteMoved) {
  const v1::Detection most = DetectNewModel(4);
  ASSERT_THAT(IncidentLines(most), ElementsAre("c30 open 4"));
  ASSERT_EQ(most.incidents(0).hardware_changes_size(), 1);
  const v1::Difference& difference = most.incidents(0).hardware_changes(0);
  EXPECT_EQ(difference.name(), "cpu_model");
  EXPECT_EQ(difference.before(), "Old");
  EXPECT_EQ(difference.after(), "New");

  const v1::Detection one = DetectNewModel(1);
  ASSERT_THAT(IncidentLines(one), ElementsAre("c30 open 1"));
  EXPECT_THAT(one.incidents(0).hardware_changes(), IsEmpty());
  EXPECT_EQ(one.changes(0).hardware_changes_size(), 1);
}

}  // namespace
}  // namespace benchwatch::analysis
