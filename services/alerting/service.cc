#include "services/alerting/service.h"

#include "benchwatch/v1/alerting.grpc.pb.h"
#include "services/alerting/announce.h"
#include "services/alerting/bind.h"
#include "services/alerting/check.h"
#include "services/alerting/deliver.h"
#include "services/alerting/forges/github_app.h"
#include "services/alerting/pull_request_source.h"
#include "services/alerting/replies/webhook_setup.h"
#include "services/alerting/revisions.h"
#include "services/alerting/status_delivery.h"
#include "services/alerting/tasks.h"
#include "services/runtime/rpc.h"
#include "services/runtime/topics.h"

namespace benchwatch::alerting {
namespace {

using ::benchwatch::runtime::Answer;

class AlertingService final : public v1::AlertingService::Service {
 public:
  explicit AlertingService(runtime::Runtime& runtime) : runtime_(runtime) {
    AddDeliveryRoutes(runtime, tokens_);
  }

  grpc::Status AnnounceIncident(
      grpc::ServerContext* context, const v1::AnnounceIncidentRequest* request,
      v1::AnnounceIncidentResponse* response) override {
    const absl::Status status = alerting::AnnounceIncident(
        runtime_.database, runtime_.config, *request, response);
    runtime_.relay.Wake(runtime::kDeliverTopic);
    return Answer(context, status);
  }

  grpc::Status AnnouncePullRequest(
      grpc::ServerContext* context,
      const v1::AnnouncePullRequestRequest* request,
      v1::AnnouncePullRequestResponse* response) override {
    const absl::Status status = alerting::AnnouncePullRequest(
        runtime_.database, runtime_.config, *request, response);
    runtime_.relay.Wake(runtime::kDeliverTopic);
    return Answer(context, status);
  }

  grpc::Status ListTasks(grpc::ServerContext* context,
                         const v1::ListTasksRequest* request,
                         v1::ListTasksResponse* response) override {
    return Answer(context,
                  alerting::ListTasks(runtime_.database, *request, response));
  }

  grpc::Status RetryTasks(grpc::ServerContext* context,
                          const v1::RetryTasksRequest* request,
                          v1::RetryTasksResponse* response) override {
    return Answer(context,
                  alerting::RetryTasks(runtime_.database, *request, response));
  }

  grpc::Status BindRepository(grpc::ServerContext* context,
                              const v1::BindRepositoryRequest* request,
                              v1::BindRepositoryResponse* response) override {
    return Answer(context, alerting::BindRepository(runtime_, tokens_, *request,
                                                    response));
  }

  grpc::Status CheckProject(grpc::ServerContext* context,
                            const v1::CheckProjectRequest* request,
                            v1::CheckProjectResponse* response) override {
    return Answer(
        context, alerting::CheckProject(runtime_, tokens_, *request, response));
  }

  grpc::Status GetPullRequestSource(
      grpc::ServerContext* context,
      const v1::GetPullRequestSourceRequest* request,
      v1::GetPullRequestSourceResponse* response) override {
    return Answer(context, alerting::GetPullRequestSource(runtime_, tokens_,
                                                          *request, response));
  }

  grpc::Status ResolveRevision(grpc::ServerContext* context,
                               const v1::ResolveRevisionRequest* request,
                               v1::ResolveRevisionResponse* response) override {
    return Answer(context, revisions_.Resolve(*request, response));
  }

  grpc::Status SetUpWebhook(grpc::ServerContext* context,
                            const v1::SetUpWebhookRequest* request,
                            v1::SetUpWebhookResponse* response) override {
    return Answer(
        context, alerting::SetUpWebhook(runtime_, tokens_, *request, response));
  }

  grpc::Status GetStatusDelivery(
      grpc::ServerContext* context, const v1::GetStatusDeliveryRequest* request,
      v1::GetStatusDeliveryResponse* response) override {
    return Answer(context,
                  alerting::GetStatusDelivery(runtime_, *request, response));
  }

 private:
  runtime::Runtime& runtime_;
  InstallationTokens tokens_;
  RevisionResolver revisions_{runtime_, tokens_};
};

}  // namespace

std::unique_ptr<grpc::Service> MakeService(runtime::Runtime& runtime) {
  return std::make_unique<AlertingService>(runtime);
}

}  // namespace benchwatch::alerting
