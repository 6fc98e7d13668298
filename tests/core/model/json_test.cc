#include "core/model/json.h"

#include "benchwatch/v1/run.pb.h"
#include "benchwatch/v1/series.pb.h"
#include "tests/support/matchers.h"

namespace benchwatch::model {
namespace {

TEST(ToJsonTest, PrintsZerosAndEmptyListsButNothingUnset) {
  v1::Point point;
  EXPECT_EQ(
      ToJson(point),
      R"({"commit":"","status":"STATUS_UNSPECIFIED","run_ids":[],"trial_values":[]})");
  point.set_value(0);
  EXPECT_THAT(ToJson(point), testing::HasSubstr(R"("value":0)"));
}

TEST(ToJsonTest, SaysWhyAMessageHasNoJson) {
  v1::Commit commit;
  commit.mutable_time()->set_seconds(int64_t{1} << 60);
  EXPECT_THAT(ToJson(commit), testing::StartsWith(R"({"error":)"));
}

}  // namespace
}  // namespace benchwatch::model
