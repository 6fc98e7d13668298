// InsertPoints, of storage/runs/points.h.
#include "storage/runs/points.h"

#include <algorithm>
#include <string>
#include <utility>

#include "storage/runs/block_rows.h"
#include "storage/runs/blocks.h"
#include "storage/runs/series.h"

namespace benchwatch::storage {
namespace {

// The measurements of one run in one block, in order of series id.
struct NewBlock {
  int64_t run_id = 0;
  int64_t number = 0;
  std::vector<std::pair<int64_t, const v1::Measurement*>> points;
};

void AddNewBlocks(const v1::Run& run, const std::vector<int64_t>& series_ids,
                  std::vector<NewBlock>& blocks) {
  decltype(NewBlock::points) points;
  points.reserve(series_ids.size());
  for (auto id = series_ids.begin();
       const v1::Measurement& measurement : run.measurements()) {
    points.emplace_back(*id++, &measurement);
  }
  if (!std::ranges::is_sorted(series_ids)) std::ranges::sort(points);
  for (auto begin = points.begin(); begin != points.end();) {
    const int64_t number = BlockOf(begin->first);
    const auto end = std::find_if(begin, points.end(), [&](const auto& point) {
      return BlockOf(point.first) != number;
    });
    blocks.push_back({run.id(), number, {begin, end}});
    begin = end;
  }
}

// Samples are most of a run's bytes. COPY would take them as hexadecimal text,
// so they go as one binary parameter, which the statement cuts into rows.
absl::Status InsertSamples(Transaction& transaction, int64_t project_id,
                           const std::vector<NewBlock>& blocks) {
  constexpr size_t kBytesAtOnce = 256 << 10;
  for (auto block = blocks.begin(); block != blocks.end();) {
    std::string bodies;
    Batch batch;
    for (; block != blocks.end() && bodies.size() < kBytesAtOnce; ++block) {
      const size_t start = bodies.size();
      for (const auto& [id, measurement] : block->points) {
        AppendSamples(SlotOf(id), *measurement, &bodies);
      }
      if (bodies.size() == start) continue;
      batch.Add({block->run_id, block->number, start, bodies.size() - start});
    }
    if (batch.empty()) break;
    RETURN_IF_ERROR(transaction.Execute(
        R"(
        INSERT INTO samples (project_id, run_id, block, body)
        SELECT $1, run_id, block, substr($2::bytea, start + 1, size)
        FROM unnest($3::bigint[], $4::bigint[], $5::int[], $6::int[])
          AS new (run_id, block, start, size))",
        batch.After({project_id, Value::Binary(std::move(bodies))})));
  }
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<std::vector<query::IdSet>> InsertPoints(
    Transaction& transaction, int64_t project_id,
    absl::Span<const v1::Run* const> runs) {
  ASSIGN_OR_RETURN(const auto series_ids,
                   ResolveSeries(transaction, project_id, runs));
  std::vector<NewBlock> blocks;
  std::vector<query::IdSet> sets;
  for (size_t i = 0; i < runs.size(); ++i) {
    AddNewBlocks(*runs[i], series_ids[i], blocks);
    sets.push_back(query::IdSet::Of(series_ids[i]));
  }
  RETURN_IF_ERROR(CopyBlocks(transaction, project_id, [&](BlockSink sink) {
    BlockWriter writer;
    for (const NewBlock& block : blocks) {
      for (const auto& [id, measurement] : block.points) {
        writer.Add(SlotOf(id), *measurement);
      }
      sink(block.run_id, block.number, writer.Finish());
    }
  }));
  RETURN_IF_ERROR(InsertSamples(transaction, project_id, blocks));
  return sets;
}

}  // namespace benchwatch::storage
