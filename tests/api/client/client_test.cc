#include "api/client/client.h"

#include <algorithm>
#include <memory>
#include <mutex>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "api/client/errors.h"
#include "api/client/upload_parts.h"
#include "benchwatch/v1/ingestion.grpc.pb.h"
#include "core/model/reason.h"
#include "grpcpp/security/server_credentials.h"
#include "grpcpp/server_builder.h"
#include "tests/support/matchers.h"

namespace benchwatch::client {
namespace {

// Fails uploads on demand, after it has read them, as a lost answer would look.
class FlakyIngestion : public v1::IngestionService::Service {
 public:
  struct Upload {
    std::string authorization;
    std::vector<v1::UploadRunsRequest> parts;
  };

  void FailNext(std::vector<grpc::StatusCode> codes) {
    const std::lock_guard lock(mutex_);
    failures_ = std::move(codes);
  }

  std::vector<Upload> uploads() {
    const std::lock_guard lock(mutex_);
    return uploads_;
  }

  grpc::Status UploadRuns(grpc::ServerContext* context,
                          grpc::ServerReader<v1::UploadRunsRequest>* reader,
                          v1::UploadRunsResponse* response) override {
    const std::lock_guard lock(mutex_);
    Upload& upload = uploads_.emplace_back();
    for (const auto& [key, value] : context->client_metadata()) {
      if (key == "authorization")
        upload.authorization.assign(value.data(), value.size());
    }
    for (v1::UploadRunsRequest part; reader->Read(&part);) {
      if (part.has_run()) response->add_receipts();
      upload.parts.push_back(part);
    }
    if (uploads_.size() > failures_.size()) return grpc::Status::OK;
    // As gRPC words it when it is over its memory quota.
    if (failures_[uploads_.size() - 1] == grpc::RESOURCE_EXHAUSTED) {
      return {grpc::RESOURCE_EXHAUSTED,
              "Received RST_STREAM with error code 11"};
    }
    context->AddTrailingMetadata(model::kReasonKey, "PLANNED");
    return {failures_[uploads_.size() - 1], "as planned"};
  }

  // Seven runs, at most three a page.
  grpc::Status ListRuns(grpc::ServerContext* context,
                        const v1::ListRunsRequest* request,
                        v1::ListRunsResponse* response) override {
    if (request->project() != "demo") {
      context->AddTrailingMetadata(model::kReasonKey, "PROJECT_NOT_FOUND");
      return {grpc::NOT_FOUND, "unknown"};
    }
    const int begin = static_cast<int>(request->page_token().size());
    const int end = std::min(7, begin + std::min(3, request->page_size()));
    for (int id = begin; id < end; ++id) response->add_runs()->set_id(id);
    if (end < 7) response->set_next_page_token(std::string(end, '.'));
    return grpc::Status::OK;
  }

  grpc::Status ListProjects(grpc::ServerContext* /*context*/,
                            const v1::ListProjectsRequest* /*request*/,
                            v1::ListProjectsResponse* response) override {
    response->add_projects()->set_name("demo");
    return grpc::Status::OK;
  }

 private:
  std::mutex mutex_;
  std::vector<grpc::StatusCode> failures_;
  std::vector<Upload> uploads_;
};

class ClientTest : public testing::Test {
 protected:
  ClientTest() {
    int port = 0;
    server_ = grpc::ServerBuilder()
                  .AddListeningPort("127.0.0.1:0",
                                    grpc::InsecureServerCredentials(), &port)
                  .RegisterService(&service_)
                  .BuildAndStart();
    options_ = {.server = absl::StrCat("127.0.0.1:", port),
                .project = "demo",
                .retry_for = absl::Minutes(1)};
    run_.set_request_id("id");
    run_.add_measurements()->set_benchmark("sort");
  }

  absl::Status Upload(const std::vector<const v1::Run*>& runs) {
    ASSIGN_OR_RETURN(Client client, Client::Create(options_));
    model::Runs copies;
    for (const v1::Run* run : runs) *copies.Add() = *run;
    return client.Upload(copies, [](double /*share*/) {}).status();
  }

