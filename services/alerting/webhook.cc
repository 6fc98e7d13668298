#include "services/alerting/webhook.h"

#include <string>

#include "absl/strings/escaping.h"
#include "absl/strings/str_cat.h"
#include "absl/time/clock.h"
#include "core/model/json.h"
#include "core/model/status_macros.h"
#include "services/alerting/incident_message.h"
#include "services/runtime/secrets.h"

namespace benchwatch::alerting {

absl::Status SendToWebhook(Sender& sender,
                           const v1::Notification& notification) {
  const runtime::Destination& destination = sender.destination();
  const std::string& id = notification.delivery_id();
  const std::string now = absl::StrCat(absl::ToUnixSeconds(absl::Now()));
  HttpRequest request{
      .method = "POST",
      .url = destination.url,
      .headers = {"Benchwatch-Event: " + notification.event(),
                  "Webhook-Id: " + id, "Webhook-Timestamp: " + now},
      .body = model::ToJson(notification)};
  if (!destination.signing_key.empty()) {
    ASSIGN_OR_RETURN(
        const std::string signature,
        runtime::SignWithHmac(destination.signing_key,
                              absl::StrCat(id, ".", now, ".", request.body)));
    request.headers.push_back("Webhook-Signature: v1," +
                              absl::Base64Escape(signature));
  }
  ASSIGN_OR_RETURN(const HttpResponse response, sender.Send(request));
  return sender.Check(response, "call the webhook");
}

absl::Status SendToSlack(Sender& sender, const v1::Notification& notification,
                         const report::ForgeLinks& links) {
  ASSIGN_OR_RETURN(const HttpResponse response,
                   sender.Send({.method = "POST",
                                .url = sender.destination().url,
                                .body = SlackMessage(notification, links)}));
  // Slack answers with a word such as "no_service". A longer answer is not
  // shown, as it could quote the URL, which is a secret.
  const bool is_word = response.body.find_first_not_of(
                           "abcdefghijklmnopqrstuvwxyz_") == std::string::npos;
  return sender.Check(response, "post to Slack", is_word ? response.body : "");
}

}  // namespace benchwatch::alerting
