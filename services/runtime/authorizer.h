// Decides who may do what.
#ifndef SERVICES_RUNTIME_AUTHORIZER_H_
#define SERVICES_RUNTIME_AUTHORIZER_H_

#include <atomic>
#include <string>

#include "absl/base/thread_annotations.h"
#include "absl/container/flat_hash_map.h"
#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "absl/synchronization/mutex.h"
#include "benchwatch/v1/right.pb.h"
#include "services/runtime/caller.h"
#include "services/runtime/config.h"
#include "services/runtime/oidc/job_verifier.h"
#include "services/runtime/peers.h"
#include "services/runtime/rate_limiter.h"
#include "storage/database/database.h"

namespace benchwatch::runtime {

struct Identity {
  Caller caller;
  // In the caller's project; RIGHT_NONE without a token.
  v1::Right right = v1::RIGHT_NONE;
};

// Rights are never cached, so a revocation holds at once on every replica.
// Thread-safe.
class Authorizer {
 public:
  Authorizer(const Config& config, storage::Database& database,
             const Peers& peers)
      : config_(config),
        database_(database),
        peers_(peers),
        jobs_(config, database),
        limiter_(static_cast<double>(config.limits.requests_per_second)) {}

  // True if there is an operator's token, or a project has ever had a token.
  // Until then everyone is the operator.
  absl::StatusOr<bool> ChecksTokens();

  // Who holds `secret`, which may be empty.
  absl::StatusOr<Identity> Identify(const std::string& secret);

  // The same, but first counts `requests` against a rate: the token's if this
  // process has seen it to be valid, and else that of the host `origin`.
  absl::StatusOr<Identity> Admit(const std::string& secret,
                                 const std::string& origin, int requests = 1);

  // Unauthenticated or PermissionDenied unless the identity has the right. The
  // answer does not tell whether a private project exists.
  absl::Status Require(const Identity& identity, v1::Right right,
                       absl::string_view project);

  // /metrics covers all projects, so no project's token opens it.
  absl::Status RequireMetrics(const std::string& secret);

  // For a request under a host name that is not the server's own, which is safe
  // only where tokens are checked.
  absl::Status AdmitForeignHost();

 private:
  absl::StatusOr<bool> IsPublic(absl::string_view project);
  // Asks no database.
  bool IsWithinRate(const std::string& secret, const std::string& origin,
                    int requests);

  const Config& config_;
  storage::Database& database_;
  const Peers& peers_;
  JobVerifier jobs_;
  RateLimiter limiter_;
  absl::Mutex mutex_;
  // By hash, the secrets that have been found valid. They only choose the
  // rate that a request counts against.
  absl::flat_hash_map<std::string, v1::Right> valid_secrets_
      ABSL_GUARDED_BY(mutex_);
  // The last answer of ChecksTokens(), for when the database is down.
  std::atomic<bool> checked_tokens_ = false;
};

}  // namespace benchwatch::runtime

#endif  // SERVICES_RUNTIME_AUTHORIZER_H_
