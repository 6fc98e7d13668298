// What is refused before any handler sees it.
#include <memory>
#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "benchwatch/v1/ingestion.pb.h"
#include "core/model/reason.h"
#include "grpcpp/create_channel.h"
#include "grpcpp/support/sync_stream.h"
#include "services/daemon/daemon.h"
#include "tests/database/fixture.h"

namespace benchwatch::daemon {
namespace {

class FrontDoorTest : public testing::Test {
 protected:
  void SetUp() override {
    ASSERT_OK_AND_ASSIGN(daemon_,
                         Daemon::Start({.database = test::NewDatabase(),
                                        .listen = "127.0.0.1:0",
                                        .http = "127.0.0.1:0",
                                        .client_address_header = "X-Real-IP",
                                        .limits = {.requests_per_second = 1}}));
    channel_ = grpc::CreateCustomChannel(daemon_->grpc_address().ToString(),
                                         grpc::InsecureChannelCredentials(),
                                         runtime::PeerChannelArguments());
  }

  // Calls a method of IngestionService for the project "demo", with an unknown
  // field that takes a little less than `mebibytes`. Returns the failure's
  // reason, or gRPC's own message.
  std::string Send(const std::string& method, int mebibytes,
                   grpc::ClientContext& context) {
    using Bytes = grpc::ByteBuffer;
    v1::GetRunRequest request;
    request.set_project("demo");
    const grpc::Slice naming(request.SerializeAsString());
    request.Clear();
    v1::GetRunRequest::GetReflection()
        ->MutableUnknownFields(&request)
        ->AddLengthDelimited(99, std::string((1 << 20) - 100, 'x'));
    std::vector<grpc::Slice> slices(mebibytes,
                                    grpc::Slice(request.SerializeAsString()));
    slices.push_back(naming);
    const std::string path = "/benchwatch.v1.IngestionService/" + method;
    const std::unique_ptr<grpc::ClientReader<Bytes>> reader(
        grpc::internal::ClientReaderFactory<Bytes>::Create(
            channel_.get(),
            {path.c_str(), grpc::internal::RpcMethod::SERVER_STREAMING},
            &context, Bytes(slices.data(), slices.size())));
    const grpc::Status status = reader->Finish();
    const auto& trailers = context.GetServerTrailingMetadata();
    const auto reason = trailers.find(model::kReasonKey);
    if (reason == trailers.end()) return status.error_message();
    return {reason->second.data(), reason->second.size()};
  }

  std::string Send(const std::string& method, int mebibytes) {
    grpc::ClientContext context;
    return Send(method, mebibytes, context);
  }

  std::string SendFrom(const std::string& address) {
    grpc::ClientContext context;
    context.AddMetadata("x-real-ip", address);
    return Send("ListRuns", 0, context);
  }

  std::unique_ptr<Daemon> daemon_;
  std::shared_ptr<grpc::Channel> channel_;
};

TEST_F(FrontDoorTest, EachMethodTakesRequestsUpToItsOwnSize) {
  EXPECT_EQ(Send("ListRuns", 1), "PROJECT_NOT_FOUND");
  EXPECT_EQ(Send("ListRuns", 2), "REQUEST_TOO_LARGE");
  EXPECT_EQ(Send("SubmitRun", 16), "INVALID_RUN");
  EXPECT_EQ(Send("SubmitRun", 17), "REQUEST_TOO_LARGE");
  EXPECT_EQ(Send("UploadRuns", 192), "INVALID_ARGUMENT");
}

TEST_F(FrontDoorTest, AnEndlessRequestIsCutOffAndTheNextOneServed) {
  EXPECT_THAT(Send("ListRuns", 2000), testing::HasSubstr("RST_STREAM"));
  EXPECT_EQ(Send("ListRuns", 0), "PROJECT_NOT_FOUND");
}

TEST_F(FrontDoorTest, ACompressedRequestIsRefused) {
  for (const auto algorithm : {GRPC_COMPRESS_GZIP, GRPC_COMPRESS_DEFLATE}) {
    grpc::ClientContext context;
    context.set_compression_algorithm(algorithm);
    EXPECT_THAT(Send("ListRuns", 1, context), testing::HasSubstr("disabled"));
  }
}

TEST_F(FrontDoorTest, CallersBehindAProxyHaveRatesOfTheirOwn) {
  std::string outcome;
  for (int i = 0; i < 1000 && outcome != "RATE_LIMITED"; ++i)
    outcome = SendFrom("one");
  EXPECT_EQ(outcome, "RATE_LIMITED");
  for (int i = 0; i < 30; ++i) {
    EXPECT_EQ(SendFrom(absl::StrCat("host", i)), "PROJECT_NOT_FOUND");
  }
}

}  // namespace

}  // namespace benchwatch::daemon
