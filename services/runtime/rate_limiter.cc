#include "services/runtime/rate_limiter.h"

#include <algorithm>

#include "absl/strings/ascii.h"

namespace benchwatch::runtime {

std::string OriginOfRequest(absl::string_view peer,
                            absl::string_view proxy_header) {
  const absl::string_view last = absl::StripAsciiWhitespace(
      proxy_header.substr(proxy_header.rfind(',') + 1));
  return std::string(last.empty() ? peer : last);
}

bool RateLimiter::Admit(const std::string& caller, absl::Time now,
                        int requests) {
  constexpr absl::Duration kBurst = absl::Seconds(10);
  const absl::MutexLock lock(&mutex_);
  if (now >= next_sweep_) {
    absl::erase_if(paid_off_,
                   [now](const auto& entry) { return entry.second <= now; });
    next_sweep_ = now + kBurst;
  }
  absl::Time& paid_off = paid_off_[caller];
  const absl::Time later = std::max(paid_off, now) + requests * interval_;
  if (later > now + kBurst) return false;
  paid_off = later;
  return true;
}

}  // namespace benchwatch::runtime
