// The stable reason of an error, so that no program has to read its message.
#ifndef CORE_MODEL_REASON_H_
#define CORE_MODEL_REASON_H_

#include <string>

#include "absl/status/status.h"
#include "absl/strings/cord.h"
#include "absl/strings/string_view.h"

namespace benchwatch::model {

// The name of both the status payload and the gRPC trailer.
inline constexpr char kReasonKey[] = "benchwatch-reason";

inline absl::Status WithReason(absl::Status status, absl::string_view reason) {
  status.SetPayload(kReasonKey, absl::Cord(reason));
  return status;
}

// The name of the status code where no reason was given.
inline std::string ReasonOf(const absl::Status& status) {
  const auto reason = status.GetPayload(kReasonKey);
  return reason ? std::string(*reason)
                : absl::StatusCodeToString(status.code());
}

}  // namespace benchwatch::model

#endif  // CORE_MODEL_REASON_H_
