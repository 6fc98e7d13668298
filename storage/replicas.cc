#include "storage/replicas.h"

namespace benchwatch::storage {

absl::Status ReportReplica(Transaction& transaction, const std::string& address,
                           const std::vector<std::string>& services) {
  return transaction.Execute(
      R"(
      WITH gone AS (
        DELETE FROM replicas
        WHERE CASE WHEN address = $1 THEN service <> ALL($2::text[])
                   ELSE seen_time < now() - interval '1 day' END)
      INSERT INTO replicas SELECT unnest($2), $1, now()
      ON CONFLICT (service, address) DO UPDATE SET seen_time = now())",
      {address, std::vector<Value>(services.begin(), services.end())});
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
