// A history that was read from files.
#ifndef CLIENTS_CLI_LOCAL_HISTORY_H_
#define CLIENTS_CLI_LOCAL_HISTORY_H_

#include <string>

#include "absl/status/status.h"
#include "benchwatch/v1/ingestion.pb.h"
#include "benchwatch/v1/policy.pb.h"
#include "core/model/history.h"

namespace benchwatch::cli {

// An error that lists the branches there are, unless some run is in the history
// of `branch`. Empty means the default branch.
absl::Status CheckBranch(const model::Runs& runs, const std::string& branch);

// Every series with all its points on `branch`, as a server would list them.
v1::ListHistoriesResponse ListLocalHistories(const model::Runs& runs,
                                             const std::string& branch,
                                             const v1::Policy& policy = {},
                                             bool with_trials = false);

}  // namespace benchwatch::cli

#endif  // CLIENTS_CLI_LOCAL_HISTORY_H_
