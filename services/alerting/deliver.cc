#include "services/alerting/deliver.h"

#include <memory>
#include <stop_token>
#include <string>

#include "absl/functional/function_ref.h"
#include "core/model/status_macros.h"
#include "core/report/links.h"
#include "services/alerting/announce.h"
#include "services/alerting/credential.h"
#include "services/alerting/culprit.h"
#include "services/alerting/forges/forge.h"
#include "services/alerting/pull_request.h"
#include "services/alerting/sender.h"
#include "services/alerting/webhook.h"
#include "services/runtime/log.h"
#include "services/runtime/topics.h"
#include "storage/queues/outbox.h"

namespace benchwatch::alerting {
namespace {

// Keeps trying for about a day.
constexpr runtime::RetryPolicy kDeliveryRetries{
    .first_delay = absl::Milliseconds(500),
    .max_delay = absl::Minutes(15),
    .max_attempts = 100,
    .outwait_unavailable = false};

absl::Status DeliverToForge(
    runtime::Runtime& runtime, Sender& sender, const storage::Claim& claim,
    const std::string& project,
    absl::FunctionRef<absl::Status(const ForgeDelivery&)> deliver) {
  const std::unique_ptr<Forge> forge = MakeForge(sender);
  // A queue outlives a change of its destination's kind.
  if (forge == nullptr) return absl::OkStatus();
  return deliver({.database = runtime.database,
                  .forge = *forge,
                  .destination = {claim.project_id, sender.destination().name},
                  .project = project,
                  .public_url = runtime.config.public_url});
}

absl::Status DeliverVerdict(runtime::Runtime& runtime, Sender& sender,
                            const storage::Claim& claim,
                            const std::stop_token& stop) {
  v1::AnnouncePullRequestRequest task;
  RETURN_IF_ERROR(claim.ParsePayload(&task));
  ASSIGN_OR_RETURN(client::Client api,
                   runtime.ServiceClient(task.project(), stop));
  return DeliverToForge(runtime, sender, claim, task.project(),
                        [&](const ForgeDelivery& delivery) {
                          return ReportOnPullRequest(delivery, api,
                                                     task.pull_request());
                        });
}

absl::Status DeliverIncident(runtime::Runtime& runtime, Sender& sender,
                             const storage::Claim& claim) {
  v1::Notification notification;
  RETURN_IF_ERROR(claim.ParsePayload(&notification));
  if (const std::string& root = runtime.config.public_url; !root.empty()) {
    const v1::Incident& incident = notification.incident();
    notification.set_link(root + report::IncidentLink(notification.project(),
                                                      incident.branch(),
                                                      incident.id()));
  }
  switch (sender.destination().kind) {
    case runtime::Destination::kWebhook:
      return SendToWebhook(sender, notification);
    case runtime::Destination::kSlack:
      return SendToSlack(sender, notification);
    default:
      return DeliverToForge(runtime, sender, claim, notification.project(),
                            [&](const ForgeDelivery& delivery) {
                              return CommentOnCulprit(delivery, notification);
                            });
  }
}

absl::Status DeliverTask(runtime::Runtime& runtime,
                         const runtime::Destination& destination,
                         Credential& credential, const storage::Claim& claim,
                         const std::stop_token& stop) {
  Sender sender(destination, credential, stop);
  absl::Status status = claim.subject.starts_with(runtime::kPullRequestSubject)
                            ? DeliverVerdict(runtime, sender, claim, stop)
                            : DeliverIncident(runtime, sender, claim);
  runtime.metrics.CountDelivery(destination.KindName(),
                                status.ok() ? "delivered" : "failed");
  if (status.ok()) {
    runtime::Log(
        runtime::Severity::kInfo, "delivered",
        {{"destination", destination.name}, {"subject", claim.subject}});
  }
  if (sender.limit()) {
    RETURN_IF_ERROR(
        runtime.database.Write([&](storage::Transaction& transaction) {
          return storage::PauseQueue(transaction,
                                     {runtime::kDeliverTopic, destination.name},
                                     sender.limit()->length);
        }));
  }
  // Waiting while we still hold the task keeps writes spaced over all replicas.
  sender.WaitUntilWritable();
  return status;
}

}  // namespace

runtime::Relay::Route DeliveryRoute(runtime::Runtime& runtime,
                                    const runtime::Destination& destination) {
  const std::shared_ptr<Credential> credential = MakeCredential(destination);
  return {.queue = {runtime::kDeliverTopic, destination.name},
          .handler =
              [&runtime, &destination, credential](
                  const storage::Claim& claim, const std::stop_token& stop) {
                return DeliverTask(runtime, destination, *credential, claim,
                                   stop);
              },
          .retry = kDeliveryRetries,
          .serial = true};
}

}  // namespace benchwatch::alerting
