#include "services/runtime/oidc/job_verifier.h"

#include <algorithm>
#include <cstdint>
#include <utility>

#include "absl/strings/str_cat.h"
#include "absl/time/clock.h"
#include "core/model/reason.h"
#include "core/model/status_macros.h"
#include "core/model/text.h"
#include "nlohmann/json.hpp"
#include "services/runtime/jwt.h"
#include "services/runtime/oidc/job_claims.h"
#include "storage/projects/bindings.h"

namespace benchwatch::runtime {
namespace {

template <typename... Parts>
absl::Status InvalidJobToken(const Parts&... parts) {
  return model::WithReason(
      absl::UnauthenticatedError(absl::StrCat("the OIDC token ", parts...)),
      "TOKEN_INVALID");
}

absl::StatusOr<nlohmann::json> ReadSignedClaims(const std::string& token,
                                                const JwtHints& hints,
                                                IssuerKeys& keys) {
  if (hints.algorithm != "RS256")
    return InvalidJobToken("must be signed with RS256");
  ASSIGN_OR_RETURN(const std::optional<std::string> key,
                   keys.Find(hints.key_id));
  if (!key) {
    return InvalidJobToken(
        "names a key that its issuer does not have; get a new token");
  }
  std::optional<nlohmann::json> claims = VerifyJwt(token, *key);
  if (!claims || TextMember(*claims, "iss") != hints.issuer) {
    return InvalidJobToken(
        "has a wrong signature; send it as the CI service gave it");
  }
  return absl::StatusOr<nlohmann::json>(absl::in_place, *std::move(claims));
}

absl::Status CheckTokenAudience(const nlohmann::json& claims,
                                const std::string& audience) {
  if (audience.empty()) {
    return InvalidJobToken(
        "cannot be checked, as the server has no public_url; its operator can "
        "set one");
  }
  const auto given = claims.find("aud");
  // A token with several audiences could be replayed here by one of the others.
  if (given != claims.end() &&
      (*given == audience || *given == nlohmann::json::array({audience}))) {
    return absl::OkStatus();
  }
  return InvalidJobToken("is for another audience; ask for ",
                         model::Quote(audience), " alone");
}

absl::Status CheckTokenTimes(const nlohmann::json& claims) {
  constexpr double kClockSkewSeconds = 60;
  const auto now = static_cast<double>(absl::ToUnixSeconds(absl::Now()));
  const auto end = claims.find("exp");
  if (end == claims.end() || !end->is_number())
    return InvalidJobToken("has no expiry");
  if (end->get<double>() + kClockSkewSeconds < now) {
    return model::WithReason(
        InvalidJobToken("has expired; get it just before it is used, and check "
                        "the server's clock"),
        "TOKEN_EXPIRED");
  }
  const auto start = claims.find("nbf");
  if (start != claims.end() &&
      (!start->is_number() || start->get<double>() - kClockSkewSeconds > now)) {
    return InvalidJobToken("is not valid yet; check the server's clock");
  }
  return absl::OkStatus();
}

absl::Status UnboundRepositoryError(absl::string_view cause) {
  return model::WithReason(absl::PermissionDeniedError(cause),
                           "REPOSITORY_NOT_BOUND");
}

}  // namespace

JobVerifier::JobVerifier(const Config& config, storage::Database& database)
    : config_(config), database_(database) {
  for (const ForgeAccount& account : config.forges) {
    if (account.oidc_issuer.empty()) continue;
    keys_.try_emplace(account.oidc_issuer, account.oidc_issuer,
                      account.access.ca_file);
  }
}

absl::StatusOr<std::optional<Caller>> JobVerifier::Identify(
    const std::string& secret) {
  const std::optional<JwtHints> hints = PeekAtJwt(secret);
  if (!hints) return std::nullopt;
  const auto keys = keys_.find(hints->issuer);
  if (keys == keys_.end()) {
    return InvalidJobToken("is from ", model::Quote(hints->issuer),
                           ", which is not the issuer of any [[forge]] table; "
                           "the server's operator can set oidc_issuer");
  }
  ASSIGN_OR_RETURN(const nlohmann::json claims,
                   ReadSignedClaims(secret, *hints, keys->second));
  RETURN_IF_ERROR(CheckTokenAudience(claims, OidcAudience(config_.public_url)));
  RETURN_IF_ERROR(CheckTokenTimes(claims));

  const Destination& forge = std::ranges::find(config_.forges, hints->issuer,
                                               &ForgeAccount::oidc_issuer)
                                 ->access;
  const int64_t repository = RepositoryOfJob(forge.kind, claims);
  std::optional<storage::Binding> binding;
  RETURN_IF_ERROR(
      database_.Read([&](storage::Transaction& transaction) -> absl::Status {
        ASSIGN_OR_RETURN(binding, storage::FindBindingOfRepository(
                                      transaction, forge.name, repository));
        return absl::OkStatus();
      }));
  if (!binding) {
    return UnboundRepositoryError(
        "no project is bound to this job's repository; an admin can run "
        "`benchwatch bind OWNER/NAME`");
  }
  // The token has the present name, so a transfer to another owner counts at
  // once.
  if (std::string name = NameOfRepository(forge.kind, claims); !name.empty()) {
    binding->repository = std::move(name);
  }
  const auto owner = RequireAllowedOwner(config_.forges, *binding);
  if (!owner.ok()) return UnboundRepositoryError(owner.status().message());
  if (owner->account->oidc_issuer != hints->issuer) {
    return InvalidJobToken(
        "is not from the issuer that the server has for this repository's "
        "owner");
  }
  ASSIGN_OR_RETURN(JobScope scope,
                   ScopeOfJob(forge.kind, claims, binding->default_branch));
  return Caller{.token_name = "oidc",
                .project = binding->project,
                .job = std::move(scope)};
}

}  // namespace benchwatch::runtime
