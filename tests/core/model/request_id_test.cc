#include "core/model/request_id.h"

#include "core/model/digest.h"
#include "core/model/series.h"
#include "tests/support/matchers.h"

namespace benchwatch::model {
namespace {

v1::Run DigestedRun(const std::string& addition = "") {
  auto run = test::FromText<v1::Run>(R"(
    commit: "c" environment: "e" labels { key: "k" value: "v" }
    measurements { benchmark: "a" value: 1 trials { samples: [1, 2] } }
    measurements { benchmark: "b" parameters { key: "n" value: "8" } value: 2 })");
  run.MergeFrom(test::FromText<v1::Run>(addition));
  return run;
}

TEST(RequestIdTest, FollowsContentJobAttemptAndShard) {
  for (const char* other :
       {"commit: 'd'", "environment: 'f'", "job: 'j'", "build: '7'",
        "attempt: 2", "shard: 1", "pull_request { number: 1 }",
        "labels { key: 'k' value: 'w' }", "measurements { benchmark: 'c' }"}) {
    EXPECT_NE(ContentDigest(DigestedRun(other)), ContentDigest(DigestedRun()))
        << other;
  }
  v1::Run other_sample = DigestedRun();
  other_sample.mutable_measurements(0)->mutable_trials(0)->set_samples(1, 3);
  EXPECT_NE(ContentDigest(other_sample), ContentDigest(DigestedRun()));
}

TEST(RequestIdTest, IgnoresWhatARetryMayChange) {
  v1::Run retry = DigestedRun(
      "start_time { seconds: 9 } ancestry { revision: 'c' } hardware { cores: "
      "2 }");
  retry.mutable_measurements()->SwapElements(0, 1);
  EXPECT_EQ(ContentDigest(retry), ContentDigest(DigestedRun()));
}

TEST(RequestIdTest, EqualRowsAreRerunsAndSavedRunsKeepTheirIds) {
  v1::Results results;
  for (const char* addition : {"", "", "request_id: 'saved'"}) {
    *results.add_runs() = DigestedRun(addition);
  }
  AssignRequestIds(results.mutable_runs());
  EXPECT_EQ(results.runs(0).request_id(), ContentDigest(DigestedRun()));
  EXPECT_NE(results.runs(1).request_id(), results.runs(0).request_id());
  EXPECT_EQ(results.runs(2).request_id(), "saved");
}

// Both are stored. If this fails, old series and retries are no longer found.
TEST(RequestIdTest, EncodingsAreFrozen) {
  // printf '\3\0\0\0\0\0\0\0abc' | sha256sum
  EXPECT_EQ(Digest().AddText("abc").Finish(),
            "ce91dc5eec0139adf091900d225971d6");
  EXPECT_EQ(SeriesKey(DigestedRun().measurements(1)), std::string("\0b\0\0\0n\0"
                                                                  "8",
                                                                  8));
  EXPECT_EQ(ContentDigest(DigestedRun()), "fb4cfbd97c5942472f59e9170110fba3");
}

}  // namespace
}  // namespace benchwatch::model
