#include "storage/projects/policies.h"

#include <vector>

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

absl::Status ReplaceRenamedSeries(Transaction& transaction, int64_t project_id,
                                  absl::Span<const StoredSeries> renamed) {
  std::vector<int64_t> ids;
  Batch batch;
  for (const auto& [id, series] : renamed) {
    ids.push_back(id);
    batch.Add({id, series.suite(), series.benchmark(), series.metric(),
               series.unit(), ParametersAsJson(series.parameters())});
  }
  RETURN_IF_ERROR(transaction.Execute(R"(
      DELETE FROM renamed_series
      WHERE project_id = $1 AND series_id <> ALL($2::bigint[]))",
                                      {project_id, ids}));
  if (batch.empty()) return absl::OkStatus();
  return transaction.Execute(R"(
      INSERT INTO renamed_series
      SELECT $1, * FROM unnest($2::bigint[], $3::text[], $4::text[], $5::text[],
        $6::text[], $7::jsonb[])
      EXCEPT SELECT * FROM renamed_series WHERE project_id = $1
      ON CONFLICT (project_id, series_id) DO UPDATE
      SET suite = excluded.suite, benchmark = excluded.benchmark,
        metric = excluded.metric, unit = excluded.unit,
        parameters = excluded.parameters)",
                             batch.After({project_id}));
}

}  // namespace benchwatch::storage
