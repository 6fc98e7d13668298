// Keeps one busy caller from crowding out the others.
#ifndef SERVICES_RUNTIME_RATE_LIMITER_H_
#define SERVICES_RUNTIME_RATE_LIMITER_H_

#include <string>

#include "absl/base/thread_annotations.h"
#include "absl/container/flat_hash_map.h"
#include "absl/synchronization/mutex.h"
#include "absl/time/time.h"

namespace benchwatch::runtime {

// Lets each caller make ten seconds' worth of requests at once. Thread-safe.
class RateLimiter {
 public:
  explicit RateLimiter(double requests_per_second)
      : interval_(absl::Seconds(1) / requests_per_second) {}

  // Counts the request, if it is admitted.
  bool Admit(const std::string& caller, absl::Time now);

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
