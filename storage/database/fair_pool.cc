#include "storage/database/fair_pool.h"

#include <algorithm>
#include <utility>

#include "absl/strings/str_cat.h"
#include "absl/time/clock.h"
#include "core/model/reason.h"
#include "storage/database/deadline.h"

namespace benchwatch::storage {

absl::Status ServerBusy(absl::string_view message) {
  return model::WithReason(
      absl::UnavailableError(absl::StrCat(message, "; try again later")),
      "SERVER_BUSY");
}

FairPool::Share::Share(FairPool& pool, std::string project)
    : pool_(pool), project_(std::move(project)) {
  const absl::MutexLock lock(&pool_.mutex_);
  account_ = &pool_.accounts_[project_];
  ++account_->shares;
}

FairPool::Share::~Share() {
  Release();
  const absl::MutexLock lock(&pool_.mutex_);
  if (--account_->shares == 0) pool_.accounts_.erase(project_);
}

absl::Status FairPool::Share::Resize(int64_t size) {
  return ResizeWithin(size, TimeLeft(pool_.options_.longest_wait));
}

absl::Status FairPool::Share::TryResize(int64_t size) {
  return ResizeWithin(size, absl::ZeroDuration());
}

// There is always room for less.
void FairPool::Share::Release() { TryResize(0).IgnoreError(); }

absl::Status FairPool::Share::ResizeWithin(int64_t size,
                                           absl::Duration patience) {
  // gRPC tells a synchronous handler of a cancellation only when asked.
  constexpr absl::Duration kCheckInterval = absl::Milliseconds(250);
  if (size == size_) return absl::OkStatus();
  const absl::Time give_up = absl::Now() + patience;
  const absl::MutexLock lock(&pool_.mutex_);
  wanted_ = size;
  pool_.waiting_.push_back(this);
  pool_.ServeWaiting();
  const auto granted = [this] { return size_ == wanted_; };
  while (!granted()) {
    const absl::Duration left = give_up - absl::Now();
    if (left <= absl::ZeroDuration() || CurrentCall().is_cancelled()) {
      std::erase(pool_.waiting_, this);
      return ServerBusy(pool_.options_.busy_message);
    }
    pool_.mutex_.AwaitWithTimeout(absl::Condition(&granted),
                                  std::min(left, kCheckInterval));
  }
  return absl::OkStatus();
}

int FairPool::waiting_count() const {
  const absl::MutexLock lock(&mutex_);
  return static_cast<int>(waiting_.size());
}

int64_t FairPool::Taken(const Share& share) const {
  return oversize_ == &share ? 0 : share.size_;
}

bool FairPool::Fits(const Share& share) const {
  const int64_t growth = share.wanted_ - Taken(share);
  if (growth <= 0) return true;
  const int64_t capacity = options_.capacity;
  const int64_t held = share.account_->held + growth;
  if (held > std::max<int64_t>(1, capacity / 2)) return false;
  int64_t kept_free = share.project_.empty() ? 0 : options_.reserved;
  if (held > std::max<int64_t>(1, capacity / 8)) kept_free += capacity / 4;
  return free_ - growth >= kept_free;
}

bool FairPool::HasRoom(const Share& share) const {
  return Fits(share) || (options_.allows_oversize &&
                         (oversize_ == nullptr || oversize_ == &share));
}

void FairPool::Grant(Share& share) {
  const bool fits = Fits(share);
  const int64_t growth = (fits ? share.wanted_ : 0) - Taken(share);
  if (!fits) {
    oversize_ = &share;
  } else if (oversize_ == &share) {
    oversize_ = nullptr;
  }
  free_ -= growth;
  share.account_->held += growth;
  if (share.wanted_ > share.size_) share.account_->last_turn = ++turns_;
  share.size_ = share.wanted_;
}

void FairPool::ServeWaiting() {
  const auto rank = [](const Share* share) {
    return std::pair(share->account_->held, share->account_->last_turn);
  };
  while (true) {
    Share* next = nullptr;
    for (Share* share : waiting_) {
      if (HasRoom(*share) && (next == nullptr || rank(share) < rank(next))) {
        next = share;
      }
    }
    if (next == nullptr) return;
    std::erase(waiting_, next);
    Grant(*next);
  }
}

}  // namespace benchwatch::storage
