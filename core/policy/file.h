// The syntax of benchwatch.toml.
#ifndef CORE_POLICY_FILE_H_
#define CORE_POLICY_FILE_H_

#include <string>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "benchwatch/v1/policy.pb.h"

namespace benchwatch::policy {

// A valid policy, or InvalidArgument with the line of the first mistake. A rule
// without a name is called "line N".
absl::StatusOr<v1::Policy> ParsePolicy(absl::string_view text);

// A file that says what the valid `policy` does.
std::string FormatPolicy(const v1::Policy& policy);

}  // namespace benchwatch::policy

#endif  // CORE_POLICY_FILE_H_
