// A project's bound repository as a destination of its alerts.
#ifndef SERVICES_ALERTING_BOUND_DESTINATION_H_
#define SERVICES_ALERTING_BOUND_DESTINATION_H_

#include <optional>
#include <stop_token>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "services/alerting/link.h"
#include "services/runtime/config.h"
#include "storage/database/database.h"
#include "storage/projects/bindings.h"
#include "storage/projects/projects.h"

namespace benchwatch::alerting {

// Nothing if the project has none.
absl::StatusOr<std::optional<storage::Binding>> LoadBinding(
    storage::Database& database, const std::string& project);

// FailedPrecondition if the settings no longer allow the repository.
absl::StatusOr<runtime::Destination> DestinationOf(
    const runtime::Config& config, const storage::Binding& binding);

// The project's own [[notify]] table for that forge, or null. It takes the
// place of a bound repository there, so that nothing is posted twice.
const runtime::Destination* FindOwnTable(const runtime::Config& config,
                                         const std::string& project,
                                         const runtime::Destination& forge);

// All that follow the project: its [[notify]] tables and its bound repository.
absl::StatusOr<std::vector<runtime::Destination>> ListDestinations(
    storage::Transaction& transaction, const runtime::Config& config,
    const storage::Project& project);

// Makes `link` lead to the bound repository. It first asks the forge, so that
// it follows a rename, and never leads to another repository that has taken the
// name. After an error, `link` may still have a rate limit to obey.
absl::Status LinkToBoundRepository(storage::Database& database,
                                   const runtime::Config& config,
                                   storage::Binding binding,
                                   InstallationTokens& tokens,
                                   const std::stop_token& stop,
                                   std::optional<Link>& link);

}  // namespace benchwatch::alerting

#endif  // SERVICES_ALERTING_BOUND_DESTINATION_H_
