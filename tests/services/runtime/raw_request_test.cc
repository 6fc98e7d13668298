#include "services/runtime/raw_request.h"

#include <string>

#include "benchwatch/v1/ingestion.pb.h"
#include "tests/support/matchers.h"

namespace benchwatch::runtime {
namespace {

absl::Status FitOfUploadPart(const std::string& bytes) {
  const grpc::Slice slice(bytes);
  return RequireRequestFits({v1::UploadRunsRequest::descriptor(), 16},
                            grpc::ByteBuffer(&slice, 1));
}

TEST(RawRequestTest, ManySamplesFitWhereAsManyEmptyTrialsDoNot) {
  constexpr int kCount = 2'000'001;
  v1::UploadRunsRequest part;
  v1::Measurement& measurement = *part.mutable_run()->add_measurements();
  measurement.add_trials()->mutable_samples()->Resize(kCount, 1);
  EXPECT_OK(FitOfUploadPart(part.SerializeAsString()));

  measurement.mutable_trials(0)->Clear();
  const std::string one_trial = part.SerializeAsString();
  std::string many;
  // Protobuf merges what is repeated, here into a run with many measurements.
  for (int i = 0; i < kCount / 3 + 1; ++i) many += one_trial;
  EXPECT_THAT(FitOfUploadPart(many),
              test::IsError(absl::StatusCode::kInvalidArgument, "fields"));
}

TEST(RawRequestTest, UnknownFieldsCountAlsoInsideAGroup) {
  std::string fields;
  // Field 15 as a number, and around those as a group.
  for (int i = 0; i <= 2'000'000; ++i) fields += "\x78\x01";
  for (const std::string& bytes : {fields, "\x7b" + fields + "\x7c"}) {
    EXPECT_THAT(FitOfUploadPart(bytes),
                test::IsError(absl::StatusCode::kInvalidArgument, "fields"));
  }
}

absl::StatusOr<std::string> ProjectOfBytes(const std::string& bytes) {
  const grpc::Slice slice(bytes);
  return ProjectOfRequest(grpc::ByteBuffer(&slice, 1));
}

TEST(RawRequestTest, TheProjectIsFoundAmongFieldsOfEveryWireType) {
  v1::GetRunRequest request;
  request.set_project("demo");
  auto& others =
      *v1::GetRunRequest::GetReflection()->MutableUnknownFields(&request);
  others.AddVarint(1, 300);
  others.AddFixed32(20, 1);
  others.AddFixed64(21, 1);
  others.AddLengthDelimited(22, "\x0a\x01x");
  const std::string bytes = request.SerializeAsString();
  EXPECT_EQ(ProjectOfBytes(bytes).value_or(""), "demo");
  EXPECT_FALSE(ProjectOfBytes(bytes.substr(0, bytes.size() - 1)).ok());
  EXPECT_FALSE(ProjectOfBytes(bytes + "\x7b\x0a\x01x\x7c").ok());
}

}  // namespace

}  // namespace benchwatch::runtime
