#include "services/runtime/relay.h"

#include <algorithm>
#include <chrono>
#include <cmath>
#include <future>
#include <utility>

#include "core/model/reason.h"
#include "services/runtime/log.h"
#include "services/runtime/pause.h"
#include "services/runtime/peers.h"

namespace benchwatch::runtime {

std::optional<absl::Duration> RetryPolicy::DelayAfter(
    int attempts, const absl::Status& error) const {
  if (model::ReasonOf(error) == kNeedsOperator) return std::nullopt;
  const bool outage = absl::IsUnavailable(error) || absl::IsCancelled(error);
  if (attempts >= max_attempts && !(outage && outwait_unavailable)) {
    return std::nullopt;
  }
  return std::min(max_delay, first_delay * std::exp2(attempts - 1));
}

Relay::Relay(storage::Database& database, Metrics& metrics,
             absl::Duration lease)
    : database_(database), metrics_(metrics), lease_(lease) {}

void Relay::AddRoute(Route route) { routes_.push_back(std::move(route)); }

void Relay::Start() {
  for (const Route& route : routes_) {
    dispatchers_.emplace_back(
        [this, &route](const std::stop_token& stop) { Dispatch(route, stop); });
  }
}

void Relay::Stop() {
  for (std::jthread& dispatcher : dispatchers_) dispatcher.request_stop();
  dispatchers_.clear();
}

void Relay::Wake(const std::string& topic) {
  const std::lock_guard lock(mutex_);
  ++wake_counts_[topic];
  woken_.notify_all();
}

void Relay::Dispatch(const Route& route, const std::stop_token& stop) {
  // Finds retries, and what another replica left behind.
  constexpr std::chrono::milliseconds kPollInterval(500);
  int64_t started = 0;
  // Guarded by mutex_.
  int64_t finished = 0;
  bool service_is_down = false;
  const auto work = [&](const storage::Claim& claim) {
    const absl::Status outcome = Handle(route, claim, stop);
    Record(route, claim, outcome);
    const std::lock_guard lock(mutex_);
    ++finished;
    service_is_down = model::ReasonOf(outcome) == kServiceNotRunning;
    woken_.notify_all();
  };
  const auto events = [&] {
    return wake_counts_[route.queue.topic] + finished;
  };
  // Destroying one waits for its thread.
  std::vector<std::future<void>> workers;
  while (!stop.stop_requested()) {
    std::erase_if(workers, [](const std::future<void>& worker) {
      return worker.wait_for(std::chrono::seconds(0)) ==
             std::future_status::ready;
    });
    std::unique_lock lock(mutex_);
    // Otherwise each new task would fail at once, and be logged.
    if (std::exchange(service_is_down, false)) {
      woken_.wait_for(lock, stop, kPollInterval, [] { return false; });
      continue;
    }
    const int64_t seen = events();
    const bool has_room = started - finished < route.workers;
    lock.unlock();
    if (auto claim = has_room ? ClaimNext(route) : std::nullopt) {
      ++started;
      workers.push_back(
          std::async(std::launch::async, work, *std::move(claim)));
      continue;
    }
    lock.lock();
    woken_.wait_for(lock, stop, kPollInterval,
                    [&] { return events() != seen; });
  }
}

std::optional<storage::Claim> Relay::ClaimNext(const Route& route) {
  std::optional<storage::Claim> claim;
  const absl::Status claimed =
      database_.Write([&](storage::Transaction& transaction) -> absl::Status {
        // An earlier try of this transaction was rolled back.
        claim.reset();
        if (route.serial) {
          ASSIGN_OR_RETURN(const bool idle,
                           storage::ReserveIdleQueue(transaction, route.queue));
          if (!idle) return absl::OkStatus();
        }
        ASSIGN_OR_RETURN(claim,
                         storage::ClaimTask(transaction, route.queue, lease_));
        return absl::OkStatus();
      });
  // The server's heartbeat reports a database that fails.
  return claimed.ok() ? claim : std::nullopt;
}

absl::Status Relay::Handle(const Route& route, const storage::Claim& claim,
                           const std::stop_token& stop) {
  const std::jthread keeper([&](const std::stop_token& done) {
    while (Pause(lease_ / 4, done)) {
      // At worst the lease runs out, and the task is handled twice.
      database_
          .Write([&](storage::Transaction& transaction) {
            return storage::RenewLease(transaction, claim, lease_);
          })
          .IgnoreError();
    }
  });
  return route.handler(claim, stop);
}

void Relay::Record(const Route& route, const storage::Claim& claim,
                   const absl::Status& outcome) {
  const bool postponed = model::ReasonOf(outcome) == kQueuePaused;
  const std::optional<absl::Duration> delay =
      postponed ? absl::ZeroDuration()
                : route.retry.DelayAfter(claim.attempts, outcome);
  const absl::Status recorded =
      database_.Write([&](storage::Transaction& transaction) {
        if (postponed)
          return storage::PostponeTask(transaction, claim, outcome);
        return outcome.ok()
                   ? storage::CompleteTask(transaction, claim)
                   : storage::FailTask(transaction, claim, outcome, delay);
      });
  metrics_.CountTask(route.queue.topic, outcome.ok() ? "done"
                                        : delay      ? "retry"
                                                     : "parked");
  if (outcome.ok() && recorded.ok()) return;
  const bool parked = !outcome.ok() && !delay;
  Log(parked ? Severity::kError : Severity::kWarning,
      parked ? "task parked" : "task will be retried",
      {{"task", claim.id},
       {"topic", route.queue.topic},
       {"lane", route.queue.lane},
       {"subject", claim.subject},
       {"attempts", claim.attempts},
       {"error", (outcome.ok() ? recorded : outcome).message()}});
}

}  // namespace benchwatch::runtime
