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
#include "services/runtime/runtime.h"
#include "storage/database/database.h"
#include "storage/projects/bindings.h"
#include "storage/projects/projects.h"

namespace benchwatch::alerting {

// The reason of the error for a project that has none.
inline constexpr char kNoRepository[] = "NO_REPOSITORY";

// A forge's error, for a call's answer. It is not Unavailable, which the caller
// would take for this server's own outage.
absl::Status ForgeFailed(const absl::Status& cause);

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

// The same for a call: to the repository of the project's first [[notify]]
// table for a forge, or else to the bound one. FailedPrecondition if that
// fails.
absl::Status LinkToRepository(runtime::Runtime& runtime,
                              const std::string& project,
                              InstallationTokens& tokens,
                              std::optional<Link>& link);

// True if anyone may read the repository, but not the project's pages.
absl::StatusOr<bool> ArePagesClosedToReaders(runtime::Runtime& runtime,
                                             const std::string& project,
                                             Link& link);

}  // namespace benchwatch::alerting

#endif  // SERVICES_ALERTING_BOUND_DESTINATION_H_
