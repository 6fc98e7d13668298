// Which of the base's runs CompareFiles takes as the baseline.
#include <string>

#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "tests/core/analysis/compare/fixtures.h"

namespace benchwatch::analysis::comparison {
namespace {

using ::testing::Contains;
using ::testing::HasSubstr;
using enum v1::Verdict;

// Twice as slow from c10 on.
model::Runs SteppedHistory() {
  return HistoryOf(Then(Around(1, 10), Around(2, 10)));
}

std::string BaseFor(const model::Runs& base, const std::string& head_fields) {
  return Judge(base, With(head_fields, RepeatsOf({2}))).base_commit();
}

TEST(CompareFiles, TheBaselineEndsAtTheNamedBase) {
  const v1::Comparison report =
      Judge(SteppedHistory(),
            With("commit: 'h' pull_request { number: 7 base_commit: 'c8' }",
                 RepeatsOf({2})));
  EXPECT_EQ(report.base_commit(), "c8");
  EXPECT_EQ(report.baseline_commit_count(), 9);
  EXPECT_EQ(report.pull_request(), 7);
  EXPECT_EQ(report.verdict(), VERDICT_REGRESSION);
}

TEST(CompareFiles, OrWhereTheHeadsAncestryMeetsTheLine) {
  const model::Runs base = SteppedHistory();
  EXPECT_EQ(BaseFor(base, ""), "c19");
  EXPECT_EQ(BaseFor(base, "commit: 'unknown'"), "c19");
  EXPECT_EQ(BaseFor(base, R"(commit: "h2"
                             ancestry { revision: "h2" parents: "h1" }
                             ancestry { revision: "h1" parents: "c5" })"),
            "c5");
}

TEST(CompareFiles, AHeadIsNotItsOwnBaseUnlessItIsDirty) {
  EXPECT_EQ(BaseFor(SteppedHistory(), "commit: 'c19'"), "c18");
  EXPECT_EQ(BaseFor(SteppedHistory(), "commit: 'c19' dirty: true"), "c19");
}

TEST(CompareFiles, OtherBranchesAndPullRequestsStayOut) {
  const model::Runs side = With(
      "commit: 'r' branch: 'release' ancestry { revision: 'r' parents: 'c3' }",
      RepeatsOf({1}));
  const model::Runs base =
      Joined(Joined(SteppedHistory(), side),
             With("commit: 'p' pull_request { number: 1 }", RepeatsOf({9})));
  EXPECT_EQ(BaseFor(base, "commit: 'h'"), "c19");
  EXPECT_EQ(
      BaseFor(base, "commit: 'h' pull_request { target_branch: 'release' }"),
      "r");
}

TEST(CompareFiles, TakesAHistoryOnAnyBranch) {
  EXPECT_EQ(BaseFor(With("branch: 'trunk'", SteppedHistory()), ""), "c19");
}

TEST(CompareFiles, TakesOnlyTheNewestCommits) {
  EXPECT_EQ(
      Judge(HistoryOf(Around(1, 105)), RepeatsOf({1})).baseline_commit_count(),
      100);
}

TEST(CompareFiles, TwoFilesAreComparedWhateverTheySayOfThemselves) {
  const std::vector<std::string> sides = {
      "", "environment: 'a' commit: 'x'", "environment: 'b' commit: 'y'",
      "commit: 'x' dirty: true", "commit: 'z' pull_request { number: 1 }"};
  for (const std::string& base : sides) {
    for (const std::string& head : sides) {
      EXPECT_EQ(Judge(With(base, TrialsFile(Around(1, 5))),
                      With(head, TrialsFile(Around(2, 5))))
                    .verdict(),
                VERDICT_REGRESSION)
          << base << " against " << head;
    }
  }
}

TEST(CompareFiles, AmongSeveralEnvironmentsOnlyTheHeadsOwnWillDo) {
  const model::Runs base =
      Joined(With("environment: 'a'", HistoryOf(Around(1, 10))),
             With("environment: 'b'", HistoryOf(Around(2, 10))));
  const model::Runs head = RepeatsOf({2});
  EXPECT_EQ(Judge(base, With("environment: 'a'", head)).verdict(),
            VERDICT_REGRESSION);
  EXPECT_EQ(Judge(base, With("environment: 'b'", head)).verdict(),
            VERDICT_UNCHANGED);
  const v1::Comparison unnamed = Judge(base, head);
  EXPECT_EQ(unnamed.verdict(), VERDICT_INCONCLUSIVE);
  EXPECT_THAT(unnamed.notes(), Contains(HasSubstr("several environments")));
}

}  // namespace
}  // namespace benchwatch::analysis::comparison