  FlakyIngestion service_;
  std::unique_ptr<grpc::Server> server_;
  Options options_;
  v1::Run run_;
};

TEST_F(ClientTest, RepeatsAnUnavailableUploadUnchanged) {
  service_.FailNext({grpc::UNAVAILABLE, grpc::UNAVAILABLE});
  ASSERT_OK(Upload({&run_}));
  const auto uploads = service_.uploads();
  ASSERT_EQ(uploads.size(), 3U);
  EXPECT_EQ(uploads[2].parts.at(0).run().request_id(), "id");
  EXPECT_EQ(test::Diff(uploads[2].parts.at(0), uploads[0].parts.at(0)), "");
}

TEST_F(ClientTest, RepeatsAnUploadThatWasDroppedForLackOfMemory) {
  service_.FailNext({grpc::RESOURCE_EXHAUSTED});
  ASSERT_OK(Upload({&run_}));
  EXPECT_EQ(service_.uploads().size(), 2U);
}

TEST_F(ClientTest, GivesUpWhenTheTimeForRetriesIsOver) {
  options_.retry_for = absl::ZeroDuration();
  service_.FailNext({grpc::UNAVAILABLE});
  const absl::Status status = Upload({&run_});
  EXPECT_THAT(status,
              test::IsError(absl::StatusCode::kUnavailable, "as planned"));
  EXPECT_TRUE(IsServerFailure(WithAdvice(status, "try later")));
}

TEST_F(ClientTest, RepeatsNothingElseAndTellsWhoseFaultItIs) {
  service_.FailNext({grpc::INTERNAL, grpc::INVALID_ARGUMENT});
  const absl::Status refused = Upload({&run_});
  EXPECT_TRUE(IsServerFailure(refused));
  EXPECT_EQ(model::ReasonOf(refused), "PLANNED");
  const absl::Status invalid = Upload({&run_});
  EXPECT_TRUE(absl::IsInvalidArgument(invalid));
  EXPECT_FALSE(IsServerFailure(invalid));
  EXPECT_EQ(service_.uploads().size(), 2U);
}

TEST_F(ClientTest, SendsALargeRunInPartsThatAddUpToIt) {
  v1::Run large = run_;
  for (int i = 0; i < 50; ++i) {
    large.add_measurements()->add_trials()->mutable_samples()->Resize(12'000,
                                                                      i);
  }
  ASSERT_OK(Upload({&run_, &large}));
  const auto uploads = service_.uploads();
  std::vector<v1::Run> runs;
  for (const v1::UploadRunsRequest& part : uploads.at(0).parts) {
    EXPECT_LE(part.ByteSizeLong(), kUploadPartBytes + 1000);
    EXPECT_EQ(part.complete(), &part == &uploads[0].parts.back());
    if (part.has_run()) runs.push_back(part.run());
    runs.back().mutable_measurements()->MergeFrom(part.measurements());
  }
  ASSERT_EQ(runs.size(), 2U);
  EXPECT_TRUE(runs[1].SerializeAsString() == large.SerializeAsString());
}

TEST_F(ClientTest, SendsManyRunsInBatchesAndSaysHowFarItGot) {
  v1::Run half;
  for (int i = 0; i < kBatchMeasurements / 2; ++i) half.add_measurements();
  service_.FailNext({grpc::OK, grpc::INTERNAL});
  EXPECT_THAT(Upload({&half, &half, &run_}),
              test::IsError(absl::StatusCode::kInternal, "first 2 of 3 runs"));
  const auto uploads = service_.uploads();
  ASSERT_EQ(uploads.size(), 2U);
  EXPECT_TRUE(uploads[0].parts.at(0).more_follows());
  EXPECT_FALSE(uploads[1].parts.at(0).more_follows());
}

TEST_F(ClientTest, SendsTheTokenOnlyIfThereIsOne) {
  ASSERT_OK(Upload({&run_}));
  options_.token = "secret\n";
  ASSERT_OK(Upload({&run_}));
  EXPECT_EQ(service_.uploads().at(0).authorization, "");
  EXPECT_EQ(service_.uploads().at(1).authorization, "Bearer secret");
  options_.token = "two\nlines";
  EXPECT_THAT(Upload({&run_}),
              test::IsError(absl::StatusCode::kInvalidArgument, "token"));
}

TEST_F(ClientTest, JoinsPagesUpToTheLimit) {
  ASSERT_OK_AND_ASSIGN(Client client, Client::Create(options_));
  ASSERT_OK_AND_ASSIGN(const auto all, client.ListRuns({}, Client::kAll));
  EXPECT_EQ(all.runs_size(), 7);
  EXPECT_EQ(all.next_page_token(), "");
  ASSERT_OK_AND_ASSIGN(const auto some, client.ListRuns({}, 4));
  EXPECT_EQ(some.runs_size(), 4);
  EXPECT_NE(some.next_page_token(), "");
}

TEST_F(ClientTest, ListsTheProjectsWhenOneIsUnknown) {
  options_.project = "dmeo";
  ASSERT_OK_AND_ASSIGN(Client client, Client::Create(options_));
  EXPECT_THAT(client.ListRuns({}, 1).status(),
              test::IsError(absl::StatusCode::kNotFound, "PROJECT: demo"));
}

TEST(ClientAddressTest, IsHostAndPort) {
  const auto address = [](const std::string& server) {
    const auto client = Client::Create({.server = server, .project = "demo"});
    return client.ok() ? client->options().server : "refused";
  };
  EXPECT_EQ(address("localhost"), "localhost:7460");
  EXPECT_EQ(address("[::1]:80"), "[::1]:80");
  EXPECT_EQ(address("https://localhost:80/"), "localhost:80");
  for (const char* bad :
       {"", "ftp://localhost:80", "localhost:", "localhost:70000", "a b:1"}) {
    EXPECT_EQ(address(bad), "refused") << bad;
  }
}

}  // namespace
}  // namespace benchwatch::client
