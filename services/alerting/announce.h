// Decides who hears of an incident or of a pull request's verdict.
#ifndef SERVICES_ALERTING_ANNOUNCE_H_
#define SERVICES_ALERTING_ANNOUNCE_H_

#include <optional>
#include <string>

#include "absl/status/status.h"
#include "benchwatch/v1/alerting.pb.h"
#include "services/runtime/config.h"
#include "storage/database/database.h"
#include "storage/projects/projects.h"

namespace benchwatch::alerting {

// The event that a destination should hear of next, having last been told the
// state `told`; nothing if the incident is no news to it, or was accepted or
// found to be noise.
std::optional<std::string> NextEvent(v1::State told,
                                     const v1::Incident& incident);

// Queues that event for each destination that follows the project. It replaces
// a delivery about the same incident that has not gone out yet.
absl::Status AnnounceIncident(storage::Database& database,
                              const runtime::Config& config,
                              const v1::AnnounceIncidentRequest& request,
                              v1::AnnounceIncidentResponse* response);

// Queues a delivery for each forge that follows the project. The verdict is
// read when it goes out.
absl::Status AnnouncePullRequest(storage::Database& database,
                                 const runtime::Config& config,
                                 const v1::AnnouncePullRequestRequest& request,
                                 v1::AnnouncePullRequestResponse* response);

// The same for one of those forges.
absl::Status QueueVerdict(storage::Transaction& transaction,
                          const storage::Project& project,
                          const runtime::Destination& forge, int pull_request);

}  // namespace benchwatch::alerting

#endif  // SERVICES_ALERTING_ANNOUNCE_H_
