// Waiting for findings to follow a change of policy or an exclusion.
#ifndef CLIENTS_CLI_REANALYSIS_H_
#define CLIENTS_CLI_REANALYSIS_H_

#include "api/client/client.h"
#include "clients/cli/terminal/console.h"

namespace benchwatch::cli {

// Only warns if that fails or takes long, as the change itself is stored.
void AwaitReanalysis(client::Client& server, Console& console);

}  // namespace benchwatch::cli

#endif  // CLIENTS_CLI_REANALYSIS_H_
