// The table `triage`.
#ifndef STORAGE_FINDINGS_TRIAGE_H_
#define STORAGE_FINDINGS_TRIAGE_H_

#include <cstdint>
#include <optional>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/types/span.h"
#include "benchwatch/v1/comparison.pb.h"
#include "benchwatch/v1/finding.pb.h"
#include "core/query/run_store.h"
#include "storage/database/database.h"

namespace benchwatch::storage {

// The incident that `id` leads to, on whichever branch, or NotFound.
absl::StatusOr<int64_t> ResolveIncidentId(Transaction& transaction,
                                          int64_t project_id, int64_t id);

// Sets `disposition`, `bug`, `assignee` and `triage` of incidents that were not
// merged away.
absl::Status FillTriage(Transaction& transaction, int64_t project_id,
                        absl::Span<v1::Incident* const> incidents);

// Of incidents and pull requests together. It rises with each new one.
absl::StatusOr<int64_t> CountDecisions(Transaction& transaction,
                                       int64_t project_id);

absl::Status AddIncidentTriage(Transaction& transaction, int64_t project_id,
                               int64_t incident_id, const v1::Triage& triage);

// Oldest first. Those of all pull requests, unless one is named.
absl::StatusOr<std::vector<query::PullRequestDecision>>
ListPullRequestDecisions(Transaction& transaction, int64_t project_id,
                         std::optional<int> pull_request);

absl::Status AddPullRequestDecision(Transaction& transaction,
                                    int64_t project_id,
                                    const query::PullRequestDecision& decision);

}  // namespace benchwatch::storage

#endif  // STORAGE_FINDINGS_TRIAGE_H_
