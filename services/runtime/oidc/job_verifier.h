// Recognises a CI job by the OIDC token that its forge gave it.
#ifndef SERVICES_RUNTIME_OIDC_JOB_VERIFIER_H_
#define SERVICES_RUNTIME_OIDC_JOB_VERIFIER_H_

#include <map>
#include <optional>
#include <string>

#include "absl/status/statusor.h"
#include "services/runtime/caller.h"
#include "services/runtime/config.h"
#include "services/runtime/oidc/issuer_keys.h"
#include "storage/database/database.h"

namespace benchwatch::runtime {

// Thread-safe.
class JobVerifier {
 public:
  JobVerifier(const Config& config, storage::Database& database);

  // The job as a caller in the project that is bound to its repository. Nothing
  // if `secret` is no JWT.
  absl::StatusOr<std::optional<Caller>> Identify(const std::string& secret);

 private:
  const Config& config_;
  storage::Database& database_;
  // By issuer. No other is ever contacted.
  std::map<std::string, IssuerKeys> keys_;
};

}  // namespace benchwatch::runtime

#endif  // SERVICES_RUNTIME_OIDC_JOB_VERIFIER_H_
