// The second half of migration 0011: turning the rows that release 0.1.0 kept
// for each measurement into blocks.
#ifndef STORAGE_MIGRATIONS_CONVERT_POINTS_H_
#define STORAGE_MIGRATIONS_CONVERT_POINTS_H_

#include <cstdint>

#include "absl/status/statusor.h"
#include "storage/database/database.h"

namespace benchwatch::storage {

// Converts some runs, and drops the old table after the last. Returns how many
// runs are left. The caller holds the lock of migrations.
absl::StatusOr<int64_t> ConvertSomePoints(Transaction& transaction);

}  // namespace benchwatch::storage

#endif  // STORAGE_MIGRATIONS_CONVERT_POINTS_H_
