#include "services/alerting/replies/event.h"

#include <limits>

#include "absl/strings/escaping.h"
#include "nlohmann/json.hpp"
#include "services/alerting/forges/rest_api.h"
#include "services/runtime/secrets.h"

namespace benchwatch::alerting {
namespace {

// 0 if it is out of range.
int NumberAt(const nlohmann::json& json, const char* pointer) {
  const int64_t number = IntegerAt(json, pointer);
  return number > 0 && number <= std::numeric_limits<int>::max()
             ? static_cast<int>(number)
             : 0;
}

// Pull requests are issues that have the member `pull_request`.
CommentEvent ParseIssueCommentEvent(const nlohmann::json& json) {
  const bool on_pull_request =
      !TextAt(json, "/issue/pull_request/html_url").empty();
  return {.repository_id = IntegerAt(json, "/repository/id"),
          .repository = TextAt(json, "/repository/full_name"),
          .pull_request = on_pull_request ? NumberAt(json, "/issue/number") : 0,
          .comment_id = IntegerAt(json, "/comment/id"),
          .is_new = TextAt(json, "/action") == "created",
          .body = TextAt(json, "/comment/body")};
}

CommentEvent ParseNoteEvent(const nlohmann::json& json) {
  if (TextAt(json, "/object_kind") != "note") return {};
  // Old versions name no action, and report only new notes.
  const std::string action = TextAt(json, "/object_attributes/action");
  return {.repository_id = IntegerAt(json, "/project/id"),
          .repository = TextAt(json, "/project/path_with_namespace"),
          .pull_request = NumberAt(json, "/merge_request/iid"),
          .comment_id = IntegerAt(json, "/object_attributes/id"),
          .is_new = action.empty() || action == "create",
          .body = TextAt(json, "/object_attributes/note")};
}

}  // namespace

std::optional<runtime::Destination::Kind> SenderOfEvent(
    const runtime::HttpRequest& request) {
  // Gitea also sends GitHub's headers.
  if (!request.Header("X-Gitea-Event").empty())
    return runtime::Destination::kGitea;
  if (!request.Header("X-GitHub-Event").empty())
    return runtime::Destination::kGitHub;
  if (!request.Header("X-Gitlab-Event").empty())
    return runtime::Destination::kGitLab;
  return std::nullopt;
}

bool IsEventSigned(runtime::Destination::Kind forge,
                   const runtime::HttpRequest& request, const std::string& body,
                   const std::string& secret) {
  switch (forge) {
    case runtime::Destination::kGitHub:
    case runtime::Destination::kGitea: {
      const auto signature = runtime::SignWithHmac(secret, body);
      return !secret.empty() && signature.ok() &&
             runtime::IsSecret(request.Header("X-Hub-Signature-256"),
                               "sha256=" + absl::BytesToHexString(*signature));
    }
    // GitLab sends the secret itself.
    case runtime::Destination::kGitLab:
      return runtime::IsSecret(request.Header("X-Gitlab-Token"), secret);
    case runtime::Destination::kWebhook:
    case runtime::Destination::kSlack:
      break;
  }
  return false;
}

absl::StatusOr<std::optional<CommentEvent>> ParseCommentEvent(
    runtime::Destination::Kind forge, const std::string& body) {
  const nlohmann::json json =
      nlohmann::json::parse(body, nullptr, /*allow_exceptions=*/false);
  if (!json.is_object()) {
    return absl::InvalidArgumentError(
        "the event is not JSON; set the webhook's content type to "
        "application/json");
  }
  CommentEvent event;
  switch (forge) {
    case runtime::Destination::kGitHub:
    case runtime::Destination::kGitea:
      event = ParseIssueCommentEvent(json);
      break;
    case runtime::Destination::kGitLab:
      event = ParseNoteEvent(json);
      break;
    case runtime::Destination::kWebhook:
    case runtime::Destination::kSlack:
      break;
  }
  if (event.pull_request == 0 || event.comment_id <= 0) return std::nullopt;
  return event;
}

}  // namespace benchwatch::alerting
