// What a failed call says beyond its code and message.
#ifndef CLIENTS_CLIENT_ERRORS_H_
#define CLIENTS_CLIENT_ERRORS_H_

#include <string>

#include "absl/status/status.h"
#include "absl/strings/string_view.h"

namespace benchwatch::client {

// The failure of a call. `reason` is the server's stable name for it, if any.
absl::Status CallError(absl::StatusCode code, absl::string_view message,
                       absl::string_view reason);

// Empty for a failure that is local or has no reason.
std::string ReasonOf(const absl::Status& status);

// True if the server could not be reached or refused, and false if the request
// was at fault or the failure is local.
bool IsServerFailure(const absl::Status& status);

// `status` with `advice` on a further line. It keeps its reason.
absl::Status WithAdvice(const absl::Status& status, absl::string_view advice);

}  // namespace benchwatch::client

#endif  // CLIENTS_CLIENT_ERRORS_H_
