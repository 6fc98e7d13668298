// The verdict on one series, for each kind of data.
#include <vector>

#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "tests/core/analysis/compare/fixtures.h"

namespace benchwatch::analysis::comparison {
namespace {

using ::testing::Contains;
using ::testing::HasSubstr;
using enum v1::Verdict;

TEST(CompareHistory, GivesTheChangeItsIntervalAndWhatItCouldSee) {
  const v1::Row row = JudgeRow(Around(2, 40), {2.6});
  EXPECT_EQ(row.verdict(), VERDICT_REGRESSION);
  EXPECT_EQ(row.method(), "history");
  EXPECT_NEAR(row.base().value(), 2, 0.01);
  EXPECT_EQ(row.head().value(), 2.6);
  EXPECT_EQ(row.base().run_count(), 40);
  EXPECT_NEAR(row.change(), 0.3, 0.01);
  EXPECT_NEAR(row.interval().low(), 0.27, 0.02);
  EXPECT_NEAR(row.interval().high(), 0.33, 0.02);

  const double limit = row.base().value() * (1 + row.detectable_change());
  EXPECT_EQ(JudgeRow(Around(2, 40), {limit * 1.001}).verdict(),
            VERDICT_REGRESSION);
  EXPECT_NE(JudgeRow(Around(2, 40), {limit * 0.999}).verdict(),
            VERDICT_REGRESSION);
}

TEST(CompareHistory, FollowsTheDirection) {
  const std::vector<double> past = Around(100, 30);
  EXPECT_EQ(JudgeRow(past, {100.5}).verdict(), VERDICT_UNCHANGED);
  EXPECT_EQ(JudgeRow(past, {70}).verdict(), VERDICT_IMPROVEMENT);
  EXPECT_EQ(JudgeRow(past, {130}, "unit: '1/s'").verdict(),
            VERDICT_IMPROVEMENT);
  const v1::Row rate = JudgeRow(past, {70}, "unit: '1/s'");
  EXPECT_EQ(rate.verdict(), VERDICT_REGRESSION);
  EXPECT_LT(rate.interval().low(), -0.3);
  EXPECT_GT(rate.interval().high(), -0.3);
  EXPECT_EQ(JudgeRow(past, {70}, "unit: 'apples'").verdict(), VERDICT_CHANGED);
  EXPECT_EQ(JudgeRow(past, {130}, "unit: 'apples'").verdict(), VERDICT_CHANGED);
}

TEST(CompareHistory, ChangesUnderTheSmallestOfInterestDoNotCount) {
  EXPECT_EQ(Judge(HistoryOf(Around(1, 40)), RepeatsOf({1.15, 1.15}),
                  {.min_change = 0.2})
                .verdict(),
            VERDICT_UNCHANGED);
}

TEST(CompareHistory, AnOldStepNeitherMovesTheBaseNorWidensTheLimit) {
  const std::vector<double> past = Then(Around(2, 30), Around(1, 10));
  EXPECT_EQ(JudgeRow(past, {1}).verdict(), VERDICT_UNCHANGED);
  EXPECT_EQ(JudgeRow(past, {1.1}).verdict(), VERDICT_REGRESSION);
}

TEST(CompareHistory, AStepJustBeforeTheBaseIsNotTheHeadsFault) {
  for (const int since : {1, 2, 3, 4}) {
    SCOPED_TRACE(since);
    const std::vector<double> past = Then(Around(1, 30), Around(1.5, since));
    EXPECT_EQ(JudgeRow(past, {1.5, 1.51, 1.5}).verdict(), VERDICT_UNCHANGED);
    const v1::Row worse = JudgeRow(past, {1.8});
    EXPECT_EQ(worse.verdict(), VERDICT_REGRESSION);
    EXPECT_NEAR(worse.change(), 0.2, 0.02);
  }
}

TEST(CompareHistory, UndoingAFreshGainIsNoticed) {
  const v1::Row once = JudgeRow(Then(Around(1, 30), {0.5}), {1});
  EXPECT_EQ(once.verdict(), VERDICT_SUSPECT);
  EXPECT_DOUBLE_EQ(once.base().value(), 0.5);
  EXPECT_NEAR(once.change(), 1, 1e-9);
  EXPECT_THAT(once.reason(), HasSubstr("measure the base again"));
  EXPECT_EQ(JudgeRow(Then(Around(1, 30), {0.5, 0.5}), {1}).verdict(),
            VERDICT_REGRESSION);
}

TEST(CompareHistory, ASpikeOnTheBaseMakesNoImprovement) {
  const v1::Row row = JudgeRow(Then(Around(1, 30), {4}), {1});
  EXPECT_EQ(row.verdict(), VERDICT_INCONCLUSIVE);
  EXPECT_NEAR(row.change(), -0.75, 1e-9);
  EXPECT_GT(row.interval().high(), 0);
}

TEST(CompareHistory, UndoingAWholeSuitesFreshGainIsShownAndSuspect) {
  model::Runs base = SuiteOf({});
  for (v1::Measurement& measurement : *base.rbegin()->mutable_measurements()) {
    measurement.set_value(measurement.value() / 3);
    measurement.mutable_trials(0)->set_value(measurement.value());
  }
  const v1::Comparison report =
      Judge(base, SuiteOf({.runs = 1, .repeats = true}));
  EXPECT_EQ(report.verdict(), VERDICT_SUSPECT);
  EXPECT_NEAR(report.suite_rows(0).change(), 2, 0.2);
  for (const v1::Row& row : report.rows()) {
    EXPECT_EQ(row.verdict(), VERDICT_SUSPECT);
    EXPECT_NEAR(row.change(), 2, 0.3);
  }
}

TEST(CompareHistory, ASuiteRowAloneJudgesNothing) {
  const v1::Comparison report =
      Judge(SuiteOf({.runs = 2, .series = 300}),
            SuiteOf({.runs = 1, .repeats = true, .series = 300}));
  ASSERT_THAT(report.rows(), testing::Each(testing::Property(
                                 &v1::Row::verdict, VERDICT_INCONCLUSIVE)));
  EXPECT_EQ(report.verdict(), VERDICT_INCONCLUSIVE);
}

TEST(CompareHistory, RerunsClearASpikeButOneLuckyRunClearsNothing) {
  const std::vector<double> past = Around(1, 40);
  EXPECT_EQ(JudgeRow(past, {1.5, 1}).verdict(), VERDICT_SUSPECT);
  EXPECT_EQ(JudgeRow(past, {1.5, 1, 1}).verdict(), VERDICT_UNCHANGED);
  const v1::Row lucky = JudgeRow(past, {1.5, 1.5, 1});
  EXPECT_EQ(lucky.verdict(), VERDICT_SUSPECT);
  EXPECT_EQ(lucky.reason(), "the runs disagree");
  EXPECT_EQ(JudgeRow(past, {1.5, 1.5, 1.5, 1}).verdict(), VERDICT_REGRESSION);
}

TEST(CompareHistory, AShortNoisyOneStillCatchesALargeSlowdown) {
  for (int commits = 1; commits <= 20; ++commits) {
    SCOPED_TRACE(commits);
    const std::vector<double> machine = Around(1, commits, 0.15, commits);
    model::Runs base = HistoryOf(machine);
    for (int i = 0; i < commits; ++i) {
      base[i].clear_measurements();
      Measure(base[i], Around(machine[i], 5, 0.1, i));
    }
    const v1::Comparison slow = Judge(base, TrialsFile(Around(1.7, 5, 0.1)));
    EXPECT_EQ(slow.verdict(), VERDICT_REGRESSION);
    EXPECT_EQ(slow.notes().empty(), commits == 20);
    EXPECT_NE(Judge(base, TrialsFile(Around(1.03, 5, 0.1))).verdict(),
              VERDICT_REGRESSION);
  }
}

TEST(CompareHistory, TooShortAOneForItsNoiseIsInconclusive) {
  EXPECT_EQ(JudgeRow({1, 2}, {1.4}).verdict(), VERDICT_INCONCLUSIVE);
}

TEST(CompareOddValues, Constants) {
  const std::vector<double> past(20, 5);
  EXPECT_EQ(JudgeRow(past, {5}).verdict(), VERDICT_UNCHANGED);
  EXPECT_EQ(JudgeRow(past, {5}).change(), 0);
  EXPECT_EQ(JudgeRow(past, {5.05}).verdict(), VERDICT_UNCHANGED);
  EXPECT_EQ(JudgeRow(past, {5.5}).verdict(), VERDICT_REGRESSION);
  EXPECT_EQ(JudgeRow(past, {0}, "unit: 'B'").verdict(), VERDICT_IMPROVEMENT);
  EXPECT_EQ(JudgeRow(past, {0}).verdict(), VERDICT_INCONCLUSIVE);
  EXPECT_THAT(JudgeRow(past, {0}).reason(), HasSubstr("exactly zero"));
}

TEST(CompareOddValues, Zeros) {
  const std::vector<double> past(20, 0);
  EXPECT_EQ(JudgeRow(past, {0}).verdict(), VERDICT_UNCHANGED);
  const v1::Row allocates = JudgeRow(past, {16}, "unit: 'B'");
  EXPECT_EQ(allocates.verdict(), VERDICT_REGRESSION);
  EXPECT_FALSE(allocates.has_change());
  EXPECT_EQ(JudgeRow(past, {0.01}).verdict(), VERDICT_SUSPECT);
  EXPECT_EQ(JudgeRow(past, {0.01, 0.01}).verdict(), VERDICT_REGRESSION);
}

TEST(CompareOddValues, Negatives) {
  const v1::Row row = JudgeRow(Around(-10, 30), {-8});
  EXPECT_EQ(row.verdict(), VERDICT_REGRESSION);
  EXPECT_NEAR(row.change(), 0.2, 0.01);
  EXPECT_EQ(JudgeRow(Around(-10, 30), {-12}).verdict(), VERDICT_IMPROVEMENT);

  std::vector<double> about_zero = Around(1, 30, 1);
  for (double& value : about_zero) value -= 1;
  EXPECT_EQ(JudgeRow(about_zero, {0.3}).verdict(), VERDICT_UNCHANGED);
  EXPECT_EQ(JudgeRow(about_zero, {5}).verdict(), VERDICT_REGRESSION);
}

TEST(CompareOddValues, OneTickOfACoarseTimerIsNoRegression) {
  std::vector<double> flickering(40, 0.03);
  flickering[11] = 0.04;
  EXPECT_NE(JudgeRow(flickering, {0.04}).verdict(), VERDICT_REGRESSION);
  EXPECT_EQ(JudgeRow(flickering, {0.07}).verdict(), VERDICT_REGRESSION);

  model::Runs base = HistoryOf(std::vector(40, 0.02));
  AddToHistory(base, flickering, "benchmark: 'neighbour'");
  model::Runs head = RepeatsOf({0.03});
  AddToRepeats(head, {0.03}, "benchmark: 'neighbour'");
  EXPECT_NE(Judge(base, head).verdict(), VERDICT_REGRESSION);
}

TEST(CompareExact, OneValueDecidesAgainstTheBaseCommit) {
  const std::vector<double> sizes = {900, 900, 900, 1100, 1100, 1100, 1000};
  const v1::Row row = JudgeRow(sizes, {1020}, "unit: 'B'");
  EXPECT_EQ(row.verdict(), VERDICT_REGRESSION);
  EXPECT_EQ(row.method(), "exact");
  EXPECT_EQ(row.base().value(), 1000);
  EXPECT_NEAR(row.interval().low(), 0.02, 1e-12);
  EXPECT_EQ(JudgeRow(sizes, {1019}, "unit: 'B'").verdict(), VERDICT_UNCHANGED);
  EXPECT_EQ(JudgeRow(sizes, {950}, "unit: 'B'").verdict(), VERDICT_IMPROVEMENT);
}

TEST(CompareExact, ANoisySizeIsNotExact) {
  const v1::Row row = JudgeRow(Around(1000, 30, 0.1), {1030}, "unit: 'B'");
  EXPECT_EQ(row.method(), "history");
  EXPECT_EQ(row.verdict(), VERDICT_UNCHANGED);
}

TEST(CompareExact, TwoSingleSizesNeedALargeChangeOrARepeat) {
  EXPECT_EQ(JudgeRow({1000}, {1200}, "unit: 'B'").verdict(),
            VERDICT_REGRESSION);
  EXPECT_EQ(JudgeRow({1000}, {1050}, "unit: 'B'").verdict(), VERDICT_SUSPECT);
  EXPECT_EQ(JudgeRow({1000}, {1050, 1050}, "unit: 'B'").verdict(),
            VERDICT_REGRESSION);
}

TEST(CompareTwoResults, SingleTimesAreInconclusive) {
  const v1::Comparison report = Judge(RepeatsOf({1}), RepeatsOf({2}));
  EXPECT_EQ(report.verdict(), VERDICT_INCONCLUSIVE);
  EXPECT_EQ(RowOf(report).change(), 1);
  EXPECT_FALSE(RowOf(report).has_interval());
  EXPECT_THAT(RowOf(report).reason(), HasSubstr("one value on each side"));
}

TEST(CompareTwoResults, TrialsAndRepeatedFilesAreTheUnits) {
  for (const auto make : {TrialsFile, RepeatsOf}) {
    const model::Runs base = make(Around(1, 5), "");
    const v1::Row row = RowOf(Judge(base, make(Around(1.06, 5, 0.01, 2), "")));
    EXPECT_EQ(row.verdict(), VERDICT_REGRESSION);
    EXPECT_EQ(row.method(), "trials");
    EXPECT_EQ(row.head().trial_count(), 5);
    EXPECT_EQ(Judge(base, make(Around(1, 5, 0.01, 2), "")).verdict(),
              VERDICT_UNCHANGED);
  }
}

TEST(CompareTwoResults, TrialsOfTwoBuildsDoNotProveASmallChange) {
  const model::Runs base = With("build: '1'", TrialsFile(Around(1, 5)));
  EXPECT_EQ(
      Judge(base, With("build: '2'", TrialsFile(Around(1.06, 5)))).verdict(),
      VERDICT_SUSPECT);
}

model::Runs ProcessesWithSamples(const std::vector<double>& levels) {
  model::Runs runs = TrialsFile(levels);
  for (v1::Trial& trial : *runs[0].mutable_measurements(0)->mutable_trials()) {
    for (const double sample : Around(trial.value(), 30)) {
      trial.add_samples(sample);
    }
  }
  return runs;
}

TEST(CompareTwoResults, IterationsDoNotOutvoteTheirTrials) {
  EXPECT_EQ(Judge(ProcessesWithSamples({1, 1.3, 1.1}),
                  ProcessesWithSamples({1.3, 1.1, 1.35}))
                .verdict(),
            VERDICT_UNCHANGED);
}

TEST(CompareTwoResults, SamplesOfOneProcessProveOnlyALargeChange) {
  const model::Runs base = ProcessesWithSamples({1});
  const v1::Comparison small = Judge(base, ProcessesWithSamples({1.05}));
  EXPECT_EQ(small.verdict(), VERDICT_SUSPECT);
  EXPECT_EQ(RowOf(small).method(), "samples");
  EXPECT_GT(RowOf(small).interval().low(), 0.04);
  EXPECT_THAT(small.notes(),
              Contains(HasSubstr("run-to-run noise is unknown")));
  EXPECT_EQ(Judge(base, ProcessesWithSamples({1.15})).verdict(),
            VERDICT_REGRESSION);
}

}  // namespace
}  // namespace benchwatch::analysis::comparison
