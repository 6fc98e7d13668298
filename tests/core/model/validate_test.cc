#include "core/model/validate.h"

#include "core/model/text.h"
#include "tests/support/matchers.h"

namespace benchwatch::model {
namespace {

v1::Run ValidRun() {
  return test::FromText<v1::Run>(
      R"(commit: "c" environment: "e" measurements { benchmark: "b" value: 1 })");
}

TEST(ValidateTest, NamesTheFieldAndTheCause) {
  EXPECT_OK(ValidateRun(ValidRun()));
  const std::pair<std::string, std::string> cases[] = {
      {R"(measurements { value: 1 })",
       "measurement 2 (\"\"): benchmark is empty"},
      {R"(measurements { benchmark: "a\0b" })", "benchmark holds a NUL"},
      {R"(measurements { benchmark: "a" status: 99 })", "status or direction"},
      {R"(measurements { benchmark: "a" trials { limit { seconds: -1 } } })",
       "limit must be from 0"},
      {"branch: '" + std::string(256, 'x') + "'", "branch has 256 bytes"},
      {"renames { to_suite: '" + std::string(4097, 'x') + "' }",
       "a name in a rename has 4097 bytes"},
      {"shard: 3 shard_count: 2", "shard 3 of 2 does not exist"},
      {"pull_request {}", "number must be above 0"},
      {"start_time { seconds: -5 }", "start_time is not a time"},
      {R"(ancestry { revision: "c" parents: "c" })", "its own parent"},
      {R"(labels { key: "" value: "v" })", "labels has an empty key"},
      {R"(links { key: "job" value: "javascript:x" })", "not HTTP or HTTPS"},
  };
  for (const auto& [addition, message] : cases) {
    v1::Run run = ValidRun();
    run.MergeFrom(test::FromText<v1::Run>(addition));
    EXPECT_THAT(ValidateRun(run),
                test::IsError(absl::StatusCode::kInvalidArgument, message));
  }
}

TEST(ValidateTest, OnlyStoredRunsNeedACommit) {
  v1::Run run = ValidRun();
  run.clear_commit();
  EXPECT_OK(ValidateMeasurements(run));
  EXPECT_THAT(
      ValidateRun(run),
      test::IsError(absl::StatusCode::kInvalidArgument, "names no commit"));
}

TEST(ValidateTest, NamesASeriesWithTooManyTrials) {
  v1::Run run;
  v1::Measurement& measurement = *run.add_measurements();
  measurement.set_benchmark("ping");
  while (measurement.trials_size() < kMaxTrials) measurement.add_trials();
  EXPECT_OK(ValidateTrialCount(run.measurements(0)));
  measurement.add_base_trials();
  EXPECT_THAT(std::string(ValidateTrialCount(run.measurements(0)).message()),
              testing::HasSubstr(R"("ping" has 250001 trials)"));
}

TEST(ValidateTest, ProjectNamesArePlain) {
  EXPECT_OK(ValidateProjectName("owner/name_1.x-y"));
  for (const char* name : {"", "a b", "a'; --", "\u00E9"}) {
    EXPECT_FALSE(ValidateProjectName(name).ok()) << name;
  }
}

TEST(TextTest, RepairsAndCutsBetweenCharacters) {
  EXPECT_TRUE(IsStorableText("a\u00B5\u65E5\U0001F600"));
  for (const char* bad : {"\xC0\xAF", "\xED\xA0\x80", "\xE0\x80\x80",
                          "\xE6\x97", "\xF4\x90\x80\x80", "\x80"}) {
    EXPECT_FALSE(IsStorableText(bad));
    EXPECT_TRUE(IsStorableText(ToStorableText(bad)));
  }
  EXPECT_EQ(ToStorableText("a\u65E5b", 3), "a");
  EXPECT_EQ(Quote("a\x1b[m\n"), R"("a\x1b[m\n")");
}

}  // namespace
}  // namespace benchwatch::model
