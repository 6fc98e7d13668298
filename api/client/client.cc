#include "api/client/client.h"

#include <algorithm>
#include <iterator>
#include <string>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_set.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/strip.h"
#include "api/client/connection.h"
#include "api/client/errors.h"
#include "api/client/generic_call.h"
#include "api/client/upload_parts.h"
#include "benchwatch/v1/ingestion.grpc.pb.h"
#include "core/model/reason.h"
#include "core/model/status_macros.h"
#include "core/model/validate.h"
#include "grpcpp/support/byte_buffer.h"
#include "grpcpp/support/proto_buffer_reader.h"
#include "grpcpp/support/slice.h"

namespace benchwatch::client {
namespace {

constexpr absl::Duration kUploadTimeout = absl::Minutes(10);

using Message = google::protobuf::Message;

// Each method of the API has a request type of its own, in the file of its
// service. A file with no service holds more requests of IngestionService.
std::string PathOfMethod(const google::protobuf::Descriptor& request) {
  const std::string service = request.file()->service_count() > 0
                                  ? request.file()->service(0)->full_name()
                                  : v1::IngestionService::service_full_name();
  return absl::StrCat("/", service, "/",
                      absl::StripSuffix(request.name(), "Request"));
}

absl::StatusOr<v1::UploadRunsResponse> UploadBatch(Connection& connection,
                                                   RunSpan runs,
                                                   bool more_follows) {
  v1::UploadRunsResponse response;
  RETURN_IF_ERROR(connection.Call(
      kUploadTimeout, [&](const auto& channel, grpc::ClientContext* context) {
        v1::IngestionService::Stub stub(channel);
        const auto writer = stub.UploadRuns(context, &response);
        ForEachUploadPart(
            connection.options().project, runs, more_follows,
            [&writer](const auto& part) { return writer->Write(part); });
        writer->WritesDone();
        return writer->Finish();
      }));
  if (std::cmp_equal(response.receipts_size(), runs.size())) return response;
  return model::WithReason(
      absl::InternalError("the server did not confirm every run\nCheck with "
                          "`benchwatch runs` which ones are stored."),
      kCallFailed);
}

absl::Status MergePart(grpc::ByteBuffer& part, Message& response) {
  grpc::ProtoBufferReader bytes(&part);
  if (response.MergeFromBoundedZeroCopyStream(
          &bytes, static_cast<int>(part.Length()))) {
    return absl::OkStatus();
  }
  return model::WithReason(
      absl::InternalError("the server's answer is damaged\nTry again."),
      kCallFailed);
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

// On the wire, a single answer is a stream of one part.
absl::Status Client::Invoke(const Message& request, absl::Duration timeout,
                            Message* response) {
  const std::string path = PathOfMethod(*request.GetDescriptor());
  grpc::Slice serialized(request.SerializeAsString());
  const grpc::ByteBuffer bytes(&serialized, 1);
  // Parsed only at the end, so that a call that is repeated adds nothing twice.
  std::vector<grpc::ByteBuffer> parts;
  const absl::Status status = connection_->Call(
      timeout, [&](const auto& channel, grpc::ClientContext* context) {
        GenericCall<grpc::ByteBuffer> call(channel, path, *context);
        call.WriteLast(bytes);
        parts.clear();
        for (grpc::ByteBuffer part; call.Read(&part);) {
          parts.emplace_back().Swap(&part);
        }
        return call.Finish();
      });
  if (!status.ok()) return ExplainUnknownProject(status);
  for (grpc::ByteBuffer& part : parts) {
    RETURN_IF_ERROR(MergePart(part, *response));
    part.Clear();
  }
  return absl::OkStatus();
}

absl::Status Client::ExplainUnknownProject(const absl::Status& status) {
  if (options().channel || model::ReasonOf(status) != "PROJECT_NOT_FOUND")
    return status;
  const absl::StatusOr<v1::ListProjectsResponse> list = ListProjects();
  if (!list.ok()) return status;
  return model::WithReason(
      absl::NotFoundError(absl::StrCat("the server at ", options().server,
                                       " has no project \"", options().project,
                                       "\"\n", DescribeProjects(*list))),
      model::ReasonOf(status));
}

absl::StatusOr<v1::UploadRunsResponse> Client::Upload(
    const model::Runs& runs, absl::FunctionRef<void(double)> on_progress) {
  v1::UploadRunsResponse stored;
  for (const RunSpan batch :
       MakeBatches({runs.data(), static_cast<size_t>(runs.size())})) {
    const int done = stored.receipts_size();
    on_progress(static_cast<double>(done) / runs.size());
    const auto response = UploadBatch(*connection_, batch,
                                      done + std::ssize(batch) < runs.size());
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
  return Call<v1::WaitForAnalysisResponse>(request, timeout).status();
}

absl::StatusOr<v1::Comparison> Client::Compare(v1::CompareRequest request) {
  ASSIGN_OR_RETURN(auto response,
                   Call<v1::CompareResponse>(std::move(request)));
  return std::move(*response.mutable_comparison());
}

absl::StatusOr<v1::Run> Client::GetRun(int64_t run_id) {
  v1::GetRunRequest request;
  request.set_run_id(run_id);
  ASSIGN_OR_RETURN(auto response, Call<v1::GetRunResponse>(request));
  return std::move(*response.mutable_run());
}

absl::StatusOr<v1::SelectRunsResponse> Client::SelectRuns(
    v1::SelectRunsRequest request) {
  ASSIGN_OR_RETURN(auto response, Call<v1::SelectRunsResponse>(
                                      std::move(request), absl::Minutes(30)));
  model::Runs parts = std::move(*response.mutable_runs());
  model::Runs& runs = *response.mutable_runs();
  for (v1::Run& part : parts) {
    if (runs.empty() || runs.rbegin()->id() != part.id()) {
      runs.Add(std::move(part));
    } else {
      runs.rbegin()->MergeFrom(part);
    }
  }
  return response;
}

absl::StatusOr<v1::ListRunsResponse> Client::ListRuns(
    v1::ListRunsRequest request, int limit) {
  return List(std::move(request), &v1::ListRunsResponse::runs_size, limit);
}

absl::StatusOr<v1::ListHistoriesResponse> Client::ListHistories(
    v1::ListHistoriesRequest request) {
  return List(std::move(request), &v1::ListHistoriesResponse::series_size);
}

absl::StatusOr<v1::ListFindingsResponse> Client::ListFindings(
    v1::ListFindingsRequest request, int limit) {
  absl::StatusOr<v1::ListFindingsResponse> response =
      List(std::move(request), &v1::ListFindingsResponse::findings_size, limit);
  if (response.ok()) DropRepeatedIncidents(*response);
  return response;
}

absl::StatusOr<v1::ListProjectsResponse> Client::ListProjects() {
  return List(v1::ListProjectsRequest(),
              &v1::ListProjectsResponse::projects_size);
}

}  // namespace benchwatch::client
