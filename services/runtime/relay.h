// Works off the outbox: claims a task, hands it to its handler, and retries
// with backoff. A task is handled at least once, so handlers are idempotent.
#ifndef SERVICES_RUNTIME_RELAY_H_
#define SERVICES_RUNTIME_RELAY_H_

#include <condition_variable>
#include <cstdint>
#include <functional>
#include <mutex>
#include <optional>
#include <stop_token>
#include <string>
#include <thread>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/status/status.h"
#include "absl/time/time.h"
#include "services/runtime/metrics.h"
#include "storage/database/database.h"
#include "storage/queues/outbox.h"

namespace benchwatch::runtime {

// Reasons (core/model/reason.h) that a handler can give to its error.
// Trying again cannot help until someone acts, so the task is parked at once.
inline constexpr char kNeedsOperator[] = "NEEDS_OPERATOR";
// The handler has paused its serial queue, and the try does not count.
inline constexpr char kQueuePaused[] = "QUEUE_PAUSED";

struct RetryPolicy {
  absl::Duration first_delay = absl::Milliseconds(200);
  absl::Duration max_delay = absl::Seconds(10);
  // The task is parked when this many tries have failed.
  int max_attempts = 10;
  // An outage of our own services is no fault of a task, however long it lasts.
  bool outwait_unavailable = true;

  // How long to wait after a failure; nothing if the task is to be parked.
  std::optional<absl::Duration> DelayAfter(int attempts,
                                           const absl::Status& error) const;
};

class Relay {
 public:
  // The token is set when the server stops.
  using Handler =
      std::function<absl::Status(const storage::Claim&, std::stop_token)>;

  struct Route {
    storage::Queue queue;
    Handler handler;
    // How many tasks are handled at once, each on a thread of its own.
    int workers = 1;
    RetryPolicy retry;
    // One task at a time over all replicas, and none while the queue is paused.
    bool serial = false;
  };

  // `lease` is how long a killed process keeps a task from the others. It is
  // renewed for as long as the handler runs.
  Relay(storage::Database& database, Metrics& metrics,
        absl::Duration lease = absl::Seconds(10));
  ~Relay() { Stop(); }

  // Only before Start.
  void AddRoute(Route route);
  void Start();
  // Waits for running handlers. May be repeated.
  void Stop();

  // Call after committing a task, or it waits for the next poll. Thread-safe.
  void Wake(const std::string& topic);

 private:
  // Claims the route's tasks, and starts a thread for each.
  void Dispatch(const Route& route, const std::stop_token& stop);
  std::optional<storage::Claim> ClaimNext(const Route& route);
  absl::Status Handle(const Route& route, const storage::Claim& claim,
                      const std::stop_token& stop);
  void Record(const Route& route, const storage::Claim& claim,
              const absl::Status& outcome);

  storage::Database& database_;
  Metrics& metrics_;
  const absl::Duration lease_;
  std::vector<Route> routes_;
  std::mutex mutex_;
  std::condition_variable_any woken_;
  // By topic; guarded by mutex_.
  absl::flat_hash_map<std::string, int64_t> wake_counts_;
  std::vector<std::jthread> dispatchers_;
};

}  // namespace benchwatch::runtime

#endif  // SERVICES_RUNTIME_RELAY_H_
