// The table `announcements`.
#ifndef STORAGE_ANNOUNCEMENTS_H_
#define STORAGE_ANNOUNCEMENTS_H_

#include <cstdint>
#include <string>

#include "absl/status/statusor.h"
#include "benchwatch/v1/finding.pb.h"
#include "storage/analyses.h"
#include "storage/database.h"

namespace benchwatch::storage {

// The state that `destination` was last told of the incident. It counts as told
// of an open one if it was told so of any that was merged into it.
absl::StatusOr<v1::State> LastAnnounced(Transaction& transaction,
                                        const Branch& branch,
                                        int64_t incident_id,
                                        const std::string& destination);

// Records the incident's state as told, for those merged into it as well.
absl::Status RecordAnnouncement(Transaction& transaction, const Branch& branch,
                                const v1::Incident& incident,
                                const std::string& destination);

}  // namespace benchwatch::storage

#endif  // STORAGE_ANNOUNCEMENTS_H_
