// What the claims in each forge's OIDC tokens mean.
#ifndef SERVICES_RUNTIME_OIDC_JOB_CLAIMS_H_
#define SERVICES_RUNTIME_OIDC_JOB_CLAIMS_H_

#include <cstdint>
#include <string>

#include "absl/status/statusor.h"
#include "nlohmann/json.hpp"
#include "services/runtime/destinations.h"
#include "services/runtime/oidc/job_scope.h"

namespace benchwatch::runtime {

// The forge's number for the repository in which the job runs; 0 if unknown.
int64_t RepositoryOfJob(Destination::Kind forge, const nlohmann::json& claims);

// Its "owner/name"; empty if unknown.
std::string NameOfRepository(Destination::Kind forge,
                             const nlohmann::json& claims);

// PermissionDenied for a job that may run anyone's code, and whose token does
// not say whose.
absl::StatusOr<JobScope> ScopeOfJob(Destination::Kind forge,
                                    const nlohmann::json& claims,
                                    const std::string& default_branch);

}  // namespace benchwatch::runtime

#endif  // SERVICES_RUNTIME_OIDC_JOB_CLAIMS_H_
