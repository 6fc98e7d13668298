#include "storage/memory_budget.h"

#include <malloc.h>

#include <mutex>

#include "core/model/reason.h"
#include "storage/deadline.h"

namespace benchwatch::storage {
namespace {

// By default glibc keeps what a thread has freed for that thread's arena, of
// which there are eight for each core, and each would grow to a whole budget.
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

MemoryBudget::MemoryBudget(int64_t bytes) : free_(bytes) {
  static std::once_flag once;
  std::call_once(once, LetThreadsReuseMemory);
}

MemoryBudget::Share::~Share() {
  const absl::MutexLock lock(&budget_.mutex_);
  budget_.free_ += taken_;
  if (budget_.oversize_ == this) budget_.oversize_ = nullptr;
}

absl::Status MemoryBudget::Share::Resize(int64_t bytes) {
  const absl::MutexLock lock(&budget_.mutex_);
  if (budget_.oversize_ == this) budget_.oversize_ = nullptr;
  const auto fits = [&] { return bytes <= budget_.free_ + taken_; };
  const auto has_room = [&] { return fits() || budget_.oversize_ == nullptr; };
  if (!budget_.mutex_.AwaitWithTimeout(absl::Condition(&has_room),
                                       TimeLeft(absl::Minutes(5)))) {
    return model::WithReason(
        absl::UnavailableError("other large calls take up the server's memory"),
        "SERVER_BUSY");
  }
  const int64_t taken = fits() ? bytes : 0;
  if (taken != bytes) budget_.oversize_ = this;
  budget_.free_ += taken_ - taken;
  taken_ = taken;
  bytes_ = bytes;
  return absl::OkStatus();
}

}  // namespace benchwatch::storage
