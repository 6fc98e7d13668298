#include "core/report/incident_sentences.h"

#include <string>

#include "absl/strings/str_cat.h"
#include "tests/support/matchers.h"

namespace benchwatch::report {
namespace {

// Users' text is in brackets.
std::string SummaryOfIncident(const std::string& fields) {
  return AlertSummary(
      test::FromText<v1::Incident>(
          "branch: 'main' commit: 'c5' commit_subject: 'Add checks' " + fields),
      [](absl::string_view text) { return absl::StrCat("[", text, "]"); });
}

TEST(AlertSummaryTest, BlamesACommitOnlyIfItIsTheOnlyCandidate) {
  EXPECT_EQ(SummaryOfIncident("state: STATE_OPEN commit_count: 1"),
            "It happened on [main] at [c5], [Add checks].");
  EXPECT_EQ(SummaryOfIncident("state: STATE_OPEN commit_count: 3 "
                              "last_good_commit: 'c2' first_bad_commit: 'c5'"),
            "It happened on [main]. The cause is one of 3 commits, [c2..c5].");
  EXPECT_THAT(SummaryOfIncident("state: STATE_OPEN rerun_time { seconds: 60 }"),
              testing::StartsWith("It happened on [main]. It came with no "
                                  "commit, between two runs of [c5]"));
}

TEST(AlertSummaryTest, SaysHowItEnded) {
  EXPECT_THAT(SummaryOfIncident(
                  "state: STATE_RECOVERED recovery { share: 1 commit: 'c9' }"),
              testing::EndsWith("All of it was won back by [c9]."));
  EXPECT_THAT(SummaryOfIncident("state: STATE_WITHDRAWN finding_count: 1"),
              testing::EndsWith("there was no lasting change."));
  EXPECT_THAT(SummaryOfIncident("state: STATE_WITHDRAWN"),
              testing::EndsWith("An admin deleted its results."));
}

}  // namespace
}  // namespace benchwatch::report
