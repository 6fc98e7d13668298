// The tables `incidents` and `incident_states`.
#ifndef STORAGE_FINDINGS_INCIDENTS_H_
#define STORAGE_FINDINGS_INCIDENTS_H_

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/types/span.h"
#include "benchwatch/v1/finding.pb.h"
#include "core/model/commit_graph.h"
#include "storage/database/database.h"
#include "storage/findings/analyses.h"

namespace benchwatch::storage {

// What is unset selects everything.
struct IncidentFilter {
  std::optional<std::vector<int64_t>> states;
  std::optional<std::vector<int64_t>> ids;
};

// The newest commit first. Incidents that were merged away are left out.
absl::StatusOr<std::vector<v1::Incident>> ListIncidents(
    Transaction& transaction, const Branch& branch,
    const IncidentFilter& filter);

// The incident, or the one that it was merged into, or NotFound.
absl::StatusOr<v1::Incident> FindIncident(Transaction& transaction,
                                          const Branch& branch, int64_t id);

absl::StatusOr<int64_t> LastIncidentId(Transaction& transaction,
                                       int64_t project_id);

// Creates or updates incidents that have ids. Only what differs is written.
absl::Status SaveIncidents(Transaction& transaction, const Branch& branch,
                           const model::FirstParentHistory& first_parents,
                           absl::Span<const v1::Incident> incidents);

// Makes the id `from` lead to `into` from now on.
absl::Status MergeIncident(Transaction& transaction, int64_t project_id,
                           int64_t from, int64_t into);

}  // namespace benchwatch::storage

#endif  // STORAGE_FINDINGS_INCIDENTS_H_
