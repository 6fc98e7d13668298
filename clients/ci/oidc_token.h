// Gets the job's OIDC token from GitHub Actions.
#ifndef CLIENTS_CI_OIDC_TOKEN_H_
#define CLIENTS_CI_OIDC_TOKEN_H_

#include <functional>
#include <string>

#include "absl/status/statusor.h"
#include "clients/ci/variables.h"

namespace benchwatch::ci {

// Gives a valid token each time it is called. Each lasts only minutes, while
// benchmarks can run for hours. Null unless BENCHWATCH_AUDIENCE is set.
std::function<absl::StatusOr<std::string>()> OidcTokenSource(
    const Variables& variables);

}  // namespace benchwatch::ci

#endif  // CLIENTS_CI_OIDC_TOKEN_H_
