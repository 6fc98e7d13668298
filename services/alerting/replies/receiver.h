// Receives the events of forges' webhooks, in any process.
//
// An event only queues a task. Alerting then reads the reply and its author
// from the forge, so even a signed event can put no words into anyone's mouth.
#ifndef SERVICES_ALERTING_REPLIES_RECEIVER_H_
#define SERVICES_ALERTING_REPLIES_RECEIVER_H_

#include <atomic>

#include "absl/status/status.h"
#include "services/runtime/http.h"
#include "services/runtime/runtime.h"

namespace benchwatch::alerting {

// Thread-safe.
class WebhookReceiver {
 public:
  explicit WebhookReceiver(runtime::Runtime& runtime) : runtime_(runtime) {}

  // It is valid for as long as this is.
  runtime::HttpRoute MakeRoute();

  // Call regularly. Forges do not repeat an event that could not be received.
  // So after a start, or after an event could not be stored, this has the pull
  // requests that are red searched for replies.
  void CatchUp();

 private:
  absl::Status Receive(const runtime::HttpRequest& request,
                       web::Stream& stream);

  runtime::Runtime& runtime_;
  std::atomic<bool> may_have_missed_ = true;
};

}  // namespace benchwatch::alerting

#endif  // SERVICES_ALERTING_REPLIES_RECEIVER_H_
