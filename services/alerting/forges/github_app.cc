#include "services/alerting/forges/github_app.h"

#include <utility>

#include "absl/strings/str_cat.h"
#include "absl/time/clock.h"
#include "core/model/status_macros.h"
#include "nlohmann/json.hpp"
#include "services/alerting/forges/github.h"
#include "services/alerting/forges/rest_api.h"
#include "services/alerting/sender.h"
#include "services/runtime/jwt.h"

namespace benchwatch::alerting {
namespace {

// The App's own identity. The key is read each time, so that replacing it needs
// no restart.
class AppJwt final : public Credential {
 public:
  explicit AppJwt(const runtime::Destination& destination)
      : destination_(destination) {}

  absl::StatusOr<std::string> GetToken() override {
    // GitHub allows ten minutes. The margins are for clocks that differ.
    const absl::Time now = absl::Now();
    const nlohmann::json claims = {
        {"iss", destination_.app_id},
        {"iat", absl::ToUnixSeconds(now - absl::Minutes(1))},
        {"exp", absl::ToUnixSeconds(now + absl::Minutes(8))}};
    return runtime::SignJwt(claims.dump(), destination_.app_key_file);
  }

 private:
  const runtime::Destination& destination_;
};

// `json` describes an App or an installation.
absl::Status RequireAppPermissions(const nlohmann::json& json) {
  if (TextAt(json, "/permissions/pull_requests") == "write" &&
      TextAt(json, "/permissions/statuses") == "write") {
    return absl::OkStatus();
  }
  return NeedsOperatorError(
      "the GitHub App lacks a permission; give it write access to Pull "
      "requests and Commit statuses, "
      "and accept the change where it is installed");
}

absl::StatusOr<InstallationTokens::Token> RequestInstallationToken(
    Sender& sender) {
  RestApi api(sender, kGitHubMediaType);
  const std::string& repository = sender.destination().repository;
  ASSIGN_OR_RETURN(
      const HttpResponse found,
      api.Send("GET", absl::StrCat("/repos/", repository, "/installation")));
  if (found.status == 404) {
    return NeedsOperatorError(
        absl::StrCat("the GitHub App is not installed on ", repository,
                     "; check the name, or install the App there"));
  }
  ASSIGN_OR_RETURN(const int64_t id,
                   api.ParseId(found, "find the App's installation"));
  constexpr char kAction[] = "get an installation token";
  ASSIGN_OR_RETURN(
      const HttpResponse made,
      api.Send("POST",
               absl::StrCat("/app/installations/", id, "/access_tokens"),
               nlohmann::json::object()));
  ASSIGN_OR_RETURN(const nlohmann::json json, api.Parse(made, kAction));
  RETURN_IF_ERROR(RequireAppPermissions(json));
  const std::string secret = TextAt(json, "/token");
  absl::Time expiry;
  if (secret.empty() ||
      !absl::ParseTime(absl::RFC3339_full, TextAt(json, "/expires_at"), &expiry,
                       nullptr)) {
    return UnexpectedAnswerError(kAction);
  }
  return InstallationTokens::Token{secret, expiry - absl::Minutes(5)};
}

class AppCredential final : public Credential {
 public:
  AppCredential(const runtime::Destination& destination,
                InstallationTokens& tokens, std::stop_token stop)
      : destination_(destination), tokens_(tokens), stop_(std::move(stop)) {}

  absl::StatusOr<std::string> GetToken() override {
    if (auto kept = tokens_.Find(destination_)) return *std::move(kept);
    AppJwt jwt(destination_);
    Sender sender(destination_, jwt, stop_);
    const absl::StatusOr<InstallationTokens::Token> token =
        RequestInstallationToken(sender);
    limit_ = sender.limit();
    if (!token.ok()) return token.status();
    tokens_.Store(destination_, *token);
    return token->secret;
  }

  bool Discard() override {
    tokens_.Store(destination_, {});
    return true;
  }

  std::optional<RateLimit> limit() const override { return limit_; }

 private:
  const runtime::Destination& destination_;
  InstallationTokens& tokens_;
  const std::stop_token stop_;
  std::optional<RateLimit> limit_;
};

}  // namespace

std::optional<std::string> InstallationTokens::Find(
    const runtime::Destination& destination) {
  const absl::MutexLock lock(&mutex_);
  const auto found = tokens_.find(
      {destination.url, destination.app_id, destination.repository});
  if (found == tokens_.end() || found->second.renew_time <= absl::Now())
    return std::nullopt;
  return found->second.secret;
}

void InstallationTokens::Store(const runtime::Destination& destination,
                               Token token) {
  const absl::MutexLock lock(&mutex_);
  tokens_[{destination.url, destination.app_id, destination.repository}] =
      std::move(token);
}

std::unique_ptr<Credential> MakeAppCredential(
    const runtime::Destination& destination, InstallationTokens& tokens,
    const std::stop_token& stop) {
  return std::make_unique<AppCredential>(destination, tokens, stop);
}

absl::StatusOr<std::string> CheckApp(const runtime::Destination& destination) {
  AppJwt jwt(destination);
  Sender sender(destination, jwt, {});
  RestApi api(sender, kGitHubMediaType);
  ASSIGN_OR_RETURN(const HttpResponse response, api.Send("GET", "/app"));
  ASSIGN_OR_RETURN(const nlohmann::json json,
                   api.Parse(response, "read the GitHub App"));
  RETURN_IF_ERROR(RequireAppPermissions(json));
  return TextAt(json, "/slug") + "[bot]";
}

}  // namespace benchwatch::alerting
