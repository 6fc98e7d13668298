// Environment variables: reading them, and choosing those that a run records.
#ifndef CLIENTS_CI_VARIABLES_H_
#define CLIENTS_CI_VARIABLES_H_

#include <map>
#include <string>
#include <vector>

#include "absl/types/span.h"

namespace benchwatch::ci {

using Variables = std::map<std::string, std::string>;

Variables ProcessVariables();

// The variables whose names match one of the wildcard `patterns`, within the
// limits of a run. Those that look like secrets are left out, with a warning.
Variables SelectVariables(const Variables& variables,
                          absl::Span<const std::string> patterns,
                          std::vector<std::string>* warnings);

}  // namespace benchwatch::ci

#endif  // CLIENTS_CI_VARIABLES_H_
