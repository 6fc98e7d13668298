// A whole project going out, and what only its import writes.
#ifndef STORAGE_RUNS_ARCHIVE_H_
#define STORAGE_RUNS_ARCHIVE_H_

#include <cstdint>

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "benchwatch/v1/archive.pb.h"
#include "storage/database/database.h"
#include "storage/projects/projects.h"

namespace benchwatch::storage {

inline constexpr int kArchiveVersion = 2;

using RecordSink = absl::FunctionRef<absl::Status(v1::ArchiveRecord&)>;

// Gives `sink` every record but the last, in the archive's order. It holds only
// a batch of runs or a page of records at a time.
absl::Status ReadArchive(Transaction& transaction, const Project& project,
                         RecordSink sink);

// The incident that it was merged into must be stored.
absl::Status RestoreIncident(Transaction& transaction, int64_t project_id,
                             const v1::ArchivedIncident& incident);

}  // namespace benchwatch::storage

#endif  // STORAGE_RUNS_ARCHIVE_H_
