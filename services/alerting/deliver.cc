#include "services/alerting/deliver.h"

#include <optional>
#include <stop_token>
#include <string>
#include <utility>

#include "absl/functional/function_ref.h"
#include "absl/strings/str_cat.h"
#include "core/model/reason.h"
#include "core/model/status_macros.h"
#include "core/report/links.h"
#include "services/alerting/announce.h"
#include "services/alerting/bound_destination.h"
#include "services/alerting/culprit.h"
#include "services/alerting/link.h"
#include "services/alerting/pull_request.h"
#include "services/alerting/replies/answer.h"
#include "services/alerting/sender.h"
#include "services/alerting/webhook.h"
#include "services/runtime/log.h"
#include "services/runtime/repository.h"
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

absl::StatusOr<report::ForgeLinks> LoadForgeLinks(runtime::Runtime& runtime,
                                                  const std::string& project) {
  report::ForgeLinks links;
  const auto read = [&](storage::Transaction& transaction,
                        const storage::Project& found) -> absl::Status {
    ASSIGN_OR_RETURN(
        links, runtime::LocateRepository(transaction, runtime.config, found));
    return absl::OkStatus();
  };
  RETURN_IF_ERROR(runtime::ReadProject(runtime.database, project, read));
  return links;
}

absl::Status DeliverToForge(
    runtime::Runtime& runtime, Link& link, const storage::Claim& claim,
    const std::string& project,
    absl::FunctionRef<absl::Status(const ForgeDelivery&)> deliver) {
  // A queue outlives a change of its destination's kind.
  if (link.forge == nullptr) return absl::OkStatus();
  ASSIGN_OR_RETURN(const bool closed,
                   ArePagesClosedToReaders(runtime, project, link));
  ASSIGN_OR_RETURN(report::ForgeLinks links, LoadForgeLinks(runtime, project));
  return deliver({.database = runtime.database,
                  .forge = *link.forge,
                  .destination = {claim.project_id, link.destination.name},
                  .project = project,
                  .public_url = runtime.config.public_url,
                  .links_to_pages = !closed,
                  .takes_events = !runtime.config.webhook_secret.empty(),
                  .links = std::move(links)});
}

absl::Status DeliverVerdict(runtime::Runtime& runtime, Link& link,
                            const storage::Claim& claim,
                            const std::stop_token& stop) {
  v1::AnnouncePullRequestRequest task;
  RETURN_IF_ERROR(claim.ParsePayload(&task));
  ASSIGN_OR_RETURN(client::Client api,
                   runtime.ServiceClient(task.project(), stop));
  return DeliverToForge(
      runtime, link, claim, task.project(), [&](const ForgeDelivery& delivery) {
        return ReportOnPullRequest(delivery, api, task.pull_request());
      });
}

absl::Status DeliverAnswers(runtime::Runtime& runtime, Link& link,
                            const storage::Claim& claim,
                            const std::stop_token& stop) {
  v1::ReplyTask task;
  RETURN_IF_ERROR(claim.ParsePayload(&task));
  ASSIGN_OR_RETURN(client::Client api,
                   runtime.ServiceClient(task.project(), stop));
  return DeliverToForge(runtime, link, claim, task.project(),
                        [&](const ForgeDelivery& delivery) {
                          return AnswerReplies(delivery, api, task);
                        });
}

absl::Status DeliverIncident(runtime::Runtime& runtime, Link& link,
                             const storage::Claim& claim) {
  v1::Notification notification;
  RETURN_IF_ERROR(claim.ParsePayload(&notification));
  if (const std::string& root = runtime.config.public_url; !root.empty()) {
    const v1::Incident& incident = notification.incident();
    notification.set_link(root + report::IncidentLink(notification.project(),
                                                      incident.branch(),
                                                      incident.id()));
  }
  switch (link.destination.kind) {
    case runtime::Destination::kWebhook:
      return SendToWebhook(link.sender, notification);
    case runtime::Destination::kSlack: {
      ASSIGN_OR_RETURN(const report::ForgeLinks links,
                       LoadForgeLinks(runtime, notification.project()));
      return SendToSlack(link.sender, notification, links);
    }
    case runtime::Destination::kGitHub:
    case runtime::Destination::kGitLab:
    case runtime::Destination::kGitea:
      break;
  }
  return DeliverToForge(runtime, link, claim, notification.project(),
                        [&](const ForgeDelivery& delivery) {
                          if (!delivery.links_to_pages)
                            notification.clear_link();
                          return CommentOnCulprit(delivery, notification);
                        });
}

