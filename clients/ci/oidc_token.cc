#include "clients/ci/oidc_token.h"

#include <algorithm>
#include <utility>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/time/clock.h"
#include "absl/time/time.h"
#include "clients/ci/subprocess.h"
#include "core/model/status_macros.h"
#include "nlohmann/json.hpp"

namespace benchwatch::ci {
namespace {

// The client has no HTTP library. The pipe keeps the secret out of `ps`.
constexpr char kRequestTokenScript[] = R"(
    printf 'Authorization: Bearer %s\n' "$ACTIONS_ID_TOKEN_REQUEST_TOKEN" |
    curl -fgsS --max-time 20 --header @- --get --data-urlencode "audience=$BENCHWATCH_AUDIENCE" \
      --url "$ACTIONS_ID_TOKEN_REQUEST_URL")";

bool IsSet(const Variables& variables, const char* name) {
  const auto found = variables.find(name);
  return found != variables.end() && !found->second.empty();
}

absl::StatusOr<std::string> RequestOidcToken(const Variables& variables) {
  if (!IsSet(variables, "ACTIONS_ID_TOKEN_REQUEST_URL")) {
    return absl::FailedPreconditionError(
        "BENCHWATCH_AUDIENCE is set, but this job can get no OIDC token\n"
        "On GitHub Actions, add `id-token: write` to its permissions. On "
        "GitLab, name BENCHWATCH_TOKEN under `id_tokens`.");
  }
  std::vector<std::string> environment;
  for (const auto& [name, value] : variables)
    environment.push_back(absl::StrCat(name, "=", value));
  const absl::StatusOr<std::string> answer =
      Capture({"/bin/sh", "-c", kRequestTokenScript}, std::move(environment));
  if (!answer.ok()) {
    return absl::UnavailableError(
        absl::StrCat("could not get the job's OIDC token with curl: ",
                     answer.status().message()));
  }
  const auto json =
      nlohmann::json::parse(*answer, nullptr, /*allow_exceptions=*/false);
  const auto value = json.find("value");
  if (value != json.end() && value->is_string()) {
    std::string token = value->get<std::string>();
    if (std::ranges::all_of(token, absl::ascii_isgraph)) return token;
  }
  return absl::UnavailableError(
      "ACTIONS_ID_TOKEN_REQUEST_URL answered without an OIDC token");
}

}  // namespace

std::function<absl::StatusOr<std::string>()> OidcTokenSource(
    const Variables& variables) {
  if (!IsSet(variables, "BENCHWATCH_AUDIENCE")) return nullptr;
  return [variables, token = std::string(),
          renew_time =
              absl::InfinitePast()]() mutable -> absl::StatusOr<std::string> {
    if (const absl::Time now = absl::Now(); now >= renew_time) {
      ASSIGN_OR_RETURN(token, RequestOidcToken(variables));
      renew_time = now + absl::Minutes(1);
    }
    return token;
  };
}

}  // namespace benchwatch::ci
