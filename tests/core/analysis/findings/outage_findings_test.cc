#include <functional>

#include "core/analysis/findings/findings.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "tests/core/analysis/fake_history.h"

namespace benchwatch::analysis {
namespace {

using ::testing::ElementsAre;
using ::testing::IsEmpty;

v1::Detection DetectTimeOuts(int count, const std::function<bool(int)>& fails) {
  FakeHistory history;
  for (int commit = 0; commit < count; ++commit) {
    // A failure's number must not count.
    history.Measure(commit, "a", fails(commit) ? 60 : 1)
        .set_status(fails(commit) ? v1::STATUS_TIMED_OUT : v1::STATUS_OK);
  }
  return history.Detect();
}

TEST(FailureFindings, AreProvisionalThenOpenThenRecovered) {
  const auto broken = [](int commit) { return commit >= 6 && commit < 12; };
  EXPECT_THAT(IncidentLines(DetectTimeOuts(7, broken)),
              ElementsAre("c6 provisional 1"));
  EXPECT_THAT(IncidentLines(DetectTimeOuts(8, broken)),
              ElementsAre("c6 open 1"));
  const v1::Detection mended = DetectTimeOuts(20, broken);
  ASSERT_THAT(ChangeLines(mended), ElementsAre("a failure regression c6",
                                               "a failure improvement c12"));
  EXPECT_EQ(mended.changes(0).status(), v1::STATUS_TIMED_OUT);
  EXPECT_THAT(IncidentLines(mended), ElementsAre("c6 recovered 1"));
}

TEST(FailureFindings, FlakinessIsNoFindingUntilItBecomesCommon) {
  EXPECT_THAT(ChangeLines(DetectTimeOuts(40, [](int i) { return i == 20; })),
              IsEmpty());
  EXPECT_THAT(ChangeLines(DetectTimeOuts(
                  100, [](int i) { return i % 11 == 0 || i == 56; })),
              IsEmpty());
  EXPECT_THAT(ChangeLines(DetectTimeOuts(
                  80, [](int i) { return i >= 40 && i % 5 % 3 == 0; })),
              ElementsAre("a failure regression c40"));
}

TEST(FailureFindings, ABenchmarkThatNeverWorkedDidNotStartToFail) {
  EXPECT_THAT(ChangeLines(DetectTimeOuts(20, [](int) { return true; })),
              IsEmpty());
}

// "a" reports where it should, beside a series that always does.
FakeHistory WithReports(int count, const std::function<bool(int)>& reports) {
  FakeHistory history;
  history.AddSeries("steady", count, SteppedLevels({}), 0);
  for (int commit = 0; commit < count; ++commit) {
    if (reports(commit)) history.Measure(commit, "a", 1);
  }
  return history;
}

TEST(SilenceFindings, ASeriesStopsWhileItsJobGoesOn) {
  const auto early = [](int commit) { return commit < 20; };
  EXPECT_THAT(ChangeLines(WithReports(22, early).Detect()), IsEmpty());
  EXPECT_THAT(ChangeLines(WithReports(26, early).Detect()),
              ElementsAre("a silence regression c20?"));
  const v1::Detection detection = WithReports(45, early).Detect();
  ASSERT_THAT(ChangeLines(detection), ElementsAre("a silence regression c20"));
  EXPECT_EQ(detection.changes(0).job(), "bench");
}

TEST(SilenceFindings, RecoverEvenWindowsLater) {
  const v1::Detection detection =
      WithReports(700, [](int i) { return i < 20 || i >= 650; }).Detect();
  EXPECT_THAT(
      ChangeLines(detection),
      ElementsAre("a silence regression c20", "a silence improvement c650"));
  EXPECT_THAT(IncidentLines(detection), ElementsAre("c20 recovered 1"));
}

TEST(SilenceFindings, NewAndOccasionalSeriesAreNone) {
  EXPECT_THAT(
      ChangeLines(WithReports(350, [](int i) { return i >= 300; }).Detect()),
      IsEmpty());
  EXPECT_THAT(
      ChangeLines(WithReports(80, [](int i) { return i % 9 == 0; }).Detect()),
      IsEmpty());
}

TEST(SilenceFindings, AMoveToANightlyJobNeverOpensAnIncident) {
  for (int count = 60; count < 130; count += 7) {
    FakeHistory history = WithReports(count, [](int i) { return i < 50; });
    for (int night = 0; night < count; night += 24) {
      history.Measure(night, "slow", 1, {.job = "nightly"});
      if (night >= 50) history.Measure(night, "a", 1, {.job = "nightly"});
    }
    if (count <= 72) {
      EXPECT_THAT(IncidentLines(history.Detect()),
                  ElementsAre("c50 provisional 1"));
    } else {
      EXPECT_THAT(ChangeLines(history.Detect()), IsEmpty()) << count;
    }
  }
}

TEST(SilenceFindings, WaitForShardsThatAreStillRunning) {
  FakeHistory history;
  history.AddSeries("quick", 30, SteppedLevels({}), 0, {.shard = 1});
  history.AddSeries("slow", 24, SteppedLevels({}), 0, {.shard = 2});
  for (v1::Run& run : history.runs()) run.set_shard_count(2);
  EXPECT_THAT(ChangeLines(history.Detect()), IsEmpty());
}

TEST(SilenceFindings, AnEnvironmentOrAJobThatStopsIsOneFinding) {
  for (const FakeLane& lane :
       {FakeLane{.environment = "arm64"}, FakeLane{.job = "extra"}}) {
    FakeHistory history;
    history.AddSeries("steady", 50, SteppedLevels({}), 0);
    history.AddSeries("a", 30, SteppedLevels({}), 0, lane);
    history.AddSeries("b", 30, SteppedLevels({}), 0, lane);
    const v1::Detection detection = history.Detect();
    ASSERT_THAT(ChangeLines(detection),
                ElementsAre(lane.environment + " silence regression c30"));
    EXPECT_EQ(detection.changes(0).benchmark(), "");
    EXPECT_EQ(detection.changes(0).job(), lane.job);
  }
}

TEST(SilenceFindings, ARenamedJobIsNone) {
  FakeHistory history;
  for (int commit = 0; commit < 60; ++commit) {
    history.Measure(commit, "a", 1, {.job = commit < 30 ? "old" : "new"});
  }
  EXPECT_THAT(ChangeLines(history.Detect()), IsEmpty());
}

TEST(SilenceFindings, ABurstOfCommitsDoesNotMakeANightlyJobLate) {
  FakeHistory history;
  history.AddSeries("a", 60, SteppedLevels({}), 0);
  history.AddSeries("a", 30, SteppedLevels({}), 0, {.environment = "arm64"});
  const auto last_night = history.RunAt(29).start_time();
  for (int commit = 30; commit < 60; ++commit) {
    history.RunAt(commit).mutable_start_time()->set_seconds(
        last_night.seconds() + commit);
  }
  EXPECT_THAT(ChangeLines(history.Detect()), IsEmpty());
}

}  // namespace
}  // namespace benchwatch::analysis
