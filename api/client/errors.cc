#include "api/client/errors.h"

#include "absl/strings/str_cat.h"
#include "core/model/reason.h"

namespace benchwatch::client {

bool IsServerFailure(const absl::Status& status) {
  return status.GetPayload(model::kReasonKey).has_value() &&
         !absl::IsInvalidArgument(status) && !absl::IsNotFound(status) &&
         !absl::IsAlreadyExists(status);
}

absl::Status WithAdvice(const absl::Status& status, absl::string_view advice) {
  absl::Status advised(status.code(),
                       absl::StrCat(status.message(), "\n", advice));
  if (const auto reason = status.GetPayload(model::kReasonKey)) {
    advised.SetPayload(model::kReasonKey, *reason);
  }
  return advised;
}

}  // namespace benchwatch::client
