#include "storage/database/waits.h"

#include <algorithm>
#include <utility>

#include "absl/strings/str_cat.h"
#include "absl/time/clock.h"
#include "storage/database/current_call.h"
#include "storage/database/database.h"
#include "storage/database/deadline.h"

namespace benchwatch::storage {
namespace {

// Returns once the lock is free, or after a few seconds: a lock that passes
// from one holder straight to the next can only be had by queueing for it.
absl::Status PollLock(Database& database, const std::string& key) {
  constexpr int kPolls = 50;
  bool is_free = false;
  const auto check = [&](Transaction& transaction) -> absl::Status {
    ASSIGN_OR_RETURN(const Rows rows,
                     transaction.Query(absl::StrCat(
                         "SELECT pg_try_advisory_xact_lock(", key, ")")));
    is_free = rows.at(0, 0).Boolean();
    return absl::OkStatus();
  };
  for (int i = 0; i < kPolls && !is_free && !CurrentCall().is_cancelled();
       ++i) {
    absl::SleepFor(absl::Milliseconds(100));
    RETURN_IF_ERROR(database.Read(check));
  }
  return absl::OkStatus();
}

}  // namespace

absl::Status Waits::Repeat(Database& database,
                           absl::FunctionRef<absl::Status()> attempt) {
  can_repeat_ = true;
  const absl::Time give_up = absl::Now() + TimeLeft(absl::Minutes(5));
  while (true) {
    absl::Status status = attempt();
    const int64_t bytes = std::exchange(lacking_bytes_, 0);
    const std::string lock = std::exchange(lacking_lock_, "");
    if (status.ok() || (bytes == 0 && lock.empty())) return status;
    memory_.Release();
    RETURN_IF_ERROR(memory_.Resize(bytes));
    if (lock.empty()) continue;
    RETURN_IF_ERROR(PollLock(database, lock));
    if (absl::Now() >= give_up || CurrentCall().is_cancelled()) {
      return ServerBusy("another call is changing the project");
    }
  }
}

absl::Status Transaction::ExpectMemory(int64_t bytes) {
  bytes = std::max(bytes, waits_.memory_.size());
  if (!waits_.can_repeat_) return waits_.memory_.Resize(bytes);
  absl::Status status = waits_.memory_.TryResize(bytes);
  if (!status.ok()) waits_.lacking_bytes_ = bytes;
  return status;
}

absl::Status Transaction::Hold(Lock lock, int64_t project_id) {
  constexpr int kLockSpace = 0x62770000;  // "bw"
  const std::string key = absl::StrCat(kLockSpace + static_cast<int>(lock),
                                       ", ", project_id % INT32_MAX);
  const std::string sql =
      absl::StrCat("SELECT pg_advisory_xact_lock(", key, ")");
  // Until the schema is ready, nothing else needs a connection.
  if (!waits_.can_repeat_ || lock == Lock::kMigration) return Execute(sql);
  // Most locks are held for less time than starting again would take.
  absl::Status status = Execute(absl::StrCat(
      "SET LOCAL lock_timeout = '1s'; ", sql, "; SET LOCAL lock_timeout = 0"));
  if (absl::IsAborted(status)) waits_.lacking_lock_ = key;
  return status;
}

}  // namespace benchwatch::storage
