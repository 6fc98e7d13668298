// Who was told what: `announcements`, `forge_comments` and `forge_verdicts`.
#ifndef STORAGE_QUEUES_ANNOUNCEMENTS_H_
#define STORAGE_QUEUES_ANNOUNCEMENTS_H_

#include <cstdint>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "benchwatch/v1/finding.pb.h"
#include "storage/database/database.h"
#include "storage/findings/analyses.h"

namespace benchwatch::storage {

// The state that `destination` was last told of the incident. It counts as told
// of an open one if it was told so of any that was merged into it.
absl::StatusOr<v1::State> LastAnnounced(Transaction& transaction,
                                        const Branch& branch,
                                        int64_t incident_id,
                                        const std::string& destination);

// Whether `destination` was ever told of the incident, on any branch.
absl::StatusOr<bool> WasEverAnnounced(Transaction& transaction,
                                      int64_t project_id, int64_t incident_id,
                                      const std::string& destination);

// The incident's id and those of all that were merged into it, oldest first.
absl::StatusOr<std::vector<int64_t>> ListIncidentAliases(
    Transaction& transaction, int64_t project_id, int64_t incident_id);

// Records the incident's state as told, for those merged into it as well.
absl::Status RecordAnnouncement(Transaction& transaction, const Branch& branch,
                                const v1::Incident& incident,
                                const std::string& destination);

// Identifies one project's records of one destination.
struct DestinationKey {
  int64_t project_id = 0;
  std::string name;
};

// One of our comments on a forge. All is zero or empty if none was begun.
struct CommentRecord {
  int pull_request = 0;
  // Random, and known to no one else until the comment has been posted.
  std::string nonce;
  // 0 until the forge has answered.
  int64_t comment_id = 0;
};

absl::StatusOr<CommentRecord> LoadCommentRecord(
    Transaction& transaction, const DestinationKey& destination,
    const std::string& subject);
absl::Status SaveCommentRecord(Transaction& transaction,
                               const DestinationKey& destination,
                               const std::string& subject,
                               const CommentRecord& record);

// What a forge was last told of a pull request.
struct VerdictRecord {
  // The last measured head that the forge called its newest.
  std::string head;
  // How bad a verdict its readers were notified of.
  int severity = 0;
  // Of the commit statuses that are certain to stand, one after another.
  std::string status_digest;

  bool operator==(const VerdictRecord&) const = default;
};

absl::StatusOr<VerdictRecord> LoadVerdictRecord(
    Transaction& transaction, const DestinationKey& destination,
    int pull_request);
absl::Status SaveVerdictRecord(Transaction& transaction,
                               const DestinationKey& destination,
                               int pull_request, const VerdictRecord& record);

}  // namespace benchwatch::storage

#endif  // STORAGE_QUEUES_ANNOUNCEMENTS_H_
