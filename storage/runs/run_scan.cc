#include "storage/runs/run_scan.h"

#include <algorithm>
#include <deque>
#include <optional>
#include <tuple>
#include <vector>

#include "core/model/series.h"
#include "storage/runs/block_rows.h"
#include "storage/runs/index_cache.h"
#include "storage/runs/ranked_series.h"

namespace benchwatch::storage {
namespace {

absl::StatusOr<std::vector<ScannedRun>> ListRunsAfter(
    Transaction& transaction, int64_t project_id, const ScanOptions& options,
    int64_t after_id) {
  ASSIGN_OR_RETURN(const Rows rows,
                   transaction.Query(R"(
      SELECT id, body, receive_time,
        content_digest, claim_ranges, series_ranges,
        CASE WHEN $4 THEN (
          SELECT sum(octet_length(body)) FROM samples
          WHERE project_id = $1 AND run_id = runs.id) END
      FROM (
        SELECT * FROM runs WHERE project_id = $1 AND id > $2
          AND ($3::bigint[] IS NULL OR id = ANY($3))
        ORDER BY id LIMIT 2000) AS runs
      ORDER BY id)",
                                     {project_id, after_id, options.run_ids,
                                      options.samples}));
  std::vector<ScannedRun> runs(rows.size());
  for (int row = 0; row < rows.size(); ++row) {
    ScannedRun& scanned = runs[row];
    RETURN_IF_ERROR(rows.at(row, 1).ParseInto(&scanned.run));
    scanned.run.set_id(rows.at(row, 0).Integer());
    scanned.receive_time = rows.at(row, 2).Time();
    scanned.content_digest = rows.at(row, 3).Text();
    scanned.claims = query::IdSet::FromBounds(rows.at(row, 4).Integers());
    scanned.series = query::IdSet::FromBounds(rows.at(row, 5).Integers());
    scanned.sample_bytes = rows.at(row, 6).Integer();
  }
  return runs;
}

class RunScanner {
 public:
  RunScanner(Transaction& transaction, int64_t project_id,
             const query::Catalog& catalog, const ScanOptions& options,
             const RunVisitor& visitor)
      : transaction_(transaction),
        project_id_(project_id),
        catalog_(catalog),
        options_(options),
        visitor_(visitor) {}

  absl::Status Scan(absl::Span<const ScannedRun> runs) {
    // Estimates of what is held.
    constexpr int64_t kBytesAPoint = 500;
    constexpr int64_t kCopiesOfSamples = 4;
    constexpr int64_t kBytesAtOnce = 2 << 20;
    while (!runs.empty()) {
      size_t count = 0;
      int64_t bytes = 0;
      for (; count < runs.size() && bytes < kBytesAtOnce; ++count) {
        bytes += runs[count].series.size() * kBytesAPoint +
                 runs[count].sample_bytes * kCopiesOfSamples;
      }
      RETURN_IF_ERROR(transaction_.ExpectMemory(bytes));
      RETURN_IF_ERROR(Load(runs.first(count)));
      RETURN_IF_ERROR(Visit(runs.first(count)));
      runs.remove_prefix(count);
      // Cleared messages keep the room of their samples.
      if (bytes > 2 * kBytesAtOnce) measurements_.clear();
    }
    return absl::OkStatus();
  }

 private:
  struct Point {
    // A place in the batch.
    int run;
    int rank;
    v1::Measurement* measurement;
  };

  void NameSeries(const query::IdSet& series) {
    named_ = series;
    order_ = RankedSeries(catalog_, series);
    names_.resize(order_.ids().size());
    for (size_t rank = 0; rank < names_.size(); ++rank) {
      model::ParseSeriesKey(catalog_[order_.ids()[rank]]->key, &names_[rank]);
    }
  }

  absl::Status Load(absl::Span<const ScannedRun> runs) {
    std::vector<int64_t> run_ids;
    query::IdSet series;
    for (const ScannedRun& scanned : runs) {
      run_ids.push_back(scanned.run.id());
      series |= scanned.series;
    }
    if (series != named_) NameSeries(series);
    points_.clear();
    absl::Status status;
    const BlockFilter filter{.run_ids = run_ids,
                             .whole = true,
                             .without_samples = !options_.samples};
    ASSIGN_OR_RETURN(const Rows blocks,
                     SelectBlocks(transaction_, project_id_, filter));
    RETURN_IF_ERROR(ForEachPoint(blocks, filter, [&](const StoredPoint& point) {
      const std::optional<int> rank = order_.RankOf(point.series_id);
      if (!rank) return status.Update(DamagedBlock(run_ids[point.run]));
      if (points_.size() == measurements_.size()) measurements_.emplace_back();
      v1::Measurement& measurement = measurements_[points_.size()];
      measurement.Swap(point.measurement);
      points_.push_back({point.run, *rank, &measurement});
    }));
    std::ranges::sort(points_, {}, [](const Point& point) {
      return std::pair(point.run, point.rank);
    });
    return status;
  }

  absl::Status Visit(absl::Span<const ScannedRun> runs) {
    auto point = points_.begin();
    for (int run = 0; run < std::ssize(runs); ++run) {
      RETURN_IF_ERROR(visitor_.start(runs[run]));
      for (; point != points_.end() && point->run == run; ++point) {
        RETURN_IF_ERROR(visitor_.measurement(order_.ids()[point->rank],
                                             names_[point->rank],
                                             *point->measurement));
      }
    }
    return absl::OkStatus();
  }

  Transaction& transaction_;
  const int64_t project_id_;
  const query::Catalog& catalog_;
  const ScanOptions& options_;
  const RunVisitor& visitor_;
  // Most batches have the same series.
  query::IdSet named_;
  RankedSeries order_;
  // By rank.
  std::vector<v1::Series> names_;
  // Each batch reuses them.
  std::deque<v1::Measurement> measurements_;
  std::vector<Point> points_;
};

}  // namespace

absl::Status ScanRuns(Transaction& transaction, const Project& project,
                      const ScanOptions& options, const RunVisitor& visitor) {
  ASSIGN_OR_RETURN(const auto index,
                   transaction.indexes().Load(transaction, project));
  RunScanner scanner(transaction, project.id, index->catalog(), options,
                     visitor);
  for (int64_t after_id = 0;;) {
    ASSIGN_OR_RETURN(const std::vector<ScannedRun> runs,
                     ListRunsAfter(transaction, project.id, options, after_id));
    if (runs.empty()) return absl::OkStatus();
    RETURN_IF_ERROR(scanner.Scan(runs));
    after_id = runs.back().run.id();
  }
}

}  // namespace benchwatch::storage
