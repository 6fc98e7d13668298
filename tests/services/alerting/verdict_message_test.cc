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
  const std::string comment = VerdictComment(comparison, "", "");
  EXPECT_THAT(comment, testing::HasSubstr("merge"));
  for (const char* live : {"\n/", "%v1", " ~bug", "!3", "@all"}) {
    EXPECT_THAT(comment, testing::Not(testing::HasSubstr(live)));
  }
}

}  // namespace
}  // namespace benchwatch::alerting
