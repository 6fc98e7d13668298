// The tables `policies` and `renamed_series`.
#ifndef STORAGE_PROJECTS_POLICIES_H_
#define STORAGE_PROJECTS_POLICIES_H_

#include <cstdint>

#include "absl/status/statusor.h"
#include "absl/types/span.h"
#include "benchwatch/v1/policy.pb.h"
#include "storage/database/database.h"
#include "storage/runs/series.h"

namespace benchwatch::storage {

// Empty until one is applied.
absl::StatusOr<v1::Policy> LoadPolicy(Transaction& transaction,
                                      int64_t project_id);

absl::Status SavePolicy(Transaction& transaction, int64_t project_id,
                        const v1::Policy& policy);

// Makes these, under their new names, the project's only renamed series.
absl::Status ReplaceRenamedSeries(Transaction& transaction, int64_t project_id,
                                  absl::Span<const StoredSeries> renamed);

}  // namespace benchwatch::storage

#endif  // STORAGE_PROJECTS_POLICIES_H_
