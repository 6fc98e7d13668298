// Shares something scarce between projects: connections, memory, workers.
#ifndef STORAGE_DATABASE_FAIR_POOL_H_
#define STORAGE_DATABASE_FAIR_POOL_H_

#include <cstdint>
#include <string>
#include <vector>

#include "absl/base/thread_annotations.h"
#include "absl/container/node_hash_map.h"
#include "absl/status/status.h"
#include "absl/strings/string_view.h"
#include "absl/synchronization/mutex.h"
#include "absl/time/time.h"
#include "storage/database/current_call.h"

namespace benchwatch::storage {

// Unavailable with the reason SERVER_BUSY, after which clients try again.
absl::Status ServerBusy(absl::string_view message);

// A counting semaphore with three rules:
//  - A project holds at most half of the capacity.
//  - The last quarter is kept for projects that hold at most an eighth.
//  - Of those that wait, the project that holds least goes next. Projects that
//    hold the same take turns.
// Thread-safe.
class FairPool {
 private:
  struct Account;

 public:
  struct Options {
    int64_t capacity = 0;
    // The error for a share that cannot be had.
    const char* busy_message = "";
    absl::Duration longest_wait = absl::Minutes(5);
    // That much of the capacity is for the server's own work alone.
    int64_t reserved = 0;
    // Lets one share at a time be of any size, outside the capacity. Large work
    // is then never refused, and shares that grow cannot deadlock.
    bool allows_oversize = false;
  };

  // What one piece of work holds; at first nothing. For one thread at a time.
  class Share {
   public:
    explicit Share(FairPool& pool, std::string project = CurrentCall().project);
    Share(const Share&) = delete;
    Share& operator=(const Share&) = delete;
    ~Share();

    int64_t size() const { return size_; }
    // Waits for room. It gives up with ServerBusy after the longest wait, or
    // when the thread's call ends; the share then stays as it was.
    absl::Status Resize(int64_t size);
    // The same without waiting.
    absl::Status TryResize(int64_t size);
    void Release();

   private:
    friend class FairPool;

    absl::Status ResizeWithin(int64_t size, absl::Duration patience);

    FairPool& pool_;
    const std::string project_;
    // The pool's mutex guards these.
    Account* account_ = nullptr;
    int64_t size_ = 0;
    int64_t wanted_ = 0;
  };

  explicit FairPool(const Options& options)
      : options_(options), free_(options.capacity) {}

  // How many shares are waiting for room.
  int waiting_count() const;

 private:
  // A project's, for as long as it has shares.
  struct Account {
    int shares = 0;
    // Without an oversize share.
    int64_t held = 0;
    int64_t last_turn = 0;
  };

  // What of a share is taken from the capacity.
  int64_t Taken(const Share& share) const ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);
  bool Fits(const Share& share) const ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);
  bool HasRoom(const Share& share) const ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);
  void Grant(Share& share) ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);
  void ServeWaiting() ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);

  const Options options_;
  mutable absl::Mutex mutex_;
  int64_t free_ ABSL_GUARDED_BY(mutex_);
  int64_t turns_ ABSL_GUARDED_BY(mutex_) = 0;
  const Share* oversize_ ABSL_GUARDED_BY(mutex_) = nullptr;
  absl::node_hash_map<std::string, Account> accounts_ ABSL_GUARDED_BY(mutex_);
  // In order of arrival. There is no room for any of them.
  std::vector<Share*> waiting_ ABSL_GUARDED_BY(mutex_);
};

}  // namespace benchwatch::storage

#endif  // STORAGE_DATABASE_FAIR_POOL_H_
