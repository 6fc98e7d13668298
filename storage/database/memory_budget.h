// Makes work wait its turn, so that memory does not grow with the clients.
#ifndef STORAGE_DATABASE_MEMORY_BUDGET_H_
#define STORAGE_DATABASE_MEMORY_BUDGET_H_

#include <cstdint>

#include "storage/database/fair_pool.h"

namespace benchwatch::storage {

// A pool of bytes. All shares but one fit into it together.
class MemoryBudget : public FairPool {
 public:
  // The first one also tunes the allocator, so make it before threads start.
  explicit MemoryBudget(int64_t bytes);
};

// Gives the system back what earlier work has freed. The allocator would keep
// it for the threads that freed it, and other threads' work would come on top.
void ReturnFreedMemory();

}  // namespace benchwatch::storage

#endif  // STORAGE_DATABASE_MEMORY_BUDGET_H_
