// Getting the comparison for runs that were just saved.
#ifndef CLIENTS_CLI_SUBMIT_VERDICT_H_
#define CLIENTS_CLI_SUBMIT_VERDICT_H_

#include <string>

#include "absl/status/statusor.h"
#include "benchwatch/v1/comparison.pb.h"
#include "benchwatch/v1/policy.pb.h"
#include "clients/cli/terminal/console.h"
#include "core/model/history.h"

namespace benchwatch::cli {

// Judges `runs` against the saved runs in `folder`, which has them among its
// own.
absl::StatusOr<v1::Comparison> JudgeInFolder(const model::Runs& runs,
                                             const std::string& folder,
                                             const v1::Policy& policy,
                                             Console& console);

}  // namespace benchwatch::cli

#endif  // CLIENTS_CLI_SUBMIT_VERDICT_H_
