// The API as a program sees it, through a process that forwards every call.
#include "absl/strings/str_cat.h"
#include "benchwatch/v1/alerting.grpc.pb.h"
#include "benchwatch/v1/ingestion.grpc.pb.h"
#include "benchwatch/v1/statistics.grpc.pb.h"
#include "core/model/reason.h"
#include "core/model/validate.h"
#include "grpcpp/create_channel.h"
#include "services/daemon/daemon.h"
#include "tests/database/fixture.h"

namespace benchwatch::daemon {
namespace {

using ::benchwatch::test::FromText;
using ::testing::ElementsAre;
using Ingestion = v1::IngestionService::Stub;
using Statistics = v1::StatisticsService::Stub;

// "OK", or the reason of the failure.
std::string Outcome(const grpc::ClientContext& context,
                    const grpc::Status& status) {
  if (status.ok()) return "OK";
  const auto& trailers = context.GetServerTrailingMetadata();
  const auto reason = trailers.find(model::kReasonKey);
  if (reason == trailers.end()) return "no reason: " + status.error_message();
  return {reason->second.data(), reason->second.size()};
}

class ApiTest : public testing::Test {
 protected:
  void SetUp() override {
    runtime::Config config{.services = {"alerting"},
                           .database = test::NewDatabase(),
                           .listen = "127.0.0.1:0",
                           .http = "127.0.0.1:0"};
    ASSERT_OK_AND_ASSIGN(front_, Daemon::Start(config));
    config.services = {"ingestion", "statistics"};
    ASSERT_OK_AND_ASSIGN(back_, Daemon::Start(config));
    grpc::ChannelArguments arguments;
    arguments.SetInt(GRPC_ARG_ENABLE_HTTP_PROXY, 0);
    channel_ = grpc::CreateCustomChannel(front_->grpc_address().ToString(),
                                         grpc::InsecureChannelCredentials(),
                                         arguments);
  }

  // Sends `text`, for the project "demo".
  template <typename Stub, typename Request, typename Response>
  std::string Call(grpc::Status (Stub::*method)(grpc::ClientContext*,
                                                const Request&, Response*),
                   const std::string& text, Response* response = nullptr) {
    auto request = FromText<Request>(text);
    if constexpr (requires { request.project(); }) {
      if (request.project().empty()) request.set_project("demo");
    }
    grpc::ClientContext context;
    Response ignored;
    Stub stub(channel_);
    const grpc::Status status =
        (stub.*method)(&context, request, response ? response : &ignored);
    return Outcome(context, status);
  }

  std::string Upload(const std::vector<v1::UploadRunsRequest>& parts) {
    grpc::ClientContext context;
    v1::UploadRunsResponse response;
    const auto writer = Ingestion(channel_).UploadRuns(&context, &response);
    for (const v1::UploadRunsRequest& part : parts) writer->Write(part);
    writer->WritesDone();
    return Outcome(context, writer->Finish());
  }

  // Benchmarks "a" to "c" at commits 1 to 36; each doubles at another commit.
  void UploadThreeSteps() {
    std::vector<v1::UploadRunsRequest> parts;
    for (int commit = 1; commit <= 36; ++commit) {
      v1::Run& run = *parts.emplace_back(Beginning(commit)).mutable_run();
      for (const auto& [name, step] :
           {std::pair("a", 10), {"b", 18}, {"c", 26}}) {
        *run.add_measurements() = FromText<v1::Measurement>(
            absl::StrCat("unit: 's' benchmark: '", name,
                         "' value: ", commit < step ? 1 : 2));
      }
    }
    parts.back().set_complete(true);
    ASSERT_EQ(Upload(parts), "OK");
    ASSERT_EQ(Call(&Statistics::WaitForAnalysis, "run_id: 36"), "OK");
  }

  // Follows the tokens of a list with one item a page.
  template <typename Stub, typename Request, typename Response, typename Name>
  std::vector<std::string> Pages(
      grpc::Status (Stub::*method)(grpc::ClientContext*, const Request&,
                                   Response*),
      const std::string& text, Name name) {
    std::vector<std::string> names;
    std::string token;
    do {
      Response page;
      EXPECT_EQ(Call(method, text + " page_size: 1 page_token: '" + token + "'",
                     &page),
                "OK");
      names.push_back(name(page));
      token = page.next_page_token();
    } while (!token.empty());
    return names;
  }

  static v1::UploadRunsRequest Beginning(int commit) {
    return FromText<v1::UploadRunsRequest>(
        absl::StrCat("project: 'demo' run { environment: 'e' commit: '", commit,
                     "' ancestry { revision: '", commit, "' parents: '",
                     commit - 1, "' } }"));
  }

