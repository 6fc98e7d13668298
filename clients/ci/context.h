// Everything about a run but its measurements: what was measured, where, and
// by which job.
#ifndef CLIENTS_CI_CONTEXT_H_
#define CLIENTS_CI_CONTEXT_H_

#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "benchwatch/v1/run.pb.h"
#include "clients/ci/hardware.h"
#include "clients/ci/variables.h"

namespace benchwatch::ci {

// The user's flags, which win over the CI and git. Empty means not given.
struct Overrides {
  std::string commit;
  std::string parent;
  std::string branch;
  // 0 says that this is no pull request, whatever the CI says.
  std::optional<int> pull_request;
  std::string base_commit;
  std::string target_branch;
  std::string environment;
  std::string job;
  // The checkout of the measured code; by default the working directory.
  std::string repo;
  // Names of variables to record, with the shell's wildcards.
  std::vector<std::string> record_env;
  // True if the results are made here and now, and not read from a file.
  bool measures_checkout = false;
};

// One fact for people, such as {"branch", "main", "GITHUB_REF_NAME"}.
struct Note {
  std::string field;
  std::string value;
  std::string source;
};

struct Context {
  // Without measurements, start time and request id. The commit is empty where
  // nothing names one.
  v1::Run run;
  std::vector<Note> notes;
  // What the user should hear of before the run is stored.
  std::vector<std::string> warnings;
};

// Combines the flags, the CI's variables and git. To have no CI, no git or no
// repository is not an error; flags that make no sense are InvalidArgument.
absl::StatusOr<Context> FindContext(
    const Overrides& overrides,
    const Variables& variables = ProcessVariables());

}  // namespace benchwatch::ci

#endif  // CLIENTS_CI_CONTEXT_H_
