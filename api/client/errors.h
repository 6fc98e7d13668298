// What a failed call says beyond its code and message. Each has a reason, which
// model::ReasonOf reads: the server's own, or one of these.
#ifndef API_CLIENT_ERRORS_H_
#define API_CLIENT_ERRORS_H_

#include "absl/status/status.h"
#include "absl/strings/string_view.h"

namespace benchwatch::client {

// No benchwatch server answered.
inline constexpr char kUnreachable[] = "UNREACHABLE";
// The server's gRPC dropped the call, as it was short of memory.
inline constexpr char kOverloaded[] = "OVERLOADED";
// The failure was gRPC's own, or the answer made no sense.
inline constexpr char kCallFailed[] = "CALL_FAILED";

// True if the server could not be reached or refused, and false if the request
// was at fault or the failure is local.
bool IsServerFailure(const absl::Status& status);

// `status` with `advice` on a further line. It keeps its reason.
absl::Status WithAdvice(const absl::Status& status, absl::string_view advice);

}  // namespace benchwatch::client

#endif  // API_CLIENT_ERRORS_H_
