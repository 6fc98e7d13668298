// --status-gate: the commit status, not the job, fails a pull request's
// regression. A status can turn green when the slowdown is accepted.
#ifndef CLIENTS_CLI_SUBMIT_STATUS_GATE_H_
#define CLIENTS_CLI_SUBMIT_STATUS_GATE_H_

#include "absl/time/time.h"
#include "api/client/client.h"
#include "benchwatch/v1/comparison.pb.h"
#include "clients/cli/terminal/console.h"

namespace benchwatch::cli {

// Whether `comparison` is a pull request's regression, and the forge has been
// given its status. It waits up to `timeout` for that, and says what it found.
bool HandOverToStatus(const v1::Comparison& comparison, client::Client& server,
                      absl::Duration timeout, Console& console);

}  // namespace benchwatch::cli

#endif  // CLIENTS_CLI_SUBMIT_STATUS_GATE_H_
