#include "services/ingestion/upload.h"

#include <string>

#include "absl/functional/function_ref.h"
#include "storage/database/deadline.h"
#include "tests/support/matchers.h"

namespace benchwatch::ingestion {
namespace {

// How many parts of an endless upload are read before it is refused as stated.
int PartsUntilRefusal(absl::FunctionRef<void(v1::UploadRunsRequest&)> fill,
                      const std::string& cause) {
  storage::MemoryBudget budget(1);
  int parts = 0;
  const auto read = [&](v1::UploadRunsRequest* part) {
    if (parts++ == 0) part->mutable_run();
    fill(*part);
    return true;
  };
  EXPECT_THAT(Upload(budget).Receive(read),
              test::IsError(absl::StatusCode::kInvalidArgument, cause));
  return parts;
}

TEST(UploadTest, StopsReadingAtTheLimitOfMeasurements) {
  const auto fill = [](v1::UploadRunsRequest& part) {
    for (int i = 0; i < 1000; ++i) part.add_measurements();
  };
  EXPECT_EQ(PartsUntilRefusal(fill, "at most 250000 measurements"), 251);
}

TEST(UploadTest, StopsReadingAtTheLimitOfTrials) {
  const auto fill = [](v1::UploadRunsRequest& part) {
    v1::Measurement& measurement = *part.add_measurements();
    for (int i = 0; i < 100'000; ++i) measurement.add_trials();
  };
  EXPECT_EQ(PartsUntilRefusal(fill, "at most 2500000 trials"), 26);
}

TEST(UploadTest, StopsReadingAtTheLimitOfBytes) {
  const auto fill = [](v1::UploadRunsRequest& part) {
    part.add_measurements()->set_benchmark(std::string(1 << 20, 'b'));
  };
  EXPECT_EQ(PartsUntilRefusal(fill, "at most 256 MiB"), 256);
}

TEST(UploadTest, ReadsNothingWhileOthersTakeUpTheBudget) {
  storage::MemoryBudget budget(1);
  storage::MemoryBudget::Share other(budget);
  ASSERT_OK(other.Resize(2));
  storage::SetThreadDeadline(absl::InfinitePast());
  const absl::Status status =
      Upload(budget).Receive([](v1::UploadRunsRequest*) {
        ADD_FAILURE() << "a part was read";
        return false;
      });
  storage::SetThreadDeadline(absl::InfiniteFuture());
  EXPECT_THAT(status, test::IsError(absl::StatusCode::kUnavailable, "memory"));
}

}  // namespace
}  // namespace benchwatch::ingestion
