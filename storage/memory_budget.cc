#include "storage/memory_budget.h"

#include "core/model/reason.h"
#include "storage/deadline.h"

namespace benchwatch::storage {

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
