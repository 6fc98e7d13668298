// Runs a helper program, such as git.
#ifndef CLIENTS_CI_SUBPROCESS_H_
#define CLIENTS_CI_SUBPROCESS_H_

#include <string>
#include <vector>

#include "absl/status/statusor.h"

namespace benchwatch::ci {

// Its standard output, without the last newline. `environment` has NAME=VALUE
// entries. NotFound if it cannot start, and FailedPrecondition with its
// standard error if it fails.
absl::StatusOr<std::string> Capture(std::vector<std::string> words,
                                    std::vector<std::string> environment);

}  // namespace benchwatch::ci

#endif  // CLIENTS_CI_SUBPROCESS_H_
