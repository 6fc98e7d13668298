// Lets a transaction wait for memory or for a lock without a connection: it is
// rolled back, and starts again once it can have what it lacked.
#ifndef STORAGE_DATABASE_WAITS_H_
#define STORAGE_DATABASE_WAITS_H_

#include <cstdint>
#include <string>

#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "storage/database/memory_budget.h"

namespace benchwatch::storage {

class Database;
class Transaction;

// What one transaction holds and lacks, over all its attempts.
class Waits {
 public:
  explicit Waits(MemoryBudget& budget) : memory_(budget) {}

  // Calls `attempt`, which runs the transaction, again after each wait. Outside
  // of this, a transaction waits where it is, and keeps its connection.
  absl::Status Repeat(Database& database,
                      absl::FunctionRef<absl::Status()> attempt);

 private:
  friend class Transaction;

  MemoryBudget::Share memory_;
  bool can_repeat_ = false;
  // What ended the last attempt, if anything: bytes, or a lock's key in SQL.
  int64_t lacking_bytes_ = 0;
  std::string lacking_lock_;
};

}  // namespace benchwatch::storage

#endif  // STORAGE_DATABASE_WAITS_H_
