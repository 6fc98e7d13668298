#include "services/runtime/authorizer.h"

#include <optional>

#include "absl/strings/str_cat.h"
#include "absl/time/clock.h"
#include "core/model/reason.h"
#include "core/model/text.h"
#include "core/model/times.h"
#include "services/runtime/secrets.h"
#include "storage/database/replicas.h"
#include "storage/projects/projects.h"
#include "storage/projects/tokens.h"

namespace benchwatch::runtime {
namespace {

absl::Status TokenNeeded(absl::string_view message) {
  return model::WithReason(absl::UnauthenticatedError(message), "TOKEN_NEEDED");
}

// Whose a secret is: a project's, a replica's or no one's.
struct SecretHolder {
  std::optional<storage::StoredToken> token;
  bool is_replica = false;
};

absl::StatusOr<SecretHolder> LookUpSecret(storage::Transaction& transaction,
                                          const std::string& secret) {
  SecretHolder holder;
  if (secret.empty()) return holder;
  const std::string hash = HashSecret(secret);
  ASSIGN_OR_RETURN(holder.token, storage::FindToken(transaction, hash));
  if (holder.token) return holder;
  // Long enough to outlast an outage of the database, in which none can report.
  ASSIGN_OR_RETURN(holder.is_replica, storage::IsReplicaSecret(
                                          transaction, hash, absl::Hours(24)));
  return holder;
}

// Refuses a token that has expired, and records the use of any other.
absl::StatusOr<Identity> UseToken(storage::Database& database,
                                  const storage::StoredToken& held) {
  // A token that is in steady use costs one write in this time.
  constexpr absl::Duration kPrecisionOfLastUse = absl::Minutes(1);
  const v1::Token& token = held.token;
  const absl::Time now = absl::Now();
  if (const absl::Time end = model::FromProto(token.expire_time());
      token.has_expire_time() && end <= now) {
    return model::WithReason(
        absl::UnauthenticatedError(absl::StrCat(
            "the token ", model::Quote(token.name()), " expired on ",
            absl::FormatTime("%Y-%m-%d at %H:%M UTC", end, absl::UTCTimeZone()),
            "; an admin can make a new one with `benchwatch token create`")),
        "TOKEN_EXPIRED");
  }
  if (now - model::FromProto(token.last_use_time()) >= kPrecisionOfLastUse) {
    // If this fails, the next call records its use.
    database
        .Write([&](storage::Transaction& transaction) {
          return storage::RecordTokenUse(transaction, held, now);
        })
        .IgnoreError();
  }
  return Identity{{token.name(), held.project, token.environment()},
                  token.right()};
}

const char* NameOfRight(v1::Right right) {
  switch (right) {
    case v1::RIGHT_READ:
      return "read";
    case v1::RIGHT_WRITE:
      return "write";
    case v1::RIGHT_TRIAGE:
      return "triage";
    default:
      return "admin";
  }
}

// Whether the holder of the right `held` may do what needs the right `needed`.
bool IncludesRight(v1::Right held, v1::Right needed) {
  switch (held) {
    case v1::RIGHT_SERVICE:
      return true;
    case v1::RIGHT_ADMIN:
      return needed != v1::RIGHT_SERVICE;
    case v1::RIGHT_READ:
    case v1::RIGHT_WRITE:
    case v1::RIGHT_TRIAGE:
      return needed == held || needed == v1::RIGHT_READ;
    default:
      return false;
  }
}

}  // namespace

absl::StatusOr<bool> Authorizer::ChecksTokens() {
  bool checks = !config_.operator_token.empty();
  if (checks) return true;
  RETURN_IF_ERROR(
      database_.Read([&](storage::Transaction& transaction) -> absl::Status {
        ASSIGN_OR_RETURN(checks, storage::AnyTokenExists(transaction));
        return absl::OkStatus();
      }));
  checked_tokens_ = checks;
  return checks;
}

absl::StatusOr<Identity> Authorizer::Identify(const std::string& secret) {
  if (IsSecret(secret, peers_.secret()))
    return Identity{.right = v1::RIGHT_SERVICE};
  if (IsSecret(secret, config_.operator_token)) {
    return Identity{{.token_name = "operator"}, v1::RIGHT_ADMIN};
  }
  SecretHolder holder;
  bool checks = !config_.operator_token.empty();
  if (!checks || !secret.empty()) {
    RETURN_IF_ERROR(
        database_.Read([&](storage::Transaction& transaction) -> absl::Status {
          ASSIGN_OR_RETURN(holder, LookUpSecret(transaction, secret));
          if (holder.token || holder.is_replica || checks)
            return absl::OkStatus();
          ASSIGN_OR_RETURN(checks, storage::AnyTokenExists(transaction));
          return absl::OkStatus();
        }));
  }
  if (holder.token) return UseToken(database_, *holder.token);
  if (holder.is_replica) return Identity{.right = v1::RIGHT_SERVICE};
  if (!checks) return Identity{.right = v1::RIGHT_ADMIN};
  if (secret.empty()) return Identity{{.project = ""}};
  ASSIGN_OR_RETURN(const std::optional<Caller> job, jobs_.Identify(secret));
  if (job) return Identity{*job, v1::RIGHT_WRITE};
  return model::WithReason(
      absl::UnauthenticatedError(
          "the token is unknown or revoked; check BENCHWATCH_TOKEN, or ask an "
          "admin for a new token"),
      "TOKEN_INVALID");
}

bool Authorizer::IsWithinRate(const std::string& secret,
                              const std::string& origin, int requests) {
  if (secret.empty()) return limiter_.Admit(origin, absl::Now(), requests);
  const std::string hash = HashSecret(secret);
  const absl::MutexLock lock(&mutex_);
  const auto known = valid_secrets_.find(hash);
  if (known == valid_secrets_.end()) {
    // Apart from the host's requests without a token, so that those cannot keep
    // a token from its first use.
    return limiter_.Admit("new token from " + origin, absl::Now(), requests);
  }
  return known->second == v1::RIGHT_SERVICE ||
         limiter_.Admit(hash, absl::Now(), requests);
}

absl::StatusOr<Identity> Authorizer::Admit(const std::string& secret,
                                           const std::string& origin,
                                           int requests) {
  if (!IsWithinRate(secret, origin, requests)) {
    return model::WithReason(
        absl::ResourceExhaustedError(
            absl::StrCat("too many requests; the limit is ",
                         config_.limits.requests_per_second,
                         " a second. Slow down, or ask the server's operator "
                         "to raise limits.requests_per_second")),
        "RATE_LIMITED");
  }
  absl::StatusOr<Identity> identity = Identify(secret);
  // A revoked token keeps its own rate, so a job that still sends it holds up
  // no new token. OIDC tokens are too many to remember.
  if (identity.ok() && !identity->caller.job &&
      (identity->right == v1::RIGHT_SERVICE ||
       !identity->caller.token_name.empty())) {
    const std::string hash = HashSecret(secret);
    const absl::MutexLock lock(&mutex_);
    valid_secrets_[hash] = identity->right;
  }
  return identity;
}

absl::StatusOr<bool> Authorizer::IsPublic(absl::string_view project) {
  bool is_public = false;
  RETURN_IF_ERROR(database_.Read([&](storage::Transaction& transaction) {
    const auto found = storage::FindProject(transaction, project);
    is_public = found.ok() && found->is_public;
    return absl::IsNotFound(found.status()) ? absl::OkStatus() : found.status();
  }));
  return is_public;
}

absl::Status Authorizer::Require(const Identity& identity, v1::Right right,
                                 absl::string_view project) {
  const auto denied = [](absl::string_view message) {
    return model::WithReason(absl::PermissionDeniedError(message),
                             "RIGHT_LACKING");
  };
  if (right == v1::RIGHT_UNSPECIFIED) {
    return denied(
        "no one may make this call, because the API names no right for it");
  }
  const bool in_project =
      !identity.caller.project || *identity.caller.project == project;
  if (right == v1::RIGHT_NONE ||
      (in_project && IncludesRight(identity.right, right))) {
    return absl::OkStatus();
  }
  if (right == v1::RIGHT_READ) {
    ASSIGN_OR_RETURN(const bool is_public, IsPublic(project));
    if (is_public) return absl::OkStatus();
  }
  if (identity.right == v1::RIGHT_NONE) {
    return TokenNeeded(
        "a token is needed; the client reads it from BENCHWATCH_TOKEN");
  }
  if (right == v1::RIGHT_SERVICE) {
    return denied(
        "only the services may make this call; it is internal to benchwatchd");
  }
  if (!in_project) {
    return denied(
        absl::StrCat("this token is for the project ",
                     model::Quote(identity.caller.project.value_or("")),
                     ", not ", model::Quote(project),
                     "; change --project, or use that project's token"));
  }
  return denied(absl::StrCat(
      "this needs a token with ", NameOfRight(right),
      " rights, and this one has ", NameOfRight(identity.right),
      " rights; an admin can make one with `benchwatch token create`"));
}

absl::Status Authorizer::RequireMetrics(const std::string& secret) {
  if (IsSecret(secret, config_.metrics_token) ||
      IsSecret(secret, config_.operator_token)) {
    return absl::OkStatus();
  }
  // During an outage of the database, there is nothing of any project to show.
  if (config_.metrics_token.empty() && !ChecksTokens().value_or(false)) {
    return absl::OkStatus();
  }
  return TokenNeeded(
      "the metrics token is needed; send it in the header Authorization: "
      "Bearer TOKEN");
}

absl::Status Authorizer::AdmitForeignHost() {
  const absl::StatusOr<bool> checks = ChecksTokens();
  if (checks.value_or(checked_tokens_.load())) return absl::OkStatus();
  if (!checks.ok()) {
    return absl::UnavailableError(
        "the database is unavailable; try again later");
  }
  return absl::PermissionDeniedError(
      "this server checks no tokens, so it answers only under its own host "
      "names; "
      "use localhost, or start it with this name in --public-url");
}

}  // namespace benchwatch::runtime
