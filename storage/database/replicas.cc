#include "storage/database/replicas.h"

namespace benchwatch::storage {

absl::Status ReportReplica(Transaction& transaction, const std::string& address,
                           const std::string& secret_hash,
                           const std::vector<std::string>& services) {
  return transaction.Execute(
      R"(
      WITH gone AS (
        DELETE FROM replicas
        WHERE CASE WHEN address = $1 THEN service <> ALL($2::text[])
                   ELSE seen_time < now() - interval '1 day' END)
      INSERT INTO replicas SELECT unnest($2), $1, $3, now()
      ON CONFLICT (service, address)
        DO UPDATE SET secret_hash = $3, seen_time = now())",
      {address, std::vector<Value>(services.begin(), services.end()),
       secret_hash});
}

absl::StatusOr<bool> IsReplicaSecret(Transaction& transaction,
                                     const std::string& secret_hash,
                                     absl::Duration max_age) {
  ASSIGN_OR_RETURN(const Rows rows, transaction.Query(R"(
      SELECT FROM replicas
      WHERE secret_hash = $1 AND seen_time > now() - $2::interval)",
                                                      {secret_hash, max_age}));
  return !rows.empty();
}

absl::StatusOr<std::vector<std::string>> ListReplicas(
    Transaction& transaction, const std::string& service,
    absl::Duration max_age) {
  ASSIGN_OR_RETURN(const Rows rows, transaction.Query(R"(
      SELECT address FROM replicas
      WHERE service = $1 AND seen_time > now() - $2::interval
      ORDER BY random())",
                                                      {service, max_age}));
  std::vector<std::string> addresses(rows.size());
  for (int row = 0; row < rows.size(); ++row) {
    addresses[row] = rows.at(row, 0).Text();
  }
  return addresses;
}

}  // namespace benchwatch::storage
