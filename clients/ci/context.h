// Everything about a run but its measurements: what was measured, where, and
// by which job.
#ifndef CLIENTS_CI_CONTEXT_H_
#define CLIENTS_CI_CONTEXT_H_

#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "benchwatch/v1/run.pb.h"
#include "clients/ci/hardware.h"
#include "clients/ci/variables.h"
#include "core/submit/overrides.h"

namespace benchwatch::ci {

using Overrides = submit::Overrides;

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
