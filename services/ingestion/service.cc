#include "services/ingestion/service.h"

#include <utility>

#include "benchwatch/v1/ingestion.grpc.pb.h"
#include "benchwatch/v1/statistics.pb.h"
#include "services/ingestion/branches.h"
#include "services/ingestion/histories.h"
#include "services/ingestion/projects.h"
#include "services/ingestion/run_queries.h"
#include "services/ingestion/upload.h"
#include "services/runtime/rpc.h"
#include "services/runtime/topics.h"

namespace benchwatch::ingestion {
namespace {

using ::benchwatch::runtime::Answer;

class IngestionService final : public v1::IngestionService::Service {
 public:
  explicit IngestionService(runtime::Runtime& runtime) : runtime_(runtime) {}

  grpc::Status SubmitRun(grpc::ServerContext* context,
                         const v1::SubmitRunRequest* request,
                         v1::SubmitRunResponse* response) override {
    Upload upload{request->project()};
    *upload.runs.Add() = request->run();
    v1::UploadRunsResponse stored;
    const absl::Status status =
        StoreUpload(runtime_, runtime::CallerOf(*context), upload, &stored);
    if (status.ok()) *response->mutable_receipt() = stored.receipts(0);
    return Answer(context, status);
  }

  grpc::Status UploadRuns(grpc::ServerContext* context,
                          grpc::ServerReader<v1::UploadRunsRequest>* reader,
                          v1::UploadRunsResponse* response) override {
    absl::StatusOr<Upload> upload = ReceiveUpload(
        [reader](v1::UploadRunsRequest* part) { return reader->Read(part); });
    return Answer(context,
                  upload.ok()
                      ? StoreUpload(runtime_, runtime::CallerOf(*context),
                                    *upload, response)
                      : upload.status());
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

  grpc::Status ListProjects(grpc::ServerContext* context,
                            const v1::ListProjectsRequest* request,
                            v1::ListProjectsResponse* response) override {
    return Answer(context, ingestion::ListProjects(runtime_.database,
                                                   runtime::CallerOf(*context),
                                                   *request, response));
  }

 private:
  runtime::Runtime& runtime_;
};

}  // namespace

std::unique_ptr<grpc::Service> MakeService(runtime::Runtime& runtime) {
  runtime::RelayToSibling<v1::AnalyzeRunsRequest, v1::AnalyzeRunsResponse>(
      runtime, runtime::kAnalyzeTopic, /*workers=*/4);
  return std::make_unique<IngestionService>(runtime);
}

}  // namespace benchwatch::ingestion
