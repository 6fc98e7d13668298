// Sends one delivery's requests to a destination. It adds the token, spaces the
// writes, and obeys rate limits.
#ifndef SERVICES_ALERTING_SENDER_H_
#define SERVICES_ALERTING_SENDER_H_

#include <optional>
#include <stop_token>
#include <string>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "absl/time/time.h"
#include "services/alerting/credential.h"
#include "services/outbound/http.h"
#include "services/runtime/destinations.h"

namespace benchwatch::alerting {

using ::benchwatch::outbound::HttpRequest;
using ::benchwatch::outbound::HttpResponse;

// An error that no retry cures. It parks the task.
absl::Status NeedsOperatorError(absl::string_view message);

// No error holds a secret. Not thread-safe.
class Sender {
 public:
  // `destination` and `credential` must outlive it.
  Sender(const runtime::Destination& destination, Credential& credential,
         std::stop_token stop);

  const runtime::Destination& destination() const { return destination_; }
  // Once this is set, nothing more is sent, and the queue must be paused.
  const std::optional<RateLimit>& limit() const { return limit_; }

  // Adds the token, and follows a forge's redirects within its host. A rate
  // limit is an error with the reason kQueuePaused; any other answer is
  // returned.
  absl::StatusOr<HttpResponse> Send(const HttpRequest& request);

  // OK for a 2xx answer. Otherwise the error says that `action`, such as "set
  // the status", failed. It is Unavailable if a retry may succeed, and else has
  // the reason kNeedsOperator, which parks the task. `detail` is the
  // destination's own explanation.
  absl::Status Check(const HttpResponse& response, absl::string_view action,
                     absl::string_view detail = "") const;

  // Waits until the next write may be sent. False if the server stops first.
  bool WaitUntilWritable() const;

 private:
  absl::StatusOr<HttpResponse> SendWithToken(HttpRequest request);
  absl::StatusOr<HttpResponse> SendOnce(const HttpRequest& request);

  const runtime::Destination& destination_;
  Credential& credential_;
  const std::stop_token stop_;
  // The last one sent, so that errors can mask it.
  std::string token_;
  absl::Time next_write_ = absl::InfinitePast();
  std::optional<RateLimit> limit_;
};

}  // namespace benchwatch::alerting

#endif  // SERVICES_ALERTING_SENDER_H_
