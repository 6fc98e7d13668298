// Blocks as rows of the table `measurements`.
#ifndef STORAGE_RUNS_BLOCK_ROWS_H_
#define STORAGE_RUNS_BLOCK_ROWS_H_

#include <cstdint>
#include <optional>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "absl/types/span.h"
#include "storage/database/database.h"
#include "storage/runs/block_cache.h"
#include "storage/runs/blocks.h"

namespace benchwatch::storage {

using BlockSink =
    absl::FunctionRef<void(int64_t run_id, int64_t number, const Block&)>;

// Stores the blocks that `produce` gives to its sink.
absl::Status InsertBlocks(Transaction& transaction, int64_t project_id,
                          absl::FunctionRef<void(BlockSink)> produce);

struct BlockFilter {
  absl::Span<const int64_t> run_ids;
  // Ascending. Empty stands for all. Their neighbours may come too.
  absl::Span<const int64_t> series_ids;
  // Whether to fetch the details and the samples.
  bool whole = false;
  // Leaves the samples out of that.
  bool without_samples = false;
};

struct StoredPoint {
  // A place in BlockFilter::run_ids.
  int run = 0;
  int64_t series_id = 0;
  const model::Observation& observation;
  // Null unless the filter says `whole`. It lacks its series' identity, and the
  // visitor may take it.
  v1::Measurement* measurement = nullptr;
};

absl::StatusOr<Rows> SelectBlocks(Transaction& transaction, int64_t project_id,
                                  const BlockFilter& filter);

// What SelectBlocks returned, by run id.
absl::flat_hash_map<int64_t, RunBlocks> BlocksByRun(const Rows& rows);

// Visits what SelectBlocks returned for `filter`. Each series' points come in
// the order of the filter's runs.
absl::Status ForEachPoint(const Rows& rows, const BlockFilter& filter,
                          absl::FunctionRef<void(const StoredPoint&)> visit);

}  // namespace benchwatch::storage

#endif  // STORAGE_RUNS_BLOCK_ROWS_H_
