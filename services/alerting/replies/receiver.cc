#include "services/alerting/replies/receiver.h"

#include <optional>
#include <set>
#include <string>
#include <vector>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "core/model/reason.h"
#include "core/model/status_macros.h"
#include "services/alerting/announce.h"
#include "services/alerting/bound_destination.h"
#include "services/alerting/replies/command.h"
#include "services/alerting/replies/event.h"
#include "services/alerting/replies/webhook_setup.h"
#include "services/runtime/topics.h"
#include "storage/queues/outbox.h"
#include "storage/queues/replies.h"

namespace benchwatch::alerting {
namespace {

absl::StatusOr<std::string> ReadEventBody(web::Stream& stream) {
  constexpr size_t kMostBytes = 1 << 20;
  std::string body;
  while (true) {
    ASSIGN_OR_RETURN(const absl::string_view piece, stream.Read());
    if (piece.empty()) return body;
    if (body.size() + piece.size() > kMostBytes) {
      return model::WithReason(
          absl::InvalidArgumentError(
              "the event is larger than 1 MiB; have the webhook send only "
              "comments"),
          "REQUEST_TOO_LARGE");
    }
    absl::StrAppend(&body, piece);
  }
}

absl::Status UnsignedEventError() {
  return model::WithReason(
      absl::PermissionDeniedError(
          "the event is not signed with this webhook's secret; `benchwatch "
          "bind --webhook` shows the address and the secret"),
      "SIGNATURE_INVALID");
}

// Those that the event is about. If `name` is not empty, only that one.
absl::StatusOr<std::vector<runtime::Destination>> FindDestinationsOfEvent(
    storage::Transaction& transaction, const runtime::Config& config,
    runtime::Destination::Kind kind, const CommentEvent& event,
    const std::string& name) {
  std::vector<runtime::Destination> found;
  for (const runtime::Destination& table : config.destinations) {
    // A table may have an earlier name of the repository, or its number.
    const bool matches =
        table.name == name ||
        absl::EqualsIgnoreCase(table.repository, event.repository) ||
        table.repository == absl::StrCat(event.repository_id);
    if (table.kind == kind && matches) found.push_back(table);
  }
  std::set<std::string> forges;
  for (const runtime::ForgeAccount& account : config.forges) {
    if (account.access.kind == kind) forges.insert(account.access.name);
  }
  for (const std::string& forge : forges) {
    ASSIGN_OR_RETURN(const auto binding,
                     storage::FindBindingOfRepository(transaction, forge,
                                                      event.repository_id));
    if (!binding) continue;
    const auto bound = DestinationOf(config, *binding);
    if (bound.ok() && FindOwnTable(config, binding->project, *bound) == nullptr)
      found.push_back(*bound);
  }
  std::erase_if(found, [&](const runtime::Destination& each) {
    return !name.empty() && each.name != name;
  });
  return found;
}

// `comment_id` is as in ReplyTask.
absl::Status QueueReply(storage::Transaction& transaction,
                        const storage::Project& project,
                        const runtime::Destination& destination,
                        int pull_request, int64_t comment_id) {
  v1::ReplyTask task;
  task.set_project(project.name);
  task.set_pull_request(pull_request);
  task.set_comment_id(comment_id);
  return storage::Enqueue(
      transaction, project.id, {runtime::kDeliverTopic, destination.lane},
      absl::StrCat(runtime::kReplySubject,
                   comment_id == 0 ? "search" : absl::StrCat(comment_id),
                   " on pull request ", pull_request),
      task);
}

absl::Status StoreEvent(storage::Database& database,
                        const runtime::Destination& destination,
                        const CommentEvent& event) {
  const bool is_command = event.is_new && ParseReplyCommand(event.body);
  const auto write = [&](storage::Transaction& transaction,
                         const storage::Project& project) -> absl::Status {
    const storage::DestinationKey key = {project.id, destination.name};
    ASSIGN_OR_RETURN(const storage::WebhookState before,
                     storage::LoadWebhookState(transaction, key));
    RETURN_IF_ERROR(storage::RecordWebhookEvent(transaction, key));
    // Our comment can now offer the reply.
    if (!IsWorking(before)) {
      RETURN_IF_ERROR(
          QueueVerdict(transaction, project, destination, event.pull_request));
    }
    return is_command ? QueueReply(transaction, project, destination,
                                   event.pull_request, event.comment_id)
                      : absl::OkStatus();
  };
  const absl::Status stored =
      runtime::WriteProject(database, destination.project, write);
  // A [[notify]] table may name a project that has no runs yet.
  return absl::IsNotFound(stored) ? absl::OkStatus() : stored;
}

absl::Status QueueEvent(runtime::Runtime& runtime,
                        runtime::Destination::Kind kind,
                        const CommentEvent& event, const std::string& name) {
  std::vector<runtime::Destination> destinations;
  RETURN_IF_ERROR(runtime.database.Read(
      [&](storage::Transaction& transaction) -> absl::Status {
        ASSIGN_OR_RETURN(destinations,
                         FindDestinationsOfEvent(transaction, runtime.config,
                                                 kind, event, name));
        return absl::OkStatus();
      }));
  for (const runtime::Destination& destination : destinations) {
    RETURN_IF_ERROR(StoreEvent(runtime.database, destination, event));
  }
  runtime.relay.Wake(runtime::kDeliverTopic);
  return absl::OkStatus();
}

absl::Status QueueSearches(runtime::Runtime& runtime) {
  constexpr absl::Duration kOldestRun = absl::Hours(14 * 24);
  std::vector<storage::RedPullRequest> red;
  RETURN_IF_ERROR(runtime.database.Read(
      [&](storage::Transaction& transaction) -> absl::Status {
        ASSIGN_OR_RETURN(red,
                         storage::ListRedPullRequests(transaction, kOldestRun));
        return absl::OkStatus();
      }));
  for (const storage::RedPullRequest& pull : red) {
    const auto write = [&](storage::Transaction& transaction,
                           const storage::Project& project) -> absl::Status {
      ASSIGN_OR_RETURN(const auto destinations,
                       ListDestinations(transaction, runtime.config, project));
      for (const runtime::Destination& each : destinations) {
        if (each.name != pull.destination) continue;
        RETURN_IF_ERROR(QueueReply(transaction, project, each, pull.number, 0));
      }
      return absl::OkStatus();
    };
    RETURN_IF_ERROR(
        runtime::WriteProject(runtime.database, pull.project, write));
  }
  return absl::OkStatus();
}

}  // namespace

runtime::HttpRoute WebhookReceiver::MakeRoute() {
  return {.path = absl::StrCat("/", kWebhookPath),
          .stream_handler = [this](const runtime::HttpRequest& request,
                                   web::Stream& stream) {
            const absl::Status status = Receive(request, stream);
            if (!status.ok()) return runtime::JsonErrorResponse(status);
            return runtime::HttpResponse{200, "application/json", "{}\n"};
          }};
}

void WebhookReceiver::CatchUp() {
  if (runtime_.config.webhook_secret.empty()) return;
  if (may_have_missed_.exchange(false) && !QueueSearches(runtime_).ok())
    may_have_missed_ = true;
}

absl::Status WebhookReceiver::Receive(const runtime::HttpRequest& request,
                                      web::Stream& stream) {
  const auto forge = SenderOfEvent(request);
  if (request.method != "POST" || !forge) {
    return absl::InvalidArgumentError(
        "this address takes only the events that a forge's webhook posts");
  }
  const auto named = request.query.find(kWebhookParameter);
  const std::string name = named == request.query.end() ? "" : named->second;
  ASSIGN_OR_RETURN(const std::string secret,
                   WebhookSecretOf(runtime_.config, name));
  if (secret.empty()) return UnsignedEventError();
  ASSIGN_OR_RETURN(const std::string body, ReadEventBody(stream));
  if (!IsEventSigned(*forge, request, body, secret))
    return UnsignedEventError();
  ASSIGN_OR_RETURN(const auto event, ParseCommentEvent(*forge, body));
  if (!event) return absl::OkStatus();
  absl::Status queued = QueueEvent(runtime_, *forge, *event, name);
  if (!queued.ok()) may_have_missed_ = true;
  return queued;
}

}  // namespace benchwatch::alerting
