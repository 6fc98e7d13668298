#include "services/ingestion/service.h"

#include <memory>
#include <utility>

#include "absl/base/thread_annotations.h"
#include "benchwatch/v1/ingestion.grpc.pb.h"
#include "benchwatch/v1/statistics.pb.h"
#include "services/ingestion/projects.h"
#include "services/ingestion/queries.h"
#include "services/ingestion/select_runs.h"
#include "services/ingestion/upload.h"
#include "services/runtime/rpc.h"
#include "services/runtime/topics.h"

namespace benchwatch::ingestion {
namespace {

using ::benchwatch::runtime::Answer;

constexpr int64_t kUploadBudgetBytes = 64 << 20;

class IngestionService final : public v1::IngestionService::Service {
 public:
  explicit IngestionService(runtime::Runtime& runtime) : runtime_(runtime) {}

  grpc::Status SubmitRun(grpc::ServerContext* context,
                         const v1::SubmitRunRequest* request,
                         v1::SubmitRunResponse* response) override {
    bool given = false;
    const auto read = [&](v1::UploadRunsRequest* part) {
      if (std::exchange(given, true)) return false;
      part->set_project(request->project());
      *part->mutable_run() = request->run();
      part->set_complete(true);
      return true;
    };
    v1::UploadRunsResponse stored;
    const absl::Status status = Ingest(*context, read, &stored);
    if (status.ok()) *response->mutable_receipt() = stored.receipts(0);
    return Answer(context, status);
  }

  grpc::Status UploadRuns(grpc::ServerContext* context,
                          grpc::ServerReader<v1::UploadRunsRequest>* reader,
                          v1::UploadRunsResponse* response) override {
    const auto read = [reader](auto* part) { return reader->Read(part); };
    return Answer(context, Ingest(*context, read, response));
  }

  grpc::Status GetRun(grpc::ServerContext* context,
                      const v1::GetRunRequest* request,
                      grpc::ServerWriter<v1::GetRunResponse>* writer) override {
    v1::GetRunResponse whole;
    absl::Status status =
        ingestion::GetRun(runtime_.database, *request, whole.mutable_run());
    if (status.ok()) {
      status = runtime::WriteInParts(
          writer, std::move(whole), [](v1::GetRunResponse& part) {
            return part.mutable_run()->mutable_measurements();
          });
    }
    return Answer(context, status);
  }

  grpc::Status ListRuns(grpc::ServerContext* context,
                        const v1::ListRunsRequest* request,
                        v1::ListRunsResponse* response) override {
    return Answer(context,
                  ingestion::ListRuns(runtime_.database, *request, response));
  }

  grpc::Status SelectRuns(
      grpc::ServerContext* context, const v1::SelectRunsRequest* request,
      grpc::ServerWriter<v1::SelectRunsResponse>* writer) override {
    const auto send = [writer](const auto& part) {
      return writer->Write(part);
    };
    return Answer(context,
                  ingestion::SelectRuns(runtime_.database, *request, send));
  }

  grpc::Status ListHistories(grpc::ServerContext* context,
                             const v1::ListHistoriesRequest* request,
                             v1::ListHistoriesResponse* response) override {
    return Answer(context, ingestion::ListHistories(runtime_.database, *request,
                                                    response));
  }

  grpc::Status ListBranches(grpc::ServerContext* context,
                            const v1::ListBranchesRequest* request,
                            v1::ListBranchesResponse* response) override {
    return Answer(context, ingestion::ListBranches(runtime_.database, *request,
                                                   response));
  }

  grpc::Status LocateRepository(
      grpc::ServerContext* context, const v1::LocateRepositoryRequest* request,
      v1::LocateRepositoryResponse* response) override {
    return Answer(
        context, ingestion::LocateRepository(runtime_.database, runtime_.config,
                                             *request, response));
  }

  grpc::Status DescribeCommits(grpc::ServerContext* context,
                               const v1::DescribeCommitsRequest* request,
                               v1::DescribeCommitsResponse* response) override {
    return Answer(context, ingestion::DescribeCommits(runtime_.database,
                                                      *request, response));
  }

  grpc::Status ListProjects(grpc::ServerContext* context,
                            const v1::ListProjectsRequest* request,
                            v1::ListProjectsResponse* response) override {
    return Answer(context, ingestion::ListProjects(runtime_.database,
                                                   runtime::CallerOf(*context),
                                                   *request, response));
  }

 private:
  absl::Status Ingest(const grpc::ServerContext& context, Upload::ReadPart read,
                      v1::UploadRunsResponse* response) {
    Upload upload(upload_budget_);
    RETURN_IF_ERROR(upload.Receive(read));
    return upload.Store(runtime_, runtime::CallerOf(context), response);
  }

  runtime::Runtime& runtime_;
  storage::MemoryBudget upload_budget_{kUploadBudgetBytes};
};

}  // namespace

std::unique_ptr<grpc::Service> MakeService(runtime::Runtime& runtime) {
  // Statistics decides whose turn it is, so it must hear of all that wait.
  constexpr int kProjectsAtOnce = 128;
  runtime::RelayToSibling<v1::AnalyzeRunsRequest, v1::AnalyzeRunsResponse>(
      runtime, runtime::kAnalyzeTopic, kProjectsAtOnce);
  return std::make_unique<IngestionService>(runtime);
}

}  // namespace benchwatch::ingestion
