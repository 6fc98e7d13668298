// Keeps one busy caller from crowding out the others.
#ifndef SERVICES_RUNTIME_RATE_LIMITER_H_
#define SERVICES_RUNTIME_RATE_LIMITER_H_

#include <string>

#include "absl/base/thread_annotations.h"
#include "absl/container/flat_hash_map.h"
#include "absl/strings/string_view.h"
#include "absl/synchronization/mutex.h"
#include "absl/time/time.h"

namespace benchwatch::runtime {

// The host that a request is counted against: the last in `proxy_header`, which
// is the one that the nearest proxy saw, or if that is empty the `peer`.
std::string OriginOfRequest(absl::string_view peer,
                            absl::string_view proxy_header);

// Lets each caller make ten seconds' worth of requests at once. Thread-safe.
class RateLimiter {
 public:
  explicit RateLimiter(double requests_per_second)
      : interval_(absl::Seconds(1) / requests_per_second) {}

  // Counts the requests, if they are admitted: all or none.
  bool Admit(const std::string& caller, absl::Time now, int requests = 1);

 private:
  const absl::Duration interval_;
  absl::Mutex mutex_;
  // When each caller's requests so far will have been paid off.
  absl::flat_hash_map<std::string, absl::Time> paid_off_
      ABSL_GUARDED_BY(mutex_);
  absl::Time next_sweep_ ABSL_GUARDED_BY(mutex_);
};

}  // namespace benchwatch::runtime

#endif  // SERVICES_RUNTIME_RATE_LIMITER_H_
