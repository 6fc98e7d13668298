// What is refused before any handler sees it.
#include <memory>
#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "api/client/generic_call.h"
#include "benchwatch/v1/ingestion.pb.h"
#include "core/model/reason.h"
#include "grpcpp/create_channel.h"
#include "services/daemon/daemon.h"
#include "services/runtime/rpc.h"
#include "tests/database/fixture.h"

namespace benchwatch::daemon {
namespace {

constexpr char kListRunsPath[] = "IngestionService/ListRuns";

// Names the project "demo". Unknown fields make it a little short of that size.
grpc::ByteBuffer PaddedRequest(int mebibytes) {
  v1::GetRunRequest padding;
  v1::GetRunRequest::GetReflection()
      ->MutableUnknownFields(&padding)
      ->AddLengthDelimited(99, std::string((1 << 20) - 100, 'x'));
  std::vector<grpc::Slice> slices(mebibytes,
                                  grpc::Slice(padding.SerializeAsString()));
  v1::GetRunRequest naming;
  naming.set_project("demo");
  slices.emplace_back(naming.SerializeAsString());
  return {slices.data(), slices.size()};
}

class AuthorizingProxyTest : public testing::Test {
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

  // Sends a request for each size. Returns the failure's reason, or else gRPC's
  // own message.
  std::string Send(const std::string& method, const std::vector<int>& mebibytes,
                   grpc::ClientContext& context) {
    const std::string path = "/benchwatch.v1." + method;
    client::GenericCall<grpc::ByteBuffer> call(channel_, path, context);
    for (const int size : mebibytes) call.Write(PaddedRequest(size));
    call.WritesDone();
    const grpc::Status status = call.Finish();
    const auto& trailers = context.GetServerTrailingMetadata();
    const auto reason = trailers.find(model::kReasonKey);
    if (reason == trailers.end()) return runtime::FromGrpc(status).ToString();
    return {reason->second.data(), reason->second.size()};
  }

  std::string Send(const std::string& method,
                   const std::vector<int>& mebibytes) {
    grpc::ClientContext context;
    return Send(method, mebibytes, context);
  }

  std::string SendFrom(const std::string& address) {
    grpc::ClientContext context;
    context.AddMetadata("x-real-ip", address);
    return Send(kListRunsPath, {0}, context);
  }

  std::unique_ptr<Daemon> daemon_;
  std::shared_ptr<grpc::Channel> channel_;
};

TEST_F(AuthorizingProxyTest, EachMethodTakesRequestsUpToItsOwnSize) {
  EXPECT_EQ(Send(kListRunsPath, {1}), "PROJECT_NOT_FOUND");
  EXPECT_EQ(Send(kListRunsPath, {2}), "REQUEST_TOO_LARGE");
  EXPECT_EQ(Send("IngestionService/SubmitRun", {16}), "INVALID_RUN");
  EXPECT_EQ(Send("IngestionService/SubmitRun", {17}), "REQUEST_TOO_LARGE");
  EXPECT_EQ(Send("IngestionService/UploadRuns", {192}), "INVALID_ARGUMENT");
  EXPECT_EQ(Send("TransferService/ImportProject", {0, 193}),
            "REQUEST_TOO_LARGE");
}

TEST_F(AuthorizingProxyTest, AnEndlessRequestIsCutOffAndTheNextOneServed) {
  EXPECT_THAT(Send(kListRunsPath, {2000}),
              testing::ContainsRegex("RESOURCE_EXHAUSTED.*RST_STREAM"));
  EXPECT_EQ(Send(kListRunsPath, {0}), "PROJECT_NOT_FOUND");
}

TEST_F(AuthorizingProxyTest, AMethodOutsideTheApiIsUnimplemented) {
  for (const char* method : {"IngestionService/Absent", "Absent/ListRuns"})
    EXPECT_THAT(Send(method, {0}), testing::StartsWith("UNIMPLEMENTED"));
}

TEST_F(AuthorizingProxyTest, ACompressedRequestIsRefused) {
  for (const auto algorithm : {GRPC_COMPRESS_GZIP, GRPC_COMPRESS_DEFLATE}) {
    grpc::ClientContext context;
    context.set_compression_algorithm(algorithm);
    EXPECT_THAT(Send(kListRunsPath, {1}, context),
                testing::HasSubstr("disabled"));
  }
}

TEST_F(AuthorizingProxyTest, CallersBehindAProxyHaveRatesOfTheirOwn) {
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
