// Getting the comparison for runs that were just stored.
#ifndef CLIENTS_CLI_SUBMIT_VERDICT_H_
#define CLIENTS_CLI_SUBMIT_VERDICT_H_

#include <string>

#include "absl/status/statusor.h"
#include "absl/time/time.h"
#include "api/client/client.h"
#include "benchwatch/v1/policy.pb.h"
#include "clients/cli/terminal/console.h"
#include "core/model/history.h"

namespace benchwatch::cli {

// Waits for the analysis, and judges the newest run with its reruns. If `runs`
// hold other environments, jobs or shards of its commit, it judges those too.
absl::StatusOr<v1::Comparison> JudgeOnServer(
    const model::Runs& runs, const v1::UploadRunsResponse& receipts,
    absl::Duration timeout, client::Client& server);

// The same against the saved runs in `folder`, which has `runs` among them.
absl::StatusOr<v1::Comparison> JudgeInFolder(const model::Runs& runs,
                                             const std::string& folder,
                                             const v1::Policy& policy,
                                             Console& console);

}  // namespace benchwatch::cli

#endif  // CLIENTS_CLI_SUBMIT_VERDICT_H_
