#include <string>

#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "tests/core/analysis/compare/fixtures.h"

namespace benchwatch::analysis::comparison {
namespace {

using ::testing::HasSubstr;
using enum v1::Verdict;

constexpr char kCrash[] = "trials { status: STATUS_FAILED signal: 11 }";
constexpr char kExitOne[] = "trials { status: STATUS_FAILED exit_code: 1 }";
constexpr char kHang[] = "status: STATUS_TIMED_OUT";

// Twenty commits, of which the given ones fail.
model::Runs FailingAt(const std::vector<int>& commits, const std::string& how) {
  model::Runs runs = HistoryOf(Around(1, 20));
  for (const int commit : commits) {
    runs[commit].clear_measurements();
    Measure(runs[commit], {}, how);
  }
  return runs;
}

TEST(CompareFailures, ANewOneFailsTheGate) {
  const v1::Comparison report =
      Judge(FailingAt({}, ""), TrialsFile({}, kCrash));
  EXPECT_EQ(report.verdict(), VERDICT_FAILED);
  const v1::Row row = RowOf(report);
  EXPECT_EQ(row.reason(), "dies of signal 11");
  EXPECT_EQ(row.head().status(), v1::STATUS_FAILED);
  EXPECT_EQ(row.head().failed_count(), 1);
  EXPECT_FALSE(row.head().has_value());
  EXPECT_EQ(Judge({}, TrialsFile({}, kHang)).verdict(), VERDICT_FAILED);
}

TEST(CompareFailures, NeitherOtherTrialsNorARerunHideOne) {
  const model::Runs base = FailingAt({}, "");
  EXPECT_EQ(Judge(base, TrialsFile({1, 1}, kCrash)).verdict(), VERDICT_FAILED);
  const v1::Row row =
      RowOf(Judge(base, Joined(TrialsFile({}, kHang), RepeatsOf({1, 1}))));
  EXPECT_EQ(row.verdict(), VERDICT_FAILED);
  EXPECT_EQ(row.reason(), "times out in 1 of 3 runs");
}

TEST(CompareFailures, TheSameOneOnTheBaseExcusesIt) {
  const v1::Comparison report =
      Judge(FailingAt({19}, kHang), TrialsFile({}, kHang));
  EXPECT_EQ(report.verdict(), VERDICT_INCONCLUSIVE);
  EXPECT_EQ(RowOf(report).reason(), "times out on the base too");
}

TEST(CompareFailures, AnExcusedOneExcusesNoSlowdown) {
  EXPECT_EQ(
      Judge(FailingAt({19}, kCrash), TrialsFile({2, 2}, kCrash)).verdict(),
      VERDICT_REGRESSION);
}

TEST(CompareFailures, AnotherOneOnTheBaseDoesNot) {
  const model::Runs base = FailingAt({19}, kCrash);
  const v1::Row row = RowOf(Judge(base, TrialsFile({}, kHang)));
  EXPECT_EQ(row.verdict(), VERDICT_FAILED);
  EXPECT_EQ(
      row.reason(),
      "times out; the base dies of signal 11, which does not excuse that");
  EXPECT_EQ(Judge(base, TrialsFile({}, kExitOne)).verdict(), VERDICT_FAILED);
}

TEST(CompareFailures, OneThatWasFixedMustNotComeBack) {
  EXPECT_EQ(
      Judge(FailingAt({15, 16, 17}, kCrash), TrialsFile({}, kCrash)).verdict(),
      VERDICT_FAILED);
}

TEST(CompareFailures, AFlakyOneAsksForReruns) {
  const model::Runs base = FailingAt({5, 12}, kCrash);
  const model::Runs once = TrialsFile({}, kCrash);
  EXPECT_EQ(Judge(base, once).verdict(), VERDICT_SUSPECT);
  const v1::Row cleared = RowOf(Judge(base, Joined(once, RepeatsOf({1}))));
  EXPECT_EQ(cleared.verdict(), VERDICT_UNCHANGED);
  EXPECT_THAT(cleared.reason(), HasSubstr("on and off"));
  EXPECT_EQ(Judge(base, Joined(Joined(once, once), once)).verdict(),
            VERDICT_FAILED);
}

TEST(CompareFailures, ARepairIsAnImprovementUnlessItIsSlower) {
  const model::Runs base = FailingAt({18, 19}, kHang);
  const v1::Row row = RowOf(Judge(base, RepeatsOf({1})));
  EXPECT_EQ(row.verdict(), VERDICT_IMPROVEMENT);
  EXPECT_EQ(row.reason(), "runs here, while the base times out");
  EXPECT_EQ(Judge(base, RepeatsOf({2})).verdict(), VERDICT_REGRESSION);
}

TEST(CompareFailures, AnAuxiliaryOneFailsNothing) {
  model::Runs base = FailingAt({}, "");
  for (v1::Run& run : base) run.mutable_measurements(0)->set_auxiliary(true);
  EXPECT_EQ(Judge(base, TrialsFile({}, "auxiliary: true status: STATUS_FAILED"))
                .verdict(),
            VERDICT_INCONCLUSIVE);
}

}  // namespace
}  // namespace benchwatch::analysis::comparison
