#include "services/statistics/service.h"

#include <utility>

#include "benchwatch/v1/alerting.pb.h"
#include "benchwatch/v1/statistics.grpc.pb.h"
#include "core/query/compare_runs.h"
#include "services/runtime/rpc.h"
#include "services/runtime/topics.h"
#include "services/statistics/analyze.h"
#include "services/statistics/forge_names.h"
#include "services/statistics/queries.h"
#include "storage/runs/postgres_store.h"

namespace benchwatch::statistics {
namespace {

using ::benchwatch::runtime::Answer;

// Streams the comparison that `whole` holds.
template <typename Response>
absl::Status WriteComparison(grpc::ServerWriter<Response>* writer,
                             Response whole) {
  return runtime::WriteInParts(writer, std::move(whole), [](Response& part) {
    return part.mutable_comparison()->mutable_rows();
  });
}

class StatisticsService final : public v1::StatisticsService::Service {
 public:
  explicit StatisticsService(runtime::Runtime& runtime) : runtime_(runtime) {}

  grpc::Status AnalyzeRuns(grpc::ServerContext* context,
                           const v1::AnalyzeRunsRequest* request,
                           v1::AnalyzeRunsResponse* response) override {
    const absl::Status status = statistics::AnalyzeRuns(
        runtime_.database, workers_, *request,
        [&] { return context->IsCancelled(); }, response);
    runtime_.relay.Wake(runtime::kAnnounceTopic);
    runtime_.relay.Wake(runtime::kReviewTopic);
    return Answer(context, status);
  }

  grpc::Status WaitForAnalysis(grpc::ServerContext* context,
                               const v1::WaitForAnalysisRequest* request,
                               v1::WaitForAnalysisResponse*) override {
    return Answer(context,
                  statistics::WaitForAnalysis(runtime_.database, *request, [&] {
                    return context->IsCancelled();
                  }));
  }

  grpc::Status Compare(
      grpc::ServerContext* context, const v1::CompareRequest* request,
      grpc::ServerWriter<v1::CompareResponse>* writer) override {
    v1::CompareResponse whole;
    v1::CompareRequest question = *request;
    absl::Status status = AskWithForgeNames(
        runtime_, question.project(),
        {question.has_head_revision() ? question.mutable_head_revision()
                                      : nullptr,
         question.mutable_base_revision()},
        [&] {
          return statistics::Compare(runtime_.database, question, {},
                                     whole.mutable_comparison());
        });
    query::NameBaseOfRegains(request->base_revision(),
                             *whole.mutable_comparison());
    if (status.ok()) status = WriteComparison(writer, std::move(whole));
    return Answer(context, status);
  }

  grpc::Status CompareRuns(
      grpc::ServerContext* context, const v1::CompareRunsRequest* request,
      grpc::ServerWriter<v1::CompareRunsResponse>* writer) override {
    v1::CompareRunsResponse whole;
    v1::CompareRunsRequest question = *request;
    const auto read = [&](storage::PostgresStore& store) -> absl::Status {
      ASSIGN_OR_RETURN(*whole.mutable_comparison(),
                       query::CompareRuns(store, question));
      return absl::OkStatus();
    };
    absl::Status status = AskWithForgeNames(
        runtime_, question.project(), {question.mutable_base_revision()}, [&] {
          return runtime::ReadStore(runtime_.database, question.project(),
                                    read);
        });
    if (status.ok()) status = WriteComparison(writer, std::move(whole));
    return Answer(context, status);
  }

  grpc::Status ListFindings(grpc::ServerContext* context,
                            const v1::ListFindingsRequest* request,
                            v1::ListFindingsResponse* response) override {
    v1::ListFindingsRequest question = *request;
    return Answer(
        context, AskWithForgeNames(runtime_, question.project(),
                                   {question.mutable_since_revision()}, [&] {
                                     return statistics::ListFindings(
                                         runtime_.database, question, response);
                                   }));
  }

  grpc::Status ListIncidents(grpc::ServerContext* context,
                             const v1::ListIncidentsRequest* request,
                             v1::ListIncidentsResponse* response) override {
    return Answer(context, statistics::ListIncidents(runtime_.database,
                                                     *request, response));
  }

  grpc::Status GetIncident(grpc::ServerContext* context,
                           const v1::GetIncidentRequest* request,
                           v1::GetIncidentResponse* response) override {
    return Answer(context, statistics::GetIncident(runtime_.database, *request,
                                                   response));
  }

 private:
  runtime::Runtime& runtime_;
  AnalysisWorkers workers_;
};

}  // namespace

std::unique_ptr<grpc::Service> MakeService(runtime::Runtime& runtime) {
  runtime::RelayToSibling<v1::AnnounceIncidentRequest,
                          v1::AnnounceIncidentResponse>(
      runtime, runtime::kAnnounceTopic);
  runtime::RelayToSibling<v1::AnnouncePullRequestRequest,
                          v1::AnnouncePullRequestResponse>(
      runtime, runtime::kReviewTopic);
  return std::make_unique<StatisticsService>(runtime);
}

}  // namespace benchwatch::statistics
