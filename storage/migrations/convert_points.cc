#include "storage/migrations/convert_points.h"

#include <map>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "core/query/id_set.h"
#include "storage/runs/block_rows.h"

namespace benchwatch::storage {
namespace {

// Converts the project's runs with ids from `first` to `last`.
absl::Status ConvertRuns(Transaction& transaction, int64_t project_id,
                         int64_t first, int64_t last) {
  ASSIGN_OR_RETURN(const Rows points,
                   transaction.Query(R"(
      SELECT run_id, series_id, body FROM unconverted_points
      WHERE project_id = $1 AND run_id BETWEEN $2 AND $3
      ORDER BY run_id, series_id)",
                                     {project_id, first, last}));
  std::map<int64_t, std::vector<int64_t>> series_of_runs;
  absl::Status parsed;
  RETURN_IF_ERROR(InsertBlocks(transaction, project_id, [&](BlockSink sink) {
    BlockWriter writer;
    v1::Measurement measurement;
    std::pair<int64_t, int64_t> open;
    for (int row = 0; row < points.size(); ++row) {
      const int64_t run_id = points.at(row, 0).Integer();
      const int64_t id = points.at(row, 1).Integer();
      if (row > 0 && open != std::pair(run_id, BlockOf(id))) {
        sink(open.first, open.second, writer.Finish());
      }
      open = {run_id, BlockOf(id)};
      if (!points.at(row, 2).ParseInto(&measurement).ok()) {
        parsed = DamagedBlock(run_id);
      }
      writer.Add(SlotOf(id), measurement);
      series_of_runs[run_id].push_back(id);
    }
    if (!points.empty()) sink(open.first, open.second, writer.Finish());
  }));
  if (!parsed.ok() || points.empty()) return parsed;

  Batch batch;
  for (auto& [run_id, ids] : series_of_runs) {
    batch.Add({run_id, query::IdSet::Of(std::move(ids)).bounds()});
  }
  return transaction.Execute(R"(
      UPDATE runs SET series_ranges = new.ranges::bigint[]
      FROM unnest($2::bigint[], $3::text[]) AS new (id, ranges)
      WHERE project_id = $1 AND runs.id = new.id AND runs.id = ANY($2))",
                             batch.After({project_id}));
}

}  // namespace

absl::StatusOr<int64_t> ConvertSomePoints(Transaction& transaction) {
  // Unlike the system's caches, pg_class shows another server's DROP at once.
  ASSIGN_OR_RETURN(
      const Rows queue,
      transaction.Query(
          "SELECT FROM pg_class WHERE oid = to_regclass('unconverted_runs')"));
  if (queue.empty()) return 0;
  // The next 100 runs, but only of one project, and about 50,000 points.
  ASSIGN_OR_RETURN(const Rows next, transaction.Query(R"(
      WITH first AS (
        SELECT * FROM unconverted_runs ORDER BY project_id, run_id LIMIT 100),
      taken AS (
        DELETE FROM unconverted_runs WHERE (project_id, run_id) IN (
          SELECT project_id, run_id FROM (
            SELECT *, sum(points) OVER (ORDER BY run_id) - points AS before
            FROM first WHERE project_id = (SELECT min(project_id) FROM first)) own
          WHERE before < 50000)
        RETURNING *)
      SELECT min(project_id), min(run_id), max(run_id),
        (SELECT count(*) FROM unconverted_runs) - count(*)
      FROM taken)"));
  RETURN_IF_ERROR(ConvertRuns(transaction, next.at(0, 0).Integer(),
                              next.at(0, 1).Integer(),
                              next.at(0, 2).Integer()));
  const int64_t left = next.at(0, 3).Integer();
  if (left == 0) {
    RETURN_IF_ERROR(
        transaction.Execute("DROP TABLE unconverted_points, unconverted_runs"));
  }
  return left;
}

}  // namespace benchwatch::storage
