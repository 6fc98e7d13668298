#include "storage/database/memory_budget.h"

#include <malloc.h>

#include <mutex>

namespace benchwatch::storage {
namespace {

// By default glibc keeps what a thread has freed for that thread's arena, of
// which there are eight for each core, and each would grow to a whole budget.
// docs/performance.md has what this saves.
void LetThreadsReuseMemory() {
#ifdef __GLIBC__
  mallopt(M_ARENA_MAX, 2);
  // Keeps what the next call will need, and gives large buffers back at once.
  mallopt(M_TRIM_THRESHOLD, 64 << 20);
  mallopt(M_TOP_PAD, 16 << 20);
  mallopt(M_MMAP_THRESHOLD, 4 << 20);
#endif
}

}  // namespace

MemoryBudget::MemoryBudget(int64_t bytes)
    : FairPool({.capacity = bytes,
                .busy_message = "other large calls take up the server's memory",
                .allows_oversize = true}) {
  static std::once_flag once;
  std::call_once(once, LetThreadsReuseMemory);
}

void ReturnFreedMemory() {
#ifdef __GLIBC__
  malloc_trim(0);
#endif
}

}  // namespace benchwatch::storage
