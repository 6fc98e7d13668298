// Where a destination's bearer token comes from.
#ifndef SERVICES_ALERTING_CREDENTIAL_H_
#define SERVICES_ALERTING_CREDENTIAL_H_

#include <memory>
#include <string>

#include "absl/status/statusor.h"
#include "services/runtime/destinations.h"

namespace benchwatch::alerting {

// Each destination has one for as long as the server runs, so it may keep a
// token from one delivery to the next. One thread uses it at a time.
class Credential {
 public:
  virtual ~Credential() = default;

  // Called before every request. Empty if the destination takes no token. An
  // error fails the delivery, and must not quote a secret.
  virtual absl::StatusOr<std::string> GetToken() = 0;
};

// The kind that the settings ask for. `destination` must outlive it.
std::unique_ptr<Credential> MakeCredential(
    const runtime::Destination& destination);

}  // namespace benchwatch::alerting

#endif  // SERVICES_ALERTING_CREDENTIAL_H_
