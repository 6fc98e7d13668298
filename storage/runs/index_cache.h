// The indexes of recently used projects, kept in the server's memory.
#ifndef STORAGE_RUNS_INDEX_CACHE_H_
#define STORAGE_RUNS_INDEX_CACHE_H_

#include <list>
#include <memory>

#include "absl/status/statusor.h"
#include "absl/synchronization/mutex.h"
#include "core/query/index.h"
#include "storage/runs/block_cache.h"

namespace benchwatch::storage {

class Transaction;
struct Project;

// Thread-safe. An index costs one read of all of a project's runs, and after
// that only of the runs that are new. Any change to a stored run raises the
// project's DataVersion, which starts it afresh.
class IndexCache {
 public:
  IndexCache();
  ~IndexCache();

  // The project as the transaction sees it, which must not have written to it.
  absl::StatusOr<std::shared_ptr<const query::Index>> Load(
      Transaction& transaction, const Project& project);

  BlockCache& blocks() { return blocks_; }

 private:
  class Mirror;

  std::shared_ptr<Mirror> MirrorOf(const Project& project, bool afresh);

  BlockCache blocks_;
  absl::Mutex mutex_;
  // The last used first.
  std::list<std::shared_ptr<Mirror>> mirrors_ ABSL_GUARDED_BY(mutex_);
};

}  // namespace benchwatch::storage

#endif  // STORAGE_RUNS_INDEX_CACHE_H_