  std::unique_ptr<Daemon> front_;
  std::unique_ptr<Daemon> back_;
  std::shared_ptr<grpc::Channel> channel_;
};

TEST_F(ApiTest, ARunLargerThanAMessageGoesInAndComesBack) {
  constexpr int kParts = 6;
  constexpr int kSamples = 140'000;
  std::vector<v1::UploadRunsRequest> parts = {Beginning(1)};
  for (int part = 0; part < kParts; ++part) {
    v1::Measurement& measurement = *parts.emplace_back().add_measurements();
    measurement.set_benchmark(absl::StrCat("b", part));
    measurement.add_trials()->mutable_samples()->Resize(kSamples, part);
  }
  parts.back().set_complete(true);
  ASSERT_EQ(Upload(parts), "OK");

  grpc::ClientContext context;
  const auto reader = Ingestion(channel_).GetRun(
      &context, FromText<v1::GetRunRequest>("project: 'demo' run_id: 1"));
  v1::Run run;
  for (v1::GetRunResponse part; reader->Read(&part);) run.MergeFrom(part.run());
  ASSERT_EQ(Outcome(context, reader->Finish()), "OK");
  EXPECT_THAT(run.ancestry(0).parents(), ElementsAre("0"));
  ASSERT_EQ(run.measurements_size(), kParts);
  EXPECT_EQ(run.measurements(5).value(), 5);
  EXPECT_EQ(run.measurements(5).trials(0).samples_size(), kSamples);
}

TEST_F(ApiTest, AnUploadIsStoredWholeOrNotAtAll) {
  v1::UploadRunsRequest good = Beginning(1);
  *good.add_measurements() =
      FromText<v1::Measurement>("benchmark: 'a' value: 1");
  v1::UploadRunsRequest bad = Beginning(2);
  *bad.add_measurements() =
      FromText<v1::Measurement>("benchmark: 'a' value: nan");
  bad.set_complete(true);
  v1::UploadRunsRequest huge = Beginning(2);
  for (int i = 0; i < model::kMaxMeasurements; ++i) huge.add_measurements();

  EXPECT_EQ(Upload({good}), "UPLOAD_INCOMPLETE");
  EXPECT_EQ(Upload({good, bad}), "INVALID_RUN");
  EXPECT_EQ(Upload({good, huge}), "UPLOAD_TOO_LARGE");
  EXPECT_EQ(Call(&Ingestion::ListRuns, ""), "PROJECT_NOT_FOUND");
}

TEST_F(ApiTest, ARepeatedRequestGetsTheFirstOutcome) {
  const auto run = [](int value) {
    return absl::StrCat(
        "run { request_id: 'r' commit: 'c' environment: 'e' measurements {"
        " benchmark: 'a' trials { samples: [inf, ",
        value, "] } } }");
  };
  v1::SubmitRunResponse first;
  v1::SubmitRunResponse second;
  ASSERT_EQ(Call(&Ingestion::SubmitRun, run(1), &first), "OK");
  ASSERT_EQ(Call(&Ingestion::SubmitRun, run(1), &second), "OK");
  EXPECT_FALSE(first.receipt().duplicate());
  EXPECT_EQ(first.receipt().warnings_size(), 1);
  EXPECT_TRUE(second.receipt().duplicate());
  EXPECT_EQ(second.receipt().run_id(), first.receipt().run_id());
  EXPECT_EQ(Call(&Ingestion::SubmitRun, run(2)), "REQUEST_ID_REUSED");
}

TEST_F(ApiTest, ListsArePaged) {
  ASSERT_NO_FATAL_FAILURE(UploadThreeSteps());
  EXPECT_THAT(Pages(&Statistics::ListFindings, "",
                    [](const auto& page) { return page.findings(0).commit(); }),
              ElementsAre("26", "18", "10"));
  EXPECT_THAT(Pages(&Statistics::ListIncidents, "",
                    [](const auto& page) {
                      return page.incidents(0).findings(0).benchmark();
                    }),
              ElementsAre("c", "b", "a"));
  EXPECT_THAT(Pages(&Ingestion::ListHistories, "point_limit: 2",
                    [](const auto& page) {
                      return page.series(0).benchmark() +
                             page.series(0).points(0).commit();
                    }),
              ElementsAre("a35", "b35", "c35"));
  EXPECT_THAT(Pages(&Ingestion::ListRuns, "",
                    [](const auto& page) { return page.runs(0).commit(); }),
              testing::SizeIs(36));

  v1::ListFindingsResponse page;
  ASSERT_EQ(Call(&Statistics::ListFindings, "page_size: 1", &page), "OK");
  EXPECT_EQ(page.total_size(), 3);
  EXPECT_EQ(Call(&Statistics::ListFindings,
                 "benchmark: 'a' page_token: '" + page.next_page_token() + "'"),
            "BAD_PAGE_TOKEN");
}

TEST_F(ApiTest, ProjectsAreKeptApartAndFailuresHaveReasons) {
  ASSERT_NO_FATAL_FAILURE(UploadThreeSteps());
  ASSERT_EQ(Call(&Ingestion::SubmitRun,
                 "project: 'other' run { commit: '1' environment: 'e'"
                 " measurements { benchmark: 'a' value: 1 } }"),
            "OK");
  EXPECT_THAT(Pages(&Ingestion::ListProjects, "",
                    [](const auto& page) { return page.projects(0).name(); }),
              ElementsAre("demo", "other"));
  EXPECT_EQ(Call(&Statistics::GetIncident, "incident_id: 1"), "OK");
  EXPECT_EQ(Call(&Statistics::GetIncident, "project: 'other' incident_id: 1"),
            "INCIDENT_NOT_FOUND");
  EXPECT_EQ(Call(&Statistics::WaitForAnalysis, "project: 'other' run_id: 1"),
            "RUN_NOT_FOUND");
  EXPECT_EQ(Call(&Ingestion::ListHistories, "branch: 'none'"),
            "BRANCH_NOT_FOUND");
  EXPECT_EQ(Call(&Ingestion::ListHistories, R"(benchmark: "a\0")"),
            "INVALID_ARGUMENT");
  EXPECT_EQ(Call(&v1::AlertingService::Stub::RetryTasks, "task_id: 999"),
            "TASK_NOT_FOUND");
  back_.reset();
  EXPECT_EQ(Call(&Ingestion::ListRuns, ""), "SERVICE_NOT_RUNNING");
}

}  // namespace
}  // namespace benchwatch::daemon
