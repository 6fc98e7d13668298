// Makes work wait its turn, so that memory does not grow with the clients.
#ifndef STORAGE_MEMORY_BUDGET_H_
#define STORAGE_MEMORY_BUDGET_H_

#include <cstdint>

#include "absl/base/thread_annotations.h"
#include "absl/status/status.h"
#include "absl/synchronization/mutex.h"

namespace benchwatch::storage {

// All shares but one fit into the budget together. That one may be of any size,
// so large work is never refused, and shares that grow cannot deadlock.
// Thread-safe.
class MemoryBudget {
 public:
  class Share {
   public:
    explicit Share(MemoryBudget& budget) : budget_(budget) {}
    Share(const Share&) = delete;
    Share& operator=(const Share&) = delete;
    ~Share();

    int64_t bytes() const { return bytes_; }
    // Waits for room. Unavailable after five minutes, or at the thread's
    // deadline; the share then stays as it was.
    absl::Status Resize(int64_t bytes);

   private:
    MemoryBudget& budget_;
    int64_t bytes_ = 0;
    // What of it is taken from the budget: all, or nothing if it is oversize.
    int64_t taken_ = 0;
  };

  // The first one also tunes the allocator, so make it before threads start.
  explicit MemoryBudget(int64_t bytes);

 private:
  absl::Mutex mutex_;
  int64_t free_ ABSL_GUARDED_BY(mutex_);
  const Share* oversize_ ABSL_GUARDED_BY(mutex_) = nullptr;
};

}  // namespace benchwatch::storage

#endif  // STORAGE_MEMORY_BUDGET_H_
