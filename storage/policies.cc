#include "storage/policies.h"

namespace benchwatch::storage {

absl::StatusOr<v1::Policy> LoadPolicy(Transaction& transaction,
                                      int64_t project_id) {
  ASSIGN_OR_RETURN(
      const Rows rows,
      transaction.Query("SELECT body FROM policies WHERE project_id = $1",
                        {project_id}));
  v1::Policy policy;
  if (!rows.empty()) RETURN_IF_ERROR(rows.at(0, 0).ParseInto(&policy));
  return policy;
}

absl::Status SavePolicy(Transaction& transaction, int64_t project_id,
                        const v1::Policy& policy) {
  return transaction.Execute(R"(
      INSERT INTO policies VALUES ($1, $2)
      ON CONFLICT (project_id) DO UPDATE SET body = $2)",
                             {project_id, policy});
}

}  // namespace benchwatch::storage
