#include "absl/strings/str_cat.h"
#include "core/analysis/findings/findings.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "tests/core/analysis/fake_history.h"

namespace benchwatch::analysis {
namespace {

using ::testing::ElementsAre;
using ::testing::IsEmpty;

TEST(Incidents, OneCommitIsOneIncidentLargestFirst) {
  FakeHistory history;
  history.AddSeries("large", 60, SteppedLevels({{20, 2}}));
  history.AddSeries("later", 60, SteppedLevels({{40, 1.5}}));
  history.AddSeries("faster", 60, SteppedLevels({{20, 0.5}}));
  history.AddSeries("a bit", 60, SteppedLevels({{20, 1.1}}));
  const v1::Detection detection = history.Detect();
  ASSERT_THAT(IncidentLines(detection),
              ElementsAre("c20 open 2", "c40 open 1"));
  const v1::Incident& incident = detection.incidents(1);
  EXPECT_EQ(incident.findings(0).benchmark(), "large");
  EXPECT_EQ(incident.last_good_commit(), "c19");
  EXPECT_EQ(incident.commit_count(), 1);
  EXPECT_EQ(incident.commit_subject(), "Change 20");
}

TEST(Incidents, ACauseThatNoiseBlursIsStillOne) {
  FakeHistory history;
  for (int series = 0; series < 20; ++series) {
    history.AddSeries(absl::StrCat("s", series), 80,
                      SteppedLevels({{40, 1.06}}), 0.02);
  }
  EXPECT_THAT(IncidentLines(history.Detect()), ElementsAre("c40 open 20"));
}

TEST(Incidents, AWideRangeDoesNotChainTwo) {
  FakeHistory history;
  history.AddSeries("a", 120, SteppedLevels({{52, 2}}));
  history.AddSeries("b", 120, SteppedLevels({{57, 2}}));
  for (int night = 0; night < 120; night += 10) {
    history.Measure(night, "a", night < 52 ? 1 : 2, {.environment = "arm64"});
  }
  const v1::Detection detection = history.Detect();
  ASSERT_EQ(detection.incidents_size(), 2);
  EXPECT_EQ(detection.incidents(1).commit(), "c52");
  EXPECT_EQ(detection.incidents(0).commit(), "c57");
  EXPECT_EQ(detection.incidents(0).finding_count() +
                detection.incidents(1).finding_count(),
            3);
}

TEST(Incidents, NameTheEnvironmentsThatDidNotMove) {
  FakeHistory history;
  history.AddSeries("a", 40, SteppedLevels({{20, 2}}), 0.01, {"arm64"});
  history.AddSeries("a", 40, SteppedLevels({}), 0.01, {"x86_64"});
  history.AddSeries("a", 40, SteppedLevels({{20, 0.5}}), 0.01, {"faster"});
  history.AddSeries("b", 40, SteppedLevels({}), 0.01, {"unrelated"});
  const v1::Detection detection = history.Detect();
  ASSERT_EQ(detection.incidents_size(), 1);
  EXPECT_THAT(detection.incidents(0).environments(), ElementsAre("arm64"));
  EXPECT_THAT(detection.incidents(0).unaffected_environments(),
              ElementsAre("x86_64"));
}

TEST(Incidents, AuxiliaryFindingsJoinButOpenNone) {
  FakeHistory history;
  history.AddSeries("wall", 60, SteppedLevels({{20, 1.5}}));
  const LevelAt cpu = SteppedLevels({{20, 2}, {40, 4}});
  for (int commit = 0; commit < 60; ++commit) {
    history.Measure(commit, "cpu", cpu(commit)).set_auxiliary(true);
  }
  const v1::Detection detection = history.Detect();
  EXPECT_EQ(detection.changes_size(), 3);
  ASSERT_THAT(IncidentLines(detection), ElementsAre("c20 open 2"));
  EXPECT_EQ(detection.incidents(0).findings(0).benchmark(), "wall");
}

TEST(Incidents, AreImportedOnlyIfImportsAloneConfirmThem) {
  FakeHistory history;
  history.AddSeries("a", 60, SteppedLevels({{20, 2}, {38, 4}}));
  for (int commit = 0; commit < 40; ++commit) {
    history.RunAt(commit).set_imported(true);
  }
  const v1::Detection detection = history.Detect();
  ASSERT_EQ(detection.incidents_size(), 2);
  EXPECT_TRUE(detection.incidents(1).imported());
  EXPECT_FALSE(detection.incidents(0).imported());
}

v1::Detection DetectLevels(int count, const std::map<int, double>& levels) {
  FakeHistory history;
  history.AddSeries("a", count, SteppedLevels(levels), 0.005);
  return history.Detect();
}

TEST(Recoveries, SayHowMuchWasWonBack) {
  const v1::Detection half = DetectLevels(60, {{20, 2}, {40, 1.5}});
  ASSERT_THAT(IncidentLines(half), ElementsAre("c20 open 1"));
  EXPECT_NEAR(half.incidents(0).recovery().share(), 0.5, 0.02);
  EXPECT_EQ(half.incidents(0).recovery().commit(), "");

  const v1::Detection all = DetectLevels(80, {{20, 2}, {40, 1.5}, {60, 0.9}});
  ASSERT_THAT(IncidentLines(all), ElementsAre("c20 recovered 1"));
  EXPECT_NEAR(all.incidents(0).recovery().share(), 1.1, 0.02);
  EXPECT_EQ(all.incidents(0).recovery().commit(), "c60");
}

TEST(Recoveries, WaitForConfirmation) {
  EXPECT_THAT(IncidentLines(DetectLevels(42, {{20, 2}, {40, 1}})),
              ElementsAre("c20 open 1"));
}

TEST(Recoveries, GoToTheNewestRegressionFirst) {
  EXPECT_THAT(IncidentLines(DetectLevels(80, {{20, 1.2}, {40, 2}, {60, 1.2}})),
              ElementsAre("c20 open 1", "c40 recovered 1"));
}

TEST(Recoveries, NeedAllOfASmallIncident) {
  FakeHistory history;
  history.AddSeries("a", 60, SteppedLevels({{20, 9}, {40, 1}}));
  history.AddSeries("b", 60, SteppedLevels({{20, 1.1}}));
  EXPECT_THAT(IncidentLines(history.Detect()), ElementsAre("c20 open 2"));
}

TEST(Relapses, ReopenTheIncidentOnceConfirmed) {
  const std::map<int, double> levels = {{20, 2}, {30, 1}, {40, 2}, {50, 1}};
  EXPECT_THAT(IncidentLines(DetectLevels(42, levels)),
              ElementsAre("c20 recovered 2"));
  const v1::Detection again = DetectLevels(48, levels);
  ASSERT_THAT(IncidentLines(again), ElementsAre("c20 open 2"));
  EXPECT_EQ(again.changes(2).relapse_of(), "c20");
  EXPECT_FALSE(again.incidents(0).has_recovery());
  const v1::Detection mended = DetectLevels(60, levels);
  ASSERT_THAT(IncidentLines(mended), ElementsAre("c20 recovered 2"));
  EXPECT_EQ(mended.incidents(0).recovery().commit(), "c50");
}

TEST(Relapses, AreNeitherMuchLaterNorOfAnotherSize) {
  EXPECT_THAT(IncidentLines(DetectLevels(150, {{20, 2}, {30, 1}, {120, 2}})),
              ElementsAre("c20 recovered 1", "c120 open 1"));
  EXPECT_THAT(IncidentLines(DetectLevels(60, {{20, 2}, {30, 1}, {40, 1.1}})),
              ElementsAre("c20 recovered 1", "c40 open 1"));
}

TEST(Incidents, AnEmptyHistoryHasNone) {
  EXPECT_THAT(FakeHistory().Detect().incidents(), IsEmpty());
}

}  // namespace
}  // namespace benchwatch::analysis
