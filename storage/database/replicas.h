// The table `replicas`, through which processes find each other's services.
#ifndef STORAGE_DATABASE_REPLICAS_H_
#define STORAGE_DATABASE_REPLICAS_H_

#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/time/time.h"
#include "storage/database/database.h"

namespace benchwatch::storage {

// Records that `address` runs exactly `services` now; none when it stops.
absl::Status ReportReplica(Transaction& transaction, const std::string& address,
                           const std::string& secret_hash,
                           const std::vector<std::string>& services);

// Whether a process that reported within `max_age` has that secret.
absl::StatusOr<bool> IsReplicaSecret(Transaction& transaction,
                                     const std::string& secret_hash,
                                     absl::Duration max_age);

// The addresses that reported `service` within `max_age`, in random order.
absl::StatusOr<std::vector<std::string>> ListReplicas(
    Transaction& transaction, const std::string& service,
    absl::Duration max_age);

}  // namespace benchwatch::storage

#endif  // STORAGE_DATABASE_REPLICAS_H_
