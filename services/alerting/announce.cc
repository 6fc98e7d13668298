#include "services/alerting/announce.h"

#include "absl/strings/str_cat.h"
#include "services/alerting/bound_destination.h"
#include "services/alerting/own_comment.h"
#include "services/runtime/rpc.h"
#include "services/runtime/topics.h"
#include "storage/findings/incidents.h"
#include "storage/findings/triage.h"
#include "storage/queues/announcements.h"
#include "storage/queues/outbox.h"

namespace benchwatch::alerting {
namespace {

// A new branch inherits an open incident without an announcement. Its recovery
// on that branch is announced to those who heard of it on any other.
absl::StatusOr<v1::State> LastAnnouncedState(storage::Transaction& transaction,
                                             const storage::Branch& branch,
                                             const v1::Incident& incident,
                                             const std::string& destination) {
  ASSIGN_OR_RETURN(
      const v1::State told,
      storage::LastAnnounced(transaction, branch, incident.id(), destination));
  if (told != v1::STATE_UNSPECIFIED || incident.state() != v1::STATE_RECOVERED)
    return told;
  ASSIGN_OR_RETURN(const bool heard,
                   storage::WasEverAnnounced(transaction, branch.project_id,
                                             incident.id(), destination));
  return heard ? v1::STATE_OPEN : told;
}

// Returns false if the destination has nothing new to hear.
absl::StatusOr<bool> QueueDelivery(storage::Transaction& transaction,
                                   const storage::Project& project,
                                   const storage::Branch& branch,
                                   const v1::Incident& incident,
                                   const runtime::Destination& destination) {
  ASSIGN_OR_RETURN(
      const v1::State told,
      LastAnnouncedState(transaction, branch, incident, destination.name));
  const std::optional<std::string> event = NextEvent(told, incident);
  if (!event) return false;
  v1::Notification notification;
  notification.set_version(1);
  // It is stored with the delivery, so every try carries the same.
  notification.set_delivery_id(NewRandomId());
  notification.set_event(*event);
  notification.set_project(project.name);
  *notification.mutable_incident() = incident;
  RETURN_IF_ERROR(storage::RecordAnnouncement(transaction, branch, incident,
                                              destination.name));
  RETURN_IF_ERROR(storage::Enqueue(
      transaction, project.id, {runtime::kDeliverTopic, destination.lane},
      absl::StrCat("incident ", incident.id(), " on ", branch.name),
      notification));
  return true;
}

}  // namespace

std::optional<std::string> NextEvent(v1::State told,
                                     const v1::Incident& incident) {
  if (incident.disposition() == v1::DISPOSITION_ACCEPTED ||
      incident.disposition() == v1::DISPOSITION_NOISE) {
    return std::nullopt;
  }
  if (told == v1::STATE_OPEN) {
    if (incident.state() == v1::STATE_RECOVERED) return "incident.recovered";
    if (incident.state() == v1::STATE_WITHDRAWN) return "incident.withdrawn";
    return std::nullopt;
  }
  // They were last told that nothing had happened.
  if (told == v1::STATE_WITHDRAWN && incident.state() == v1::STATE_RECOVERED) {
    return "incident.recovered";
  }
  if (incident.state() != v1::STATE_OPEN) return std::nullopt;
  if (told != v1::STATE_UNSPECIFIED) return "incident.reopened";
  if (incident.imported()) return std::nullopt;
  return "incident.opened";
}

absl::Status AnnounceIncident(storage::Database& database,
                              const runtime::Config& config,
                              const v1::AnnounceIncidentRequest& request,
                              v1::AnnounceIncidentResponse* response) {
  const auto announce = [&](storage::Transaction& transaction,
                            const storage::Project& project) -> absl::Status {
    RETURN_IF_ERROR(transaction.Hold(storage::Lock::kAlerts, project.id));
    const storage::Branch branch{project.id, request.branch().empty()
                                                 ? project.default_branch
                                                 : request.branch()};
    ASSIGN_OR_RETURN(
        v1::Incident incident,
        storage::FindIncident(transaction, branch, request.incident_id()));
    RETURN_IF_ERROR(storage::FillTriage(transaction, project.id, {&incident}));
    ASSIGN_OR_RETURN(const auto destinations,
                     ListDestinations(transaction, config, project));
    int count = 0;
    for (const runtime::Destination& destination : destinations) {
      ASSIGN_OR_RETURN(
          const bool queued,
          QueueDelivery(transaction, project, branch, incident, destination));
      count += queued ? 1 : 0;
    }
    response->set_delivery_count(count);
    return absl::OkStatus();
  };
  return runtime::WriteProject(database, request.project(), announce);
}

absl::Status AnnouncePullRequest(storage::Database& database,
                                 const runtime::Config& config,
                                 const v1::AnnouncePullRequestRequest& request,
                                 v1::AnnouncePullRequestResponse* response) {
  if (request.pull_request() <= 0) {
    return absl::InvalidArgumentError(
        "pull_request must be positive; give the pull request's number");
  }
  const auto announce = [&](storage::Transaction& transaction,
                            const storage::Project& project) -> absl::Status {
    ASSIGN_OR_RETURN(const auto destinations,
                     ListDestinations(transaction, config, project));
    int count = 0;
    for (const runtime::Destination& destination : destinations) {
      if (!destination.IsForge()) continue;
      RETURN_IF_ERROR(QueueVerdict(transaction, project, destination,
                                   request.pull_request()));
      ++count;
    }
    response->set_delivery_count(count);
    return absl::OkStatus();
  };
  return runtime::WriteProject(database, request.project(), announce);
}

absl::Status QueueVerdict(storage::Transaction& transaction,
                          const storage::Project& project,
                          const runtime::Destination& forge, int pull_request) {
  v1::AnnouncePullRequestRequest task;
  task.set_project(project.name);
  task.set_pull_request(pull_request);
  return storage::Enqueue(
      transaction, project.id, {runtime::kDeliverTopic, forge.lane},
      absl::StrCat(runtime::kPullRequestSubject, pull_request), task);
}

}  // namespace benchwatch::alerting
