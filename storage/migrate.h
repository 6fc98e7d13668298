// The schema: the numbered scripts of migrations/, embedded.
#ifndef STORAGE_MIGRATE_H_
#define STORAGE_MIGRATE_H_

#include "absl/status/status.h"
#include "storage/database.h"

namespace benchwatch::storage {

// Applies the scripts that the database lacks, all or none. Several processes
// may call it at once. FailedPrecondition if the database is not UTF-8, or was
// migrated by a newer version.
absl::Status Migrate(Database& database);

}  // namespace benchwatch::storage

#endif  // STORAGE_MIGRATE_H_
