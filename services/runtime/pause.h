// A sleep that a stop request ends.
#ifndef SERVICES_RUNTIME_PAUSE_H_
#define SERVICES_RUNTIME_PAUSE_H_

#include <condition_variable>
#include <mutex>
#include <stop_token>

#include "absl/time/time.h"

namespace benchwatch::runtime {

// False if a stop was requested.
inline bool Pause(absl::Duration duration, const std::stop_token& stop) {
  std::mutex mutex;
  std::unique_lock lock(mutex);
  std::condition_variable_any().wait_for(
      lock, stop, absl::ToChronoMilliseconds(duration), [] { return false; });
  return !stop.stop_requested();
}

}  // namespace benchwatch::runtime

#endif  // SERVICES_RUNTIME_PAUSE_H_
