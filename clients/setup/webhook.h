// Setting up the webhook for replies, for `init` and `bind --webhook`.
#ifndef CLIENTS_SETUP_WEBHOOK_H_
#define CLIENTS_SETUP_WEBHOOK_H_

#include "benchwatch/v1/alerting.pb.h"
#include "core/report/page.h"

namespace benchwatch::setup {

// Says that the repository has the webhook, or how to add it. With
// `self_signed`, also that the forge must be told to trust the server.
void RenderWebhook(const v1::SetUpWebhookResponse& webhook, bool self_signed,
                   report::Page& page);

}  // namespace benchwatch::setup

#endif  // CLIENTS_SETUP_WEBHOOK_H_
