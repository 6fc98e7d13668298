#include "clients/client/client.h"

#include <algorithm>
#include <string>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_set.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "benchwatch/v1/alerting.grpc.pb.h"
#include "benchwatch/v1/ingestion.grpc.pb.h"
#include "benchwatch/v1/statistics.grpc.pb.h"
#include "clients/client/connection.h"
#include "clients/client/errors.h"
#include "clients/client/upload_parts.h"
#include "core/model/reason.h"
#include "core/model/status_macros.h"
#include "core/model/validate.h"

namespace benchwatch::client {
namespace {

using Alerting = v1::AlertingService::Stub;
using Ingestion = v1::IngestionService::Stub;
using Statistics = v1::StatisticsService::Stub;

constexpr absl::Duration kQueryTimeout = absl::Minutes(2);
constexpr absl::Duration kUploadTimeout = absl::Minutes(10);
constexpr int kLargestPage = 1000;

template <typename Stub, typename Request, typename Response>
using UnaryMethod = grpc::Status (Stub::*)(grpc::ClientContext*, const Request&,
                                           Response*);

template <typename Stub, typename Request, typename Response>
using StreamMethod = std::unique_ptr<grpc::ClientReader<Response>> (Stub::*)(
    grpc::ClientContext*, const Request&);

template <typename Request>
void SetProject(const Connection& connection, Request& request) {
  if constexpr (requires { request.project(); }) {
    request.set_project(connection.options().project);
  }
}

template <typename Stub, typename Request, typename Response>
absl::StatusOr<Response> CallUnary(Connection& connection,
                                   UnaryMethod<Stub, Request, Response> method,
                                   Request request,
                                   absl::Duration timeout = kQueryTimeout) {
  SetProject(connection, request);
  Response response;
  RETURN_IF_ERROR(connection.Call(
      timeout, [&](const auto& channel, grpc::ClientContext* context) {
        return (Stub(channel).*method)(context, request, &response);
      }));
  return response;
}

// Merges the parts of the answer.
template <typename Stub, typename Request, typename Response>
absl::StatusOr<Response> CallStream(
    Connection& connection, StreamMethod<Stub, Request, Response> method,
    Request request) {
  SetProject(connection, request);
  Response whole;
  RETURN_IF_ERROR(connection.Call(
      kQueryTimeout, [&](const auto& channel, grpc::ClientContext* context) {
        whole.Clear();
        Stub stub(channel);
        const auto reader = (stub.*method)(context, request);
        for (Response part; reader->Read(&part);) whole.MergeFrom(part);
        return reader->Finish();
      }));
  return whole;
}

// Merges pages until there are no more, or `count` of the result is `limit`.
template <typename Stub, typename Request, typename Response>
absl::StatusOr<Response> CallPages(Connection& connection,
                                   UnaryMethod<Stub, Request, Response> method,
                                   Request request,
                                   int (Response::*count)() const, int limit) {
  Response whole;
  do {
    request.set_page_size(
        limit == Client::kAll
            ? kLargestPage
            : std::min(kLargestPage, limit - (whole.*count)()));
    request.set_page_token(whole.next_page_token());
    ASSIGN_OR_RETURN(const Response page,
                     CallUnary(connection, method, request));
    whole.MergeFrom(page);
    whole.set_next_page_token(page.next_page_token());
  } while (!whole.next_page_token().empty() &&
           (limit == Client::kAll || (whole.*count)() < limit));
  return whole;
}

absl::StatusOr<v1::UploadRunsResponse> UploadBatch(Connection& connection,
                                                   RunSpan runs) {
  v1::UploadRunsResponse response;
  RETURN_IF_ERROR(connection.Call(
      kUploadTimeout, [&](const auto& channel, grpc::ClientContext* context) {
        Ingestion stub(channel);
        const auto writer = stub.UploadRuns(context, &response);
        ForEachUploadPart(
            connection.options().project, runs,
            [&writer](const auto& part) { return writer->Write(part); });
        writer->WritesDone();
        return writer->Finish();
      }));
  if (std::cmp_equal(response.receipts_size(), runs.size())) return response;
  return model::WithReason(
      absl::InternalError("the server did not confirm every run"), kCallFailed);
}

// An incident comes with each page that has one of its findings.
void DropRepeatedIncidents(v1::ListFindingsResponse& response) {
  absl::flat_hash_set<int64_t> seen;
  auto& incidents = *response.mutable_incidents();
  int kept = 0;
  for (int i = 0; i < incidents.size(); ++i) {
    if (seen.insert(incidents[i].id()).second)
      incidents.SwapElements(kept++, i);
  }
  incidents.DeleteSubrange(kept, incidents.size() - kept);
}

std::string DescribeProjects(const v1::ListProjectsResponse& list) {
  constexpr int kMostNames = 20;
  if (list.projects().empty()) {
    return "It has no projects yet: the first `benchwatch submit` or "
           "`benchwatch import` creates one.";
  }
  std::vector<std::string> names;
  for (const v1::Project& project : list.projects()) {
    if (names.size() == kMostNames) {
      names.emplace_back("...");
      break;
    }
    names.push_back(project.name());
  }
  return absl::StrCat("Choose one with --project or BENCHWATCH_PROJECT: ",
                      absl::StrJoin(names, ", "));
}

}  // namespace

absl::StatusOr<Client> Client::Create(Options options) {
  RETURN_IF_ERROR(model::ValidateProjectName(options.project));
  ASSIGN_OR_RETURN(auto connection, Connection::Create(std::move(options)));
  return Client(std::move(connection));
}

Client::Client(std::unique_ptr<Connection> connection)
    : connection_(std::move(connection)) {}
Client::Client(Client&& other) noexcept = default;
Client& Client::operator=(Client&& other) noexcept = default;
Client::~Client() = default;

const Options& Client::options() const { return connection_->options(); }

template <typename T>
absl::StatusOr<T> Client::ExplainUnknownProject(absl::StatusOr<T> result) {
  if (model::ReasonOf(result.status()) != "PROJECT_NOT_FOUND") return result;
  const absl::StatusOr<v1::ListProjectsResponse> list = ListProjects();
  if (!list.ok()) return result;
  return model::WithReason(
      absl::NotFoundError(absl::StrCat("the server at ", options().server,
                                       " has no project \"", options().project,
                                       "\"\n", DescribeProjects(*list))),
      model::ReasonOf(result.status()));
}

absl::StatusOr<v1::UploadRunsResponse> Client::Upload(
    const model::Runs& runs, absl::FunctionRef<void(double)> on_progress) {
  v1::UploadRunsResponse stored;
  for (const RunSpan batch :
       MakeBatches({runs.data(), static_cast<size_t>(runs.size())})) {
    const int done = stored.receipts_size();
    on_progress(static_cast<double>(done) / runs.size());
    const auto response = UploadBatch(*connection_, batch);
    if (!response.ok() && done == 0) return response.status();
    if (!response.ok()) {
      return WithAdvice(
          response.status(),
          absl::StrCat("The first ", done, " of ", runs.size(),
                       " runs are stored; sending them again does no harm."));
    }
    stored.MergeFrom(*response);
  }
  return stored;
}

absl::Status Client::WaitForAnalysis(const v1::UploadRunsResponse& stored,
                                     absl::Duration timeout) {
  // An analysis covers all that was stored before it began.
  v1::WaitForAnalysisRequest request;
  for (const v1::Receipt& receipt : stored.receipts()) {
    request.set_run_id(std::max(request.run_id(), receipt.run_id()));
  }
  return CallUnary(*connection_, &Statistics::WaitForAnalysis, request, timeout)
      .status();
}

absl::StatusOr<v1::Comparison> Client::Compare(v1::CompareRequest request) {
  ASSIGN_OR_RETURN(
      v1::CompareResponse response,
      ExplainUnknownProject(
          CallStream(*connection_, &Statistics::Compare, std::move(request))));
  return std::move(*response.mutable_comparison());
}

absl::StatusOr<v1::Run> Client::GetRun(int64_t run_id) {
  v1::GetRunRequest request;
  request.set_run_id(run_id);
  ASSIGN_OR_RETURN(v1::GetRunResponse response,
                   ExplainUnknownProject(
                       CallStream(*connection_, &Ingestion::GetRun, request)));
  return std::move(*response.mutable_run());
}

absl::StatusOr<v1::ListRunsResponse> Client::ListRuns(
    v1::ListRunsRequest request, int limit) {
  return ExplainUnknownProject(
      CallPages(*connection_, &Ingestion::ListRuns, std::move(request),
                &v1::ListRunsResponse::runs_size, limit));
}

absl::StatusOr<v1::ListHistoriesResponse> Client::ListHistories(
    v1::ListHistoriesRequest request) {
  return ExplainUnknownProject(
      CallPages(*connection_, &Ingestion::ListHistories, std::move(request),
                &v1::ListHistoriesResponse::series_size, kAll));
}

absl::StatusOr<v1::ListFindingsResponse> Client::ListFindings(
    v1::ListFindingsRequest request, int limit) {
  absl::StatusOr<v1::ListFindingsResponse> response = ExplainUnknownProject(
      CallPages(*connection_, &Statistics::ListFindings, std::move(request),
                &v1::ListFindingsResponse::findings_size, limit));
  if (response.ok()) DropRepeatedIncidents(*response);
  return response;
}

absl::StatusOr<v1::ListTasksResponse> Client::ListTasks() {
  return ExplainUnknownProject(
      CallPages(*connection_, &Alerting::ListTasks, v1::ListTasksRequest(),
                &v1::ListTasksResponse::tasks_size, kAll));
}

absl::StatusOr<v1::ListProjectsResponse> Client::ListProjects() {
  return CallPages(*connection_, &Ingestion::ListProjects,
                   v1::ListProjectsRequest(),
                   &v1::ListProjectsResponse::projects_size, kAll);
}

absl::StatusOr<v1::RetryTasksResponse> Client::RetryTasks(int64_t task_id) {
  v1::RetryTasksRequest request;
  request.set_task_id(task_id);
  return ExplainUnknownProject(
      CallUnary(*connection_, &Alerting::RetryTasks, request));
}

}  // namespace benchwatch::client
