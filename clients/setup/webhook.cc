#include "clients/setup/webhook.h"

namespace benchwatch::setup {

void RenderWebhook(const v1::SetUpWebhookResponse& webhook, bool self_signed,
                   report::Page& page) {
  if (webhook.instructions().empty()) {
    page.AddParagraph(
        "The repository has the webhook by which a reply accepts a slowdown.");
  } else {
    page.AddParagraph(
        "A reply can accept a slowdown once the repository has a webhook. " +
        webhook.instructions());
    page.AddLine("URL:    " + webhook.url(), 2);
    page.AddLine("Secret: " + webhook.secret(), 2);
  }
  if (self_signed) {
    page.AddParagraph(
        "The forge does not trust the server's certificate by itself. On "
        "GitHub "
        "and GitLab, turn off that webhook's SSL verification; on Gitea's "
        "machine, add the certificate to the trusted ones.");
  }
}

}  // namespace benchwatch::setup
