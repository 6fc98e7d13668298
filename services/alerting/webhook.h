// Delivery by HTTP.
#ifndef SERVICES_ALERTING_WEBHOOK_H_
#define SERVICES_ALERTING_WEBHOOK_H_

#include "absl/status/status.h"
#include "benchwatch/v1/alerting.pb.h"
#include "services/runtime/destinations.h"

namespace benchwatch::alerting {

// Posts the notification as JSON, once. Any answer but 2xx is a failure, a
// redirect too. No error holds the URL, which can be a secret.
absl::Status SendToWebhook(const runtime::Destination& destination,
                           const v1::Notification& notification);

}  // namespace benchwatch::alerting

#endif  // SERVICES_ALERTING_WEBHOOK_H_
