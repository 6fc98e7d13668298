// Stores the records of an archive, within one transaction.
#ifndef SERVICES_INGESTION_ARCHIVE_IMPORT_H_
#define SERVICES_INGESTION_ARCHIVE_IMPORT_H_

#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "benchwatch/v1/run.pb.h"
#include "benchwatch/v1/transfer.pb.h"
#include "storage/database/database.h"
#include "storage/projects/projects.h"
#include "storage/runs/new_run.h"
#include "storage/runs/runs.h"

namespace benchwatch::ingestion {

// AlreadyExists if the project has a run.
absl::Status RequireNoRuns(storage::Transaction& transaction,
                           const storage::Project& project);

// It writes the findings and triage too, which are otherwise statistics' alone,
// and so holds the project's lock for analysis.
class ArchiveImport {
 public:
  ArchiveImport(storage::Transaction& transaction, int64_t series_limit)
      : transaction_(transaction), series_limit_(series_limit) {}

  // Creates the project if need be. AlreadyExists if it has runs.
  absl::Status Begin(const std::string& project);
  // `bytes` are those of an ImportProjectRequest.
  absl::Status AddPart(const std::string& bytes);
  // InvalidArgument unless the archive was whole.
  absl::StatusOr<v1::ImportProjectResponse> Finish();

 private:
  struct BranchRecords {
    std::vector<v1::Incident> incidents;
    std::vector<v1::Finding> findings;
    std::vector<v1::Finding> withdrawn_findings;
  };

  absl::Status Add(v1::ArchiveRecord& record);
  absl::Status Store(v1::ArchiveRecord& record);
  absl::Status StoreHeader(const v1::ArchiveHeader& header);
  absl::Status AddAncestry(const v1::ArchivedRun& archived, v1::Run& run);
  absl::Status FlushDecision();
  absl::Status FlushCommits();
  // Checks and encodes the open run, which no more measurements will join.
  absl::Status EndRun();
  absl::Status FlushRuns();
  absl::Status StoreFindings();

  storage::Transaction& transaction_;
  const int64_t series_limit_;
  storage::Project project_;
  // All of the archive's `claim` records so far.
  std::vector<v1::Commit> claims_;
  int64_t record_count_ = 0;
  bool ended_ = false;
  v1::ImportProjectResponse counts_;
  // What waits to be written together.
  std::vector<v1::Commit> commits_;
  std::vector<storage::NewRun> runs_;
  std::optional<v1::Run> open_run_;
  // One for each of those, and for the open run.
  std::vector<storage::Arrival> arrivals_;
  size_t run_bytes_ = 0;
  std::optional<v1::ArchivedTriage> decision_;
  std::map<std::string, BranchRecords> branches_;
};

}  // namespace benchwatch::ingestion

#endif  // SERVICES_INGESTION_ARCHIVE_IMPORT_H_
