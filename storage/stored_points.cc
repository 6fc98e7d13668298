#include "storage/stored_points.h"

#include <algorithm>

#include "absl/container/flat_hash_map.h"
#include "core/model/history.h"
#include "storage/blocks.h"

namespace benchwatch::storage {

absl::Status ExpectPoints(Transaction& transaction, int64_t project_id,
                          const std::vector<int64_t>& run_ids,
                          const std::vector<int64_t>& sampled_run_ids) {
  // Estimates, with what a comparison adds to each.
  constexpr int64_t kBytesAPoint = sizeof(model::Observation) + 48;
  constexpr int64_t kBytesASeries = 2000;
  constexpr int64_t kCopiesOfSamples = 2;
  ASSIGN_OR_RETURN(const Rows sizes,
                   transaction.Query(R"(
      SELECT sum(size), max(size), (
        SELECT sum(octet_length(body)) FROM samples
        WHERE project_id = $1 AND run_id = ANY($3::bigint[]))
      FROM (
        SELECT sum(octet_length(body)) AS size FROM observations
        WHERE project_id = $1 AND run_id = ANY($2::bigint[])
        GROUP BY run_id) AS runs)",
                                     {project_id, run_ids, sampled_run_ids}));
  const int64_t points = sizes.at(0, 0).Integer() / kPlainObservationBytes;
  const int64_t series = sizes.at(0, 1).Integer() / kPlainObservationBytes;
  return transaction.ExpectMemory(points * kBytesAPoint +
                                  series * kBytesASeries +
                                  sizes.at(0, 2).Integer() * kCopiesOfSamples);
}

std::optional<std::vector<int64_t>> BlocksOf(
    const std::optional<std::vector<int64_t>>& series_ids) {
  if (!series_ids) return std::nullopt;
  std::vector<int64_t> blocks(series_ids->size());
  std::ranges::transform(*series_ids, blocks.begin(), BlockOf);
  std::ranges::sort(blocks);
  blocks.erase(std::unique(blocks.begin(), blocks.end()), blocks.end());
  return blocks;
}

absl::Status ForEachMeasurement(
    Transaction& transaction, int64_t project_id, int64_t run_id,
    const std::optional<std::vector<int64_t>>& series_ids,
    absl::FunctionRef<void(int64_t series_id, v1::Measurement&)> visit) {
  ASSIGN_OR_RETURN(const Rows points,
                   transaction.QueryBinary(R"(
      SELECT series_id, body FROM points
      WHERE project_id = $1 AND run_id = $2
        AND ($3::bigint[] IS NULL OR series_id = ANY($3))
      ORDER BY series_id)",
                                           {project_id, run_id, series_ids}));
  ASSIGN_OR_RETURN(
      const Rows blocks,
      transaction.QueryBinary(R"(
      SELECT block, body FROM samples
      WHERE project_id = $1 AND run_id = $2
        AND ($3::bigint[] IS NULL OR block = ANY($3)))",
                              {project_id, run_id, BlocksOf(series_ids)}));
  absl::flat_hash_map<int64_t, absl::string_view> samples;
  for (int row = 0; row < blocks.size(); ++row) {
    samples[blocks.at(row, 0).Integer()] = blocks.at(row, 1).View();
  }
  v1::Measurement measurement;
  for (int row = 0; row < points.size(); ++row) {
    const int64_t id = points.at(row, 0).Integer();
    RETURN_IF_ERROR(points.at(row, 1).ParseInto(&measurement));
    if (!TakeSamples(SlotOf(id), &samples[BlockOf(id)], &measurement)) {
      return DamagedBlock(run_id);
    }
    visit(id, measurement);
  }
  return absl::OkStatus();
}

}  // namespace benchwatch::storage
