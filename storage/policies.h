// The table `policies`.
#ifndef STORAGE_POLICIES_H_
#define STORAGE_POLICIES_H_

#include <cstdint>

#include "absl/status/statusor.h"
#include "benchwatch/v1/policy.pb.h"
#include "storage/database.h"

namespace benchwatch::storage {

// Empty until one is applied.
absl::StatusOr<v1::Policy> LoadPolicy(Transaction& transaction,
                                      int64_t project_id);

absl::Status SavePolicy(Transaction& transaction, int64_t project_id,
                        const v1::Policy& policy);

}  // namespace benchwatch::storage

#endif  // STORAGE_POLICIES_H_
