#include "storage/runs/profiles.h"

#include <string>
#include <utility>

#include "absl/container/flat_hash_set.h"
#include "core/model/keep_if.h"
#include "core/model/metrics.h"
#include "core/model/status_macros.h"

namespace benchwatch::storage {

absl::Status StoreProfiles(Transaction& transaction, int64_t project_id,
                           const v1::Run& run) {
  if (run.profiles().empty()) return absl::OkStatus();
  v1::Run body;
  *body.mutable_profiles() = run.profiles();
  return transaction.Execute(R"(
      INSERT INTO profiles (project_id, run_id, body) VALUES ($1, $2, $3)
      ON CONFLICT DO NOTHING)",
                             {project_id, run.id(), body});
}

absl::StatusOr<query::RunProfiles> LoadProfiles(Transaction& transaction,
                                                int64_t project_id,
                                                int64_t run_id) {
  ASSIGN_OR_RETURN(const Rows rows,
                   transaction.Query("SELECT body FROM profiles"
                                     " WHERE project_id = $1 AND run_id = $2",
                                     {project_id, run_id}));
  v1::Run body;
  if (!rows.empty()) RETURN_IF_ERROR(rows.at(0, 0).ParseInto(&body));
  return std::move(*body.mutable_profiles());
}

absl::StatusOr<std::vector<int64_t>> ListProfiledRuns(Transaction& transaction,
                                                      int64_t project_id) {
  ASSIGN_OR_RETURN(const Rows rows, transaction.Query(R"(
      SELECT ARRAY(SELECT run_id FROM profiles WHERE project_id = $1 ORDER BY 1))",
                                                      {project_id}));
  return rows.at(0, 0).Integers();
}

absl::Status DropOrphanedProfiles(Transaction& transaction, int64_t project_id,
                                  const v1::Run& run) {
  v1::Run kept;
  kept.set_id(run.id());
  ASSIGN_OR_RETURN(*kept.mutable_profiles(),
                   LoadProfiles(transaction, project_id, run.id()));
  const int stored = kept.profiles_size();
  absl::flat_hash_set<std::string> measured;
  for (const v1::Measurement& measurement : run.measurements()) {
    measured.insert(model::BenchmarkKey(measurement));
  }
  model::KeepIf(*kept.mutable_profiles(), [&](const v1::Profile& profile) {
    return profile.benchmark().empty() ||
           measured.contains(model::BenchmarkKey(profile));
  });
  if (kept.profiles_size() == stored) return absl::OkStatus();
  RETURN_IF_ERROR(transaction.Execute(
      "DELETE FROM profiles WHERE project_id = $1 AND run_id = $2",
      {project_id, run.id()}));
  return StoreProfiles(transaction, project_id, kept);
}

}  // namespace benchwatch::storage
