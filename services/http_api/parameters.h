// An address's query, read as if it were a command's flags.
#ifndef SERVICES_HTTP_API_PARAMETERS_H_
#define SERVICES_HTTP_API_PARAMETERS_H_

#include <string>

#include "absl/status/status.h"
#include "core/flags/flags.h"
#include "services/http_api/call.h"

namespace benchwatch::http_api {

// "base_commit" for --base-commit.
std::string ParameterName(const Flag& flag);

// Stores each parameter through its flag; a name may keep the flag's hyphens.
// One without a value turns a switch on, and otherwise counts as absent, as it
// comes from a script's unset variable. An unknown one is an error.
absl::Status ReadParameters(const runtime::HttpRequest& request,
                            const Flags& flags);

void AddProjectFlag(Flags& flags, std::string* project);

// Gives an empty `project` its default, and checks that the caller has `right`
// in it. The call then counts towards that project's share.
absl::Status EnterProject(Call& call, v1::Right right, std::string& project);

}  // namespace benchwatch::http_api

#endif  // SERVICES_HTTP_API_PARAMETERS_H_
