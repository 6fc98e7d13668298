// Downloads the runs of a branch's history, for work that the client does.
#ifndef API_CLIENT_BRANCH_RUNS_H_
#define API_CLIENT_BRANCH_RUNS_H_

#include <string>

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "api/client/client.h"
#include "core/model/packed_runs.h"

namespace benchwatch::client {

struct BranchRuns {
  // The default branch's name, if that was asked for.
  std::string branch;
  model::PackedRuns runs;
};

// The runs behind each series' newest `commits` points. An empty `branch` means
// the default one, and an empty `environment` all. `on_progress` hears what
// share has arrived.
absl::StatusOr<BranchRuns> DownloadBranchRuns(
    Client& server, const std::string& branch, const std::string& environment,
    int commits, absl::FunctionRef<void(double)> on_progress);

}  // namespace benchwatch::client

#endif  // API_CLIENT_BRANCH_RUNS_H_
