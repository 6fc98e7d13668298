// Edits what is stored, for deleting and renaming. Callers hold the project
// with ProjectLock::kExclusive, and queue its reanalysis.
#ifndef STORAGE_RUNS_REWRITE_H_
#define STORAGE_RUNS_REWRITE_H_

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "benchwatch/v1/comparison.pb.h"
#include "benchwatch/v1/finding.pb.h"
#include "benchwatch/v1/run.pb.h"
#include "benchwatch/v1/token.pb.h"
#include "core/query/id_set.h"
#include "storage/database/database.h"
#include "storage/projects/projects.h"

namespace benchwatch::storage {

// Stores the runs anew, without the series `dropped` and as `edit` leaves them.
// It gets each with its measurements, and may change the digest and any field
// that has no column but the environment. A new request id that another run
// has is not taken.
absl::Status RewriteRuns(
    Transaction& transaction, const Project& project,
    std::vector<int64_t> run_ids, const query::IdSet& dropped,
    absl::FunctionRef<void(v1::Run&, std::string& content_digest)> edit);

// Each may change its message. Where one returns false, that is deleted.
struct ResultEdits {
  // Applies `finding` to the incident's findings, and then `incident`.
  bool EditIncident(v1::Incident& edited) const;

  std::function<bool(v1::Finding&)> finding;
  std::function<bool(v1::Incident&)> incident;
  // The rows that a decision about a pull request covers.
  std::function<void(v1::Comparison&)> covered;
};

// Edits findings, withdrawn ones too, incidents and decisions, and drops the
// results that analysis has cached. An incident's id and triage always stay.
absl::Status RewriteResults(Transaction& transaction, int64_t project_id,
                            const ResultEdits& edits);

// Calls `visit` for each finding that is not withdrawn, on any branch.
absl::Status ForEachFinding(Transaction& transaction, int64_t project_id,
                            absl::FunctionRef<void(v1::Finding&)> visit);

struct QueuedTask {
  std::string topic;
  std::string subject;
  std::string payload;
};

// `edit` may change the subject and the payload, or return false to drop the
// task. A try that is under way no longer counts for a changed one.
absl::Status RewriteTasks(Transaction& transaction, int64_t project_id,
                          absl::FunctionRef<bool(QueuedTask&)> edit);

// For the tokens that are tied to the environment `from`.
absl::Status RenameEnvironmentOfTokens(Transaction& transaction,
                                       int64_t project_id,
                                       const std::string& from,
                                       const std::string& to);

}  // namespace benchwatch::storage

#endif  // STORAGE_RUNS_REWRITE_H_
