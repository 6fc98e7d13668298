// Where a destination's bearer token comes from.
#ifndef SERVICES_ALERTING_CREDENTIAL_H_
#define SERVICES_ALERTING_CREDENTIAL_H_

#include <memory>
#include <optional>
#include <stop_token>
#include <string>

#include "absl/status/statusor.h"
#include "absl/time/time.h"
#include "services/runtime/destinations.h"

namespace benchwatch::alerting {

class InstallationTokens;

// A pause that the destination asked for.
struct RateLimit {
  // Unset where it did not say for how long.
  std::optional<absl::Duration> length;
};

// Not thread-safe.
class Credential {
 public:
  virtual ~Credential() = default;

  // Called before every request. Empty if the destination takes no token. An
  // error fails the delivery, and must not quote a secret.
  virtual absl::StatusOr<std::string> GetToken() = 0;
  // Called when the token was refused. True if GetToken will make a new one.
  virtual bool Discard() { return false; }
  // The rate limit that kept GetToken from making a token, if one did.
  virtual std::optional<RateLimit> limit() const { return std::nullopt; }
};

// The kind that the settings ask for. `destination` and `tokens` must outlive
// it.
std::unique_ptr<Credential> MakeCredential(
    const runtime::Destination& destination, InstallationTokens& tokens,
    const std::stop_token& stop);

}  // namespace benchwatch::alerting

#endif  // SERVICES_ALERTING_CREDENTIAL_H_
