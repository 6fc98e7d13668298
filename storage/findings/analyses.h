// What has been analysed: branches and their windows.
#ifndef STORAGE_FINDINGS_ANALYSES_H_
#define STORAGE_FINDINGS_ANALYSES_H_

#include <cstdint>
#include <string>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/status/statusor.h"
#include "benchwatch/v1/finding.pb.h"
#include "storage/database/database.h"

namespace benchwatch::storage {

// A branch of a project.
struct Branch {
  int64_t project_id = 0;
  std::string name;
};

// Records what the branch's findings stem from; false if that is no news.
absl::StatusOr<bool> UpdateFingerprint(Transaction& transaction,
                                       const Branch& branch,
                                       int64_t settings_version,
                                       const std::string& fingerprint);

// Deletes the branch's windows that have none of these fingerprints, and
// returns the others' changes by fingerprint.
absl::StatusOr<absl::flat_hash_map<std::string, v1::Detection>> KeepWindows(
    Transaction& transaction, const Branch& branch,
    const std::vector<std::string>& fingerprints);

absl::Status InsertWindow(Transaction& transaction, const Branch& branch,
                          const std::string& fingerprint,
                          const v1::Detection& changes);

}  // namespace benchwatch::storage

#endif  // STORAGE_FINDINGS_ANALYSES_H_
