// What `benchwatch init` does on the server.
#ifndef CLIENTS_SETUP_PROJECT_H_
#define CLIENTS_SETUP_PROJECT_H_

#include <string>

#include "absl/status/statusor.h"
#include "api/client/client.h"
#include "clients/setup/remote.h"
#include "clients/setup/workflow.h"

namespace benchwatch::setup {

// Creates the project, binds it to `remote`, and adds to `settings` what only
// the server knows. A project that has another repository is refused, unless
// `rebind` is set. Returns why the server cannot comment there, or "".
absl::StatusOr<std::string> PrepareProject(client::Client& server,
                                           const Remote& remote, bool rebind,
                                           WorkflowSettings& settings);

// The secret of a new token "ci", or "" if the project has that token already.
absl::StatusOr<std::string> ProvideCiToken(client::Client& server);

}  // namespace benchwatch::setup

#endif  // CLIENTS_SETUP_PROJECT_H_