// Does what follows every try: counts it, and obeys the destination's limits.
absl::Status FinishDelivery(runtime::Runtime& runtime,
                            const storage::Queue& queue, const Link& link,
                            const storage::Claim& claim,
                            const absl::Status& outcome) {
  runtime.metrics.CountDelivery(link.destination.KindName(),
                                outcome.ok() ? "delivered" : "failed");
  if (outcome.ok()) {
    runtime::Log(
        runtime::Severity::kInfo, "delivered",
        {{"destination", link.destination.name}, {"subject", claim.subject}});
  }
  if (const auto& limit = link.sender.limit()) {
    RETURN_IF_ERROR(
        runtime.database.Write([&](storage::Transaction& transaction) {
          return storage::PauseQueue(transaction, queue, limit->length);
        }));
  }
  // Waiting while we still hold the task keeps writes spaced over all replicas.
  link.sender.WaitUntilWritable();
  if (model::ReasonOf(outcome) != runtime::kNeedsOperator) return outcome;
  return NeedsOperatorError(
      absl::StrCat(outcome.message(), ", then run `benchwatch tasks retry`"));
}

absl::Status DeliverTask(runtime::Runtime& runtime, Link& link,
                         const storage::Claim& claim,
                         const std::stop_token& stop) {
  if (claim.subject.starts_with(runtime::kReplySubject))
    return DeliverAnswers(runtime, link, claim, stop);
  return claim.subject.starts_with(runtime::kPullRequestSubject)
             ? DeliverVerdict(runtime, link, claim, stop)
             : DeliverIncident(runtime, link, claim);
}

absl::Status DeliverToBoundRepository(runtime::Runtime& runtime,
                                      InstallationTokens& tokens,
                                      const storage::Queue& queue,
                                      const storage::Claim& claim,
                                      const std::stop_token& stop) {
  std::optional<storage::Binding> binding;
  RETURN_IF_ERROR(runtime.database.Read(
      [&](storage::Transaction& transaction) -> absl::Status {
        ASSIGN_OR_RETURN(binding, storage::FindBindingOfProject(
                                      transaction, claim.project_id));
        return absl::OkStatus();
      }));
  if (!binding) return absl::OkStatus();
  std::optional<Link> link;
  absl::Status outcome = LinkToBoundRepository(runtime.database, runtime.config,
                                               *binding, tokens, stop, link);
  if (outcome.ok()) outcome = DeliverTask(runtime, *link, claim, stop);
  return link ? FinishDelivery(runtime, queue, *link, claim, outcome) : outcome;
}

}  // namespace

void AddDeliveryRoutes(runtime::Runtime& runtime, InstallationTokens& tokens) {
  const auto add = [&runtime](const storage::Queue& queue,
                              runtime::Relay::Handler handler) {
    runtime.relay.AddRoute({.queue = queue,
                            .handler = std::move(handler),
                            .retry = kDeliveryRetries,
                            .serial = true});
  };
  for (const runtime::Destination& table : runtime.config.destinations) {
    const storage::Queue queue = {runtime::kDeliverTopic, table.lane};
    add(queue, [&runtime, &tokens, &table, queue](const storage::Claim& claim,
                                                  const std::stop_token& stop) {
      Link link(table, tokens, stop);
      return FinishDelivery(runtime, queue, link, claim,
                            DeliverTask(runtime, link, claim, stop));
    });
  }
  for (const runtime::ForgeAccount& account : runtime.config.forges) {
    for (const std::string& owner : account.owners) {
      const storage::Queue queue = {runtime::kDeliverTopic,
                                    account.LaneOf(owner)};
      add(queue, [&runtime, &tokens, queue](const storage::Claim& claim,
                                            const std::stop_token& stop) {
        return DeliverToBoundRepository(runtime, tokens, queue, claim, stop);
      });
    }
  }
}

}  // namespace benchwatch::alerting
