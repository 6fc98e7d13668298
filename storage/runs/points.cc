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
  const NewRun* run = nullptr;
  int64_t number = 0;
  // Series ids, each with the index of its measurement in the run.
  std::vector<std::pair<int64_t, int>> points;
};

void AddNewBlocks(const NewRun& run, const std::vector<int64_t>& series_ids,
                  std::vector<NewBlock>& blocks) {
  decltype(NewBlock::points) points;
  points.reserve(series_ids.size());
  for (int index = 0; const int64_t id : series_ids)
    points.emplace_back(id, index++);
  if (!std::ranges::is_sorted(series_ids)) std::ranges::sort(points);
  for (auto begin = points.begin(); begin != points.end();) {
    const int64_t number = BlockOf(begin->first);
    const auto end = std::find_if(begin, points.end(), [&](const auto& point) {
      return BlockOf(point.first) != number;
    });
    blocks.push_back({&run, number, {begin, end}});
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
    bodies.reserve(kBytesAtOnce + kBytesAtOnce / 8);
    Batch batch;
    for (; block != blocks.end() && bodies.size() < kBytesAtOnce; ++block) {
      const size_t start = bodies.size();
      for (const auto& [id, index] : block->points) {
        AppendSamples(SlotOf(id), block->run->samples(index), &bodies);
      }
      if (bodies.size() == start) continue;
      batch.Add({block->run->header().id(), block->number, start,
                 bodies.size() - start});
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
    absl::Span<const NewRun* const> runs) {
  ASSIGN_OR_RETURN(const auto series_ids,
                   ResolveSeries(transaction, project_id, runs));
  std::vector<NewBlock> blocks;
  std::vector<query::IdSet> sets;
  for (size_t i = 0; i < runs.size(); ++i) {
    AddNewBlocks(*runs[i], series_ids[i], blocks);
    sets.push_back(query::IdSet::Of(series_ids[i]));
  }
  RETURN_IF_ERROR(InsertBlocks(transaction, project_id, [&](BlockSink sink) {
    BlockWriter writer;
    for (const NewBlock& block : blocks) {
      writer.Clear();
      for (const auto& [id, index] : block.points) {
        writer.Add(SlotOf(id), block.run->point(index));
      }
      sink(block.run->header().id(), block.number, writer.block());
    }
  }));
  RETURN_IF_ERROR(InsertSamples(transaction, project_id, blocks));
  return sets;
}

}  // namespace benchwatch::storage
