// The schema: the numbered scripts of migrations/, embedded.
#ifndef STORAGE_MIGRATIONS_MIGRATE_H_
#define STORAGE_MIGRATIONS_MIGRATE_H_

#include <cstdint>
#include <functional>

#include "absl/status/status.h"
#include "storage/database/database.h"

namespace benchwatch::storage {

// Is told how many runs are still to be converted, after each batch of them.
using MigrationProgress = std::function<void(int64_t runs_left)>;

// Applies the scripts that the database lacks. If it is interrupted, the next
// call goes on from the last batch. Several processes may call it at once.
// FailedPrecondition if the database is not UTF-8, or was migrated by a newer
// version.
absl::Status Migrate(Database& database,
                     const MigrationProgress& progress = nullptr);

}  // namespace benchwatch::storage

#endif  // STORAGE_MIGRATIONS_MIGRATE_H_
