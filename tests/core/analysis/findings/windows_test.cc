#include "core/analysis/findings/windows.h"

#include <algorithm>
#include <cmath>
#include <random>

#include "absl/strings/str_cat.h"
#include "core/analysis/findings/findings.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "tests/core/analysis/fake_history.h"
#include "tests/support/matchers.h"

namespace benchwatch::analysis {
namespace {

using ::testing::ElementsAre;
using ::testing::StartsWith;

TEST(Windows, CoresTileTheCommits) {
  for (const int count : {0, 1, 255, 256, 257, 1000}) {
    int covered = 0;
    for (const Window& window : PlanWindows(count)) {
      EXPECT_EQ(window.core_begin, covered);
      EXPECT_LE(window.end - window.begin, kWindowCore + 2 * kWindowMargin);
      EXPECT_LE(window.end, count);
      covered = window.core_end;
    }
    EXPECT_EQ(covered, count);
  }
}

TEST(Windows, AChangeAtABorderIsReportedOnce) {
  // The small steps are placed differently by the two windows now and then.
  FakeHistory history;
  std::map<std::string, int> expected;
  for (int offset = -12; offset <= 12; ++offset) {
    const std::string name = absl::StrCat("s", offset);
    const double level = offset % 2 == 0 ? 1.5 : 1.045;
    history.AddSeries(name, 380, SteppedLevels({{kWindowCore + offset, level}}),
                      0.02);
    expected[name] = 1;
  }
  for (int commit = 0; commit < 380; ++commit) {
    history.Measure(commit, "fails", 1)
        .set_status(commit < kWindowCore ? v1::STATUS_OK : v1::STATUS_FAILED);
    if (commit < kWindowCore) history.Measure(commit, "stops", 1);
  }
  expected["fails"] = expected["stops"] = 1;
  const v1::Detection detection = history.Detect();
  std::map<std::string, int> found;
  for (const v1::Finding& change : detection.changes()) {
    ++found[change.benchmark()];
  }
  EXPECT_EQ(found, expected);
}

TEST(Windows, CloseStepsAtABorderStayTwo) {
  FakeHistory history;
  history.AddSeries("a", 380, SteppedLevels({{253, 1.5}, {259, 2}}));
  EXPECT_THAT(ChangeLines(history.Detect()),
              ElementsAre("a step regression c253", "a step regression c259"));
}

TEST(Windows, ADriftAcrossSeveralIsOneFinding) {
  FakeHistory history;
  history.AddSeries("a", 1100, [](int commit) {
    return std::pow(1.001, std::clamp(commit - 100, 0, 850));
  });
  const v1::Detection detection = history.Detect();
  ASSERT_THAT(ChangeLines(detection),
              ElementsAre(StartsWith("a drift regression")));
  const v1::Finding& drift = detection.changes(0);
  EXPECT_NEAR(drift.drift().change_per_commit(), 0.001, 0.00005);
  EXPECT_NEAR(drift.change(), std::pow(1.001, 850) - 1, 0.03);
  EXPECT_NEAR(drift.points_after(), 850, 15);
}

// Changes of several kinds, in two windows and two environments.
FakeHistory EventfulHistory() {
  FakeHistory history;
  history.AddSeries("steps", 300, SteppedLevels({{50, 1.1}, {255, 1}}), 0.02);
  history.AddSeries("steps", 200, SteppedLevels({{50, 1.3}}), 0.02, {"arm64"});
  history.AddSeries("drift", 300, [](int i) { return 1 + i / 500.0; });
  history.AddSeries("spread", 300, [&](int i) {
    return i > 150 && history.Chance(0.3) ? 2 : 1;
  });
  return history;
}

TEST(DetectProperties, NeitherArrivalOrderNorThreadsChangeAnything) {
  FakeHistory history = EventfulHistory();
  const v1::Detection expected = history.Detect();
  ASSERT_GE(expected.changes_size(), 6);
  for (const int seed : {1, 2}) {
    std::shuffle(history.runs().pointer_begin(), history.runs().pointer_end(),
                 std::mt19937(seed));
    EXPECT_EQ(test::Diff(history.Detect(/*threads=*/4 * seed), expected), "");
  }
}

TEST(DetectProperties, TheOrderOfSeriesDoesNotChangeThePartsOfALargeSuite) {
  FakeHistory history;
  for (int commit = 0; commit < 60; ++commit) {
    const double machine = history.Noise(0.04);
    for (int series = 0; series < 24; ++series) {
      history.Measure(commit, absl::StrCat("s", series),
                      machine * history.Noise(0.01) * (commit < 30 ? 1 : 1.2));
    }
  }
  const v1::Detection expected = history.Detect(1, /*part_points=*/600);
  ASSERT_EQ(expected.changes_size(), 24);
  for (v1::Run& run : history.runs()) {
    auto& all = *run.mutable_measurements();
    std::shuffle(all.pointer_begin(), all.pointer_end(), std::mt19937(1));
  }
  EXPECT_EQ(test::Diff(history.Detect(4, /*part_points=*/600), expected), "");
}

TEST(DetectProperties, ScalingTheValuesChangesNoFinding) {
  const std::vector<std::string> expected =
      ChangeLines(EventfulHistory().Detect());
  for (const double factor : {3.7e-9, 12345.678}) {
    FakeHistory history = EventfulHistory();
    for (v1::Run& run : history.runs()) {
      for (v1::Measurement& measurement : *run.mutable_measurements()) {
        measurement.set_value(factor * measurement.value());
      }
    }
    EXPECT_EQ(ChangeLines(history.Detect()), expected);
  }
}

}  // namespace
}  // namespace benchwatch::analysis
