#include "services/runtime/oidc/issuer_keys.h"

#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "absl/time/clock.h"
#include "core/model/reason.h"
#include "core/model/status_macros.h"
#include "nlohmann/json.hpp"
#include "services/outbound/http.h"
#include "services/runtime/jwt.h"
#include "services/runtime/log.h"

namespace benchwatch::runtime {
namespace {

// After this, a key that the issuer has withdrawn is no longer accepted.
constexpr absl::Duration kKeysAreFreshFor = absl::Minutes(10);
// The same while the issuer is down.
constexpr absl::Duration kKeysAreUsableFor = absl::Hours(24);
constexpr absl::Duration kRestBetweenFetches = absl::Seconds(3);
constexpr absl::Duration kIssuerTimeout = absl::Seconds(5);
constexpr int kMostWaitingForKeys = 2;

absl::StatusOr<nlohmann::json> FetchJson(const std::string& url,
                                         const std::string& ca_file) {
  ASSIGN_OR_RETURN(
      const outbound::HttpResponse response,
      outbound::Exchange(
          {.method = "GET", .url = url, .timeout = kIssuerTimeout}, ca_file));
  if (!response.ok())
    return absl::UnavailableError(absl::StrCat("HTTP ", response.status));
  return absl::StatusOr<nlohmann::json>(
      absl::in_place, nlohmann::json::parse(response.body, nullptr,
                                            /*allow_exceptions=*/false));
}

}  // namespace

absl::StatusOr<std::optional<std::string>> IssuerKeys::Find(
    const std::string& key_id) {
  const absl::MutexLock lock(&mutex_);
  if (Has(key_id, kKeysAreFreshFor)) return keys_.at(key_id);
  bool asked = false;
  if (!fetching_ && absl::Now() >= next_fetch_) {
    Refresh();
    asked = true;
  } else if (fetching_ && waiting_ < kMostWaitingForKeys &&
             !Has(key_id, kKeysAreUsableFor)) {
    ++waiting_;
    while (fetching_) fetched_.Wait(&mutex_);
    --waiting_;
    asked = true;
  }
  if (Has(key_id, kKeysAreUsableFor)) return keys_.at(key_id);
  if (asked && last_fetch_.ok()) return std::nullopt;
  return model::WithReason(
      absl::UnavailableError(last_fetch_.ok()
                                 ? "the OIDC token's key is not known yet; try "
                                   "again in a few seconds"
                                 : "the OIDC issuer's keys could not be "
                                   "fetched; the server's log says why"),
      "ISSUER_UNAVAILABLE");
}

bool IssuerKeys::Has(const std::string& key_id, absl::Duration max_age) const {
  return keys_.contains(key_id) && absl::Now() - keys_time_ < max_age;
}

void IssuerKeys::Refresh() {
  fetching_ = true;
  mutex_.Unlock();
  absl::StatusOr<Keys> fetched = Fetch();
  if (!fetched.ok()) {
    Log(Severity::kWarning, "could not fetch an OIDC issuer's keys",
        {{"issuer", issuer_}, {"error", fetched.status().message()}});
  }
  mutex_.Lock();
  fetching_ = false;
  next_fetch_ = absl::Now() + kRestBetweenFetches;
  last_fetch_ = fetched.status();
  if (fetched.ok()) {
    keys_ = *std::move(fetched);
    keys_time_ = absl::Now();
  }
  fetched_.SignalAll();
}

absl::StatusOr<IssuerKeys::Keys> IssuerKeys::Fetch() const {
  ASSIGN_OR_RETURN(const nlohmann::json discovery,
                   FetchJson(absl::StrCat(absl::StripSuffix(issuer_, "/"),
                                          "/.well-known/openid-configuration"),
                             ca_file_));
  const std::string keys_url = TextMember(discovery, "jwks_uri");
  if (TextMember(discovery, "issuer") != issuer_ ||
      !outbound::HaveSameOrigin(keys_url, issuer_)) {
    return absl::UnavailableError(
        "its discovery document names another issuer, or keys on another host; "
        "check oidc_issuer");
  }
  ASSIGN_OR_RETURN(const nlohmann::json set, FetchJson(keys_url, ca_file_));
  if (!set.contains("keys"))
    return absl::UnavailableError("its jwks_uri leads to no list of keys");
  Keys keys;
  for (const nlohmann::json& jwk : set.at("keys")) {
    if (auto pem = JwkToPem(jwk))
      keys[TextMember(jwk, "kid")] = *std::move(pem);
  }
  return keys;
}

}  // namespace benchwatch::runtime
