#include "services/alerting/replies/webhook_setup.h"

#include <optional>

#include "absl/strings/escaping.h"
#include "absl/strings/str_cat.h"
#include "core/model/reason.h"
#include "core/model/status_macros.h"
#include "core/report/links.h"
#include "services/alerting/bound_destination.h"
#include "services/runtime/secrets.h"

namespace benchwatch::alerting {
namespace {

// Empty if it can.
std::string WhyServerTakesNoEvents(const runtime::Config& config) {
  if (!config.public_url.empty() && !config.webhook_secret.empty()) return "";
  return absl::StrCat(
      "the server has no ",
      config.public_url.empty() ? "public_url" : "webhook_secret_file",
      "; its operator can set one, or repeat `benchwatchd init`");
}

std::string WebhookUrlOf(const runtime::Config& config,
                         const runtime::Destination& destination) {
  return absl::StrCat(config.public_url, kWebhookPath, "?", kWebhookParameter,
                      "=", report::EscapeUrlPart(destination.name));
}

// What people must do on one kind of forge.
struct WebhookAdvice {
  const char* to_add = "";
  const char* if_silent = "";
};

WebhookAdvice AdviseOnWebhook(runtime::Destination::Kind forge) {
  static constexpr char kCertificate[] =
      "The forge must reach the server and trust its certificate; for a "
      "self-signed one, turn off the webhook's SSL verification";
  switch (forge) {
    case runtime::Destination::kGitHub:
      return {
          "with the content type application/json, and only the event "
          "\"Issue comments\"",
          kCertificate};
    case runtime::Destination::kGitLab:
      return {"with only the trigger \"Comments\"", kCertificate};
    case runtime::Destination::kGitea:
      return {
          "of the type Gitea, with only the custom event \"Pull Request "
          "Comment\"",
          "Gitea's machine must trust the server's certificate, and a "
          "private address must be in its webhook.ALLOWED_HOST_LIST"};
    case runtime::Destination::kWebhook:
    case runtime::Destination::kSlack:
      break;
  }
  return {};
}

}  // namespace

absl::StatusOr<std::string> WebhookSecretOf(const runtime::Config& config,
                                            const std::string& destination) {
  if (config.webhook_secret.empty() || destination.empty())
    return config.webhook_secret;
  ASSIGN_OR_RETURN(const std::string secret,
                   runtime::SignWithHmac(config.webhook_secret,
                                         "webhook of " + destination));
  return absl::BytesToHexString(secret);
}

bool IsWorking(const storage::WebhookState& webhook) {
  constexpr absl::Duration kLongestDelay = absl::Minutes(10);
  return webhook.heard &&
         webhook.silence.value_or(absl::ZeroDuration()) < kLongestDelay;
}

absl::StatusOr<std::string> FindReplyProblem(runtime::Runtime& runtime,
                                             const std::string& project,
                                             Link& link) {
  const runtime::Destination& destination = link.destination;
  if (std::string why = WhyServerTakesNoEvents(runtime.config); !why.empty())
    return why;
  storage::WebhookState webhook;
  const auto read = [&](storage::Transaction& transaction,
                        const storage::Project& found) -> absl::Status {
    ASSIGN_OR_RETURN(webhook, storage::LoadWebhookState(
                                  transaction, {found.id, destination.name}));
    return absl::OkStatus();
  };
  RETURN_IF_ERROR(runtime::ReadProject(runtime.database, project, read));
  if (IsWorking(webhook)) return link.forge->WhyRightsAreHidden();
  const absl::StatusOr<bool> exists =
      link.forge->HasWebhook(WebhookUrlOf(runtime.config, destination));
  if (exists.value_or(false) && !webhook.silence)
    return link.forge->WhyRightsAreHidden();
  return absl::StrCat(
      "no webhook has reported ",
      webhook.silence ? "the server's last comment" : "a comment yet",
      "; any comment on a pull request tests it. ",
      exists.value_or(false)
          ? ""
          : "An admin can add one with `benchwatch bind --webhook`. ",
      AdviseOnWebhook(destination.kind).if_silent);
}

absl::Status SetUpWebhook(runtime::Runtime& runtime, InstallationTokens& tokens,
                          const v1::SetUpWebhookRequest& request,
                          v1::SetUpWebhookResponse* response) {
  const runtime::Config& config = runtime.config;
  if (const std::string why = WhyServerTakesNoEvents(config); !why.empty()) {
    return model::WithReason(absl::FailedPreconditionError(why),
                             "NO_WEBHOOK_SECRET");
  }
  std::optional<Link> link;
  RETURN_IF_ERROR(LinkToRepository(runtime, request.project(), tokens, link));
  response->set_url(WebhookUrlOf(config, link->destination));
  ASSIGN_OR_RETURN(*response->mutable_secret(),
                   WebhookSecretOf(config, link->destination.name));
  // One that exists is left as it is, as someone may have adjusted it.
  const absl::StatusOr<bool> exists = link->forge->HasWebhook(response->url());
  absl::Status added =
      exists.value_or(true)
          ? exists.status()
          : link->forge->AddWebhook(response->url(), response->secret());
  if (added.ok()) return added;
  response->set_instructions(
      absl::StrCat(absl::IsFailedPrecondition(added)
                       ? "The server's account may not add a webhook"
                       : absl::StrCat("The server ", added.message()),
                   ". Add one in the repository's Settings > Webhooks, ",
                   AdviseOnWebhook(link->destination.kind).to_add, "."));
  return absl::OkStatus();
}

}  // namespace benchwatch::alerting
