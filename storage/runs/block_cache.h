// The values of recently read runs, kept in the server's memory.
#ifndef STORAGE_RUNS_BLOCK_CACHE_H_
#define STORAGE_RUNS_BLOCK_CACHE_H_

#include <cstdint>
#include <list>
#include <memory>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/synchronization/mutex.h"
#include "storage/runs/blocks.h"

namespace benchwatch::storage {

// A run's blocks without their details, each with its number.
using RunBlocks = std::vector<std::pair<int64_t, Block>>;

// Runs that a reader will need again, by id. They stay in memory even if other
// readers push them out of the cache.
using HeldRuns = absl::flat_hash_map<int64_t, std::shared_ptr<const RunBlocks>>;

// Thread-safe. Every pull request of a branch is judged against nearly the same
// runs, and every analysis of its tip examines nearly the same window. Reading
// those runs is a quarter of a verdict's time.
class BlockCache {
 public:
  // A run's id, and its project's DataVersion.
  using Key = std::pair<int64_t, int64_t>;

  explicit BlockCache(size_t most_bytes = 32 << 20) : most_bytes_(most_bytes) {}

  // Whether that many runs like `typical` would fit together.
  bool HasRoomFor(double runs, const RunBlocks& typical) const;
  // Null if they are not there.
  std::shared_ptr<const RunBlocks> Find(const Key& key);
  // Drops those that were used longest ago, to make room.
  void Add(const Key& key, std::shared_ptr<const RunBlocks> blocks);

 private:
  using Entries = std::list<std::pair<Key, std::shared_ptr<const RunBlocks>>>;

  const size_t most_bytes_;
  absl::Mutex mutex_;
  size_t bytes_ ABSL_GUARDED_BY(mutex_) = 0;
  // The last used first.
  Entries entries_ ABSL_GUARDED_BY(mutex_);
  absl::flat_hash_map<Key, Entries::iterator> by_key_ ABSL_GUARDED_BY(mutex_);
};

}  // namespace benchwatch::storage

#endif  // STORAGE_RUNS_BLOCK_CACHE_H_
