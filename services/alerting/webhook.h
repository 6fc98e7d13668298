// Delivery to webhooks, Slack's among them.
#ifndef SERVICES_ALERTING_WEBHOOK_H_
#define SERVICES_ALERTING_WEBHOOK_H_

#include "absl/status/status.h"
#include "benchwatch/v1/alerting.pb.h"
#include "core/report/forge_links.h"
#include "services/alerting/sender.h"

namespace benchwatch::alerting {

// Posts the notification as JSON, once, signed as Standard Webhooks lays down.
absl::Status SendToWebhook(Sender& sender,
                           const v1::Notification& notification);

absl::Status SendToSlack(Sender& sender, const v1::Notification& notification,
                         const report::ForgeLinks& links);

}  // namespace benchwatch::alerting

#endif  // SERVICES_ALERTING_WEBHOOK_H_
