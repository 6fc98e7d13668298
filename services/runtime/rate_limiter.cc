#include "services/runtime/rate_limiter.h"

#include <algorithm>

namespace benchwatch::runtime {

bool RateLimiter::Admit(const std::string& caller, absl::Time now) {
  constexpr absl::Duration kBurst = absl::Seconds(10);
  const absl::MutexLock lock(&mutex_);
  if (now >= next_sweep_) {
    absl::erase_if(paid_off_,
                   [now](const auto& entry) { return entry.second <= now; });
    next_sweep_ = now + kBurst;
  }
  absl::Time& paid_off = paid_off_[caller];
  const absl::Time later = std::max(paid_off, now) + interval_;
  if (later > now + kBurst) return false;
  paid_off = later;
  return true;
}

}  // namespace benchwatch::runtime
