#include "services/alerting/verdict_message.h"

#include <string>
#include <tuple>

#include "tests/support/matchers.h"

namespace benchwatch::alerting {
namespace {

TEST(VerdictMessageTest, EachVerdictHasItsStatusOnceAllHaveReported) {
  const std::tuple<v1::Verdict, CommitStatus::State, const char*> cases[] = {
      {v1::VERDICT_FAILED, CommitStatus::kFailure, "Failed"},
      {v1::VERDICT_REGRESSION, CommitStatus::kFailure, "Regression"},
      {v1::VERDICT_SUSPECT, CommitStatus::kSuccess, "Suspect"},
      {v1::VERDICT_INCONCLUSIVE, CommitStatus::kSuccess, "Not judged"},
      {v1::VERDICT_NOT_COMPARABLE, CommitStatus::kSuccess, "Not judged"},
      {v1::VERDICT_CHANGED, CommitStatus::kSuccess, "No regression"},
      {v1::VERDICT_IMPROVEMENT, CommitStatus::kSuccess, "Improvement"},
      {v1::VERDICT_UNCHANGED, CommitStatus::kSuccess, "No regression"},
  };
  for (const auto& [verdict, state, words] : cases) {
    v1::Comparison comparison;
    comparison.set_verdict(verdict);
    comparison.add_rows()->set_verdict(verdict);
    EXPECT_EQ(StatusOf(comparison, "").state, state) << words;
    EXPECT_THAT(StatusOf(comparison, "").description,
                testing::StartsWith(words));
    comparison.add_pending_environments("arm");
    EXPECT_EQ(StatusOf(comparison, "").state, CommitStatus::kPending) << words;
  }
}

TEST(VerdictMessageTest, UsersTextBeginsNoQuickActionAndNamesNoMilestone) {
  v1::Comparison comparison;
  comparison.add_notes("/merge\n/close %v1 ~bug !3 @all");
  const std::string comment = VerdictComment(comparison, {});
  EXPECT_THAT(comment, testing::HasSubstr("merge"));
  for (const char* live : {"\n/", "%v1", " ~bug", "!3", "@all"}) {
    EXPECT_THAT(comment, testing::Not(testing::HasSubstr(live)));
  }
}

v1::Comparison ComparisonWithVerdict(v1::Verdict verdict) {
  v1::Comparison comparison;
  comparison.set_verdict(verdict);
  comparison.set_pull_request(7);
  comparison.set_base_commit("old one");
  v1::Row& row = *comparison.add_rows();
  row.set_verdict(verdict);
  row.set_benchmark("parse");
  row.set_change(0.5);
  return comparison;
}

TEST(VerdictMessageTest, ItOffersOnlyTheStepsThatCanHelp) {
  using ::testing::AllOf;
  using ::testing::HasSubstr;
  using ::testing::Not;
  const auto comment = [](v1::Verdict verdict, bool takes_replies) {
    return VerdictComment(ComparisonWithVerdict(verdict),
                          {.project = "demo", .takes_replies = takes_replies});
  };
  EXPECT_THAT(comment(v1::VERDICT_REGRESSION, true),
              AllOf(HasSubstr("ab --base $(git merge-base HEAD 'old one')"),
                    HasSubstr("**Rerun**"), HasSubstr("/benchwatch accept")));
  EXPECT_THAT(comment(v1::VERDICT_REGRESSION, false),
              AllOf(HasSubstr("triage accept --project demo --pr 7"),
                    Not(HasSubstr("/benchwatch"))));
  EXPECT_THAT(comment(v1::VERDICT_SUSPECT, true),
              AllOf(HasSubstr("`?` marks"), Not(HasSubstr("**Accept"))));
  EXPECT_THAT(comment(v1::VERDICT_FAILED, true), Not(HasSubstr("**Accept")));
  EXPECT_THAT(comment(v1::VERDICT_UNCHANGED, true),
              AllOf(HasSubstr("`~` is"), Not(HasSubstr("What to do"))));
}

TEST(VerdictMessageTest, ALongNameTakesSeveralLines) {
  v1::Comparison comparison = ComparisonWithVerdict(v1::VERDICT_REGRESSION);
  const std::string start(30, 'a');
  const std::string rest(40, 'b');
  comparison.mutable_rows(0)->set_benchmark(start + "/" + rest + "c");
  EXPECT_THAT(VerdictComment(comparison, {}),
              testing::HasSubstr("`" + start + "/`<br>`" + rest + "`<br>`c`"));
}

}  // namespace
}  // namespace benchwatch::alerting
