#include "clients/client/errors.h"

#include "absl/strings/cord.h"
#include "absl/strings/str_cat.h"

namespace benchwatch::client {
namespace {

constexpr absl::string_view kReasonPayload = "benchwatch/reason";

}  // namespace

absl::Status CallError(absl::StatusCode code, absl::string_view message,
                       absl::string_view reason) {
  absl::Status status(code, message);
  status.SetPayload(kReasonPayload, absl::Cord(reason));
  return status;
}

std::string ReasonOf(const absl::Status& status) {
  return std::string(status.GetPayload(kReasonPayload).value_or(absl::Cord()));
}

bool IsServerFailure(const absl::Status& status) {
  return status.GetPayload(kReasonPayload).has_value() &&
         !absl::IsInvalidArgument(status) && !absl::IsNotFound(status) &&
         !absl::IsAlreadyExists(status);
}

absl::Status WithAdvice(const absl::Status& status, absl::string_view advice) {
  absl::Status advised(status.code(),
                       absl::StrCat(status.message(), "\n", advice));
  if (const auto reason = status.GetPayload(kReasonPayload)) {
    advised.SetPayload(kReasonPayload, *reason);
  }
  return advised;
}

}  // namespace benchwatch::client
