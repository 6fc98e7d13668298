// What a policy may say. Client and server check the same.
#ifndef CORE_POLICY_VALIDATE_H_
#define CORE_POLICY_VALIDATE_H_

#include "absl/status/status.h"
#include "benchwatch/v1/policy.pb.h"

namespace benchwatch::policy {

// All failures are InvalidArgument.
absl::Status ValidatePolicy(const v1::Policy& policy);

// Its parts. A message begins with the key of benchwatch.toml that is at fault,
// where one is.
absl::Status ValidateLists(const v1::Policy& policy);
absl::Status ValidateRule(const v1::Rule& rule);
absl::Status ValidateRename(const v1::Rename& rename);

}  // namespace benchwatch::policy

#endif  // CORE_POLICY_VALIDATE_H_
