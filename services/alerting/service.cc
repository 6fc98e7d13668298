#include "services/alerting/service.h"

#include "benchwatch/v1/alerting.grpc.pb.h"
#include "services/alerting/announce.h"
#include "services/alerting/tasks.h"
#include "services/alerting/webhook.h"
#include "services/runtime/rpc.h"
#include "services/runtime/topics.h"

namespace benchwatch::alerting {
namespace {

using ::benchwatch::runtime::Answer;

// Keeps trying for about a day.
constexpr runtime::RetryPolicy kDeliveryRetries{
    .first_delay = absl::Milliseconds(500),
    .max_delay = absl::Minutes(15),
    .max_attempts = 100,
    .outwait_unavailable = false};

class AlertingService final : public v1::AlertingService::Service {
 public:
  explicit AlertingService(runtime::Runtime& runtime) : runtime_(runtime) {}

  grpc::Status AnnounceIncident(
      grpc::ServerContext* context, const v1::AnnounceIncidentRequest* request,
      v1::AnnounceIncidentResponse* response) override {
    const absl::Status status = alerting::AnnounceIncident(
        runtime_.database, runtime_.config.destinations, *request, response);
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

 private:
  runtime::Runtime& runtime_;
};

}  // namespace

std::unique_ptr<grpc::Service> MakeService(runtime::Runtime& runtime) {
  for (const runtime::Destination& destination : runtime.config.destinations) {
    // A stop lets a send finish: cutting it off could only make it a repeat.
    const auto deliver = [&destination](
                             const storage::Claim& claim,
                             const std::stop_token&) -> absl::Status {
      v1::Notification notification;
      RETURN_IF_ERROR(claim.ParsePayload(&notification));
      return SendToWebhook(destination, notification);
    };
    runtime.relay.AddRoute({.queue = {runtime::kDeliverTopic, destination.name},
                            .handler = deliver,
                            .retry = kDeliveryRetries});
  }
  return std::make_unique<AlertingService>(runtime);
}

}  // namespace benchwatch::alerting
