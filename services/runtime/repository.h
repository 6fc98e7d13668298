// Finding a project's repository, for links to it.
#ifndef SERVICES_RUNTIME_REPOSITORY_H_
#define SERVICES_RUNTIME_REPOSITORY_H_

#include "absl/status/statusor.h"
#include "core/report/forge_links.h"
#include "services/runtime/config.h"
#include "storage/database/database.h"
#include "storage/projects/projects.h"

namespace benchwatch::runtime {

// That of the project's first [[notify]] table for a forge, else the one that
// it is bound to, else the one that its newest runs name. Empty if there is
// none. It asks no forge. The transaction must not have written runs.
absl::StatusOr<report::ForgeLinks> LocateRepository(
    storage::Transaction& transaction, const Config& config,
    const storage::Project& project);

}  // namespace benchwatch::runtime

#endif  // SERVICES_RUNTIME_REPOSITORY_H_
