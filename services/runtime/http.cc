#include "services/runtime/http.h"

#include "absl/strings/str_cat.h"

namespace benchwatch::runtime {

int HttpStatusOf(const absl::Status& status) {
  switch (status.code()) {
    case absl::StatusCode::kInvalidArgument:
      return 400;
    case absl::StatusCode::kUnauthenticated:
      return 401;
    case absl::StatusCode::kPermissionDenied:
      return 403;
    case absl::StatusCode::kNotFound:
      return 404;
    case absl::StatusCode::kResourceExhausted:
      return 429;
    case absl::StatusCode::kUnavailable:
    case absl::StatusCode::kDeadlineExceeded:
      return 503;
    default:
      return 500;
  }
}

HttpResponse PlainErrorResponse(const absl::Status& status) {
  return {HttpStatusOf(status), "text/plain",
          absl::StrCat(status.message(), "\n")};
}

}  // namespace benchwatch::runtime
