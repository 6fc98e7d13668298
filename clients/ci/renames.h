// The renames that a change brings along in its own benchwatch.toml.
#ifndef CLIENTS_CI_RENAMES_H_
#define CLIENTS_CI_RENAMES_H_

#include "absl/status/status.h"
#include "benchwatch/v1/run.pb.h"
#include "clients/ci/git.h"

namespace benchwatch::ci {

// If `run` is of a pull request or of a branch other than the default one,
// gives it the renames of the benchwatch.toml at the root of its commit. A
// broken file is an error, and leaves the run as it was.
absl::Status ProposeRenames(const Git& git, v1::Run& run);

}  // namespace benchwatch::ci

#endif  // CLIENTS_CI_RENAMES_H_
