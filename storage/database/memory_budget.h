// Makes work wait its turn, so that memory does not grow with the clients.
#ifndef STORAGE_DATABASE_MEMORY_BUDGET_H_
#define STORAGE_DATABASE_MEMORY_BUDGET_H_

#include <cstdint>

#include "storage/database/fair_pool.h"

namespace benchwatch::storage {

// A pool of bytes. All shares but one fit into it together.
class MemoryBudget : public FairPool {
 public:
  explicit MemoryBudget(int64_t bytes)
      : FairPool(
            {.capacity = bytes,
             .busy_message = "other large calls take up the server's memory",
             .allows_oversize = true}) {}
};

}  // namespace benchwatch::storage

#endif  // STORAGE_DATABASE_MEMORY_BUDGET_H_
