#include "services/runtime/http.h"

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "benchwatch/v1/http.pb.h"
#include "core/model/json.h"
#include "core/model/reason.h"
#include "core/model/text.h"

namespace benchwatch::runtime {

std::string HttpRequest::Header(const std::string& name) const {
  const auto found = headers.find(absl::AsciiStrToLower(name));
  return found == headers.end() ? "" : found->second;
}

int HttpStatusOf(const absl::Status& status) {
  switch (status.code()) {
    case absl::StatusCode::kInvalidArgument:
      return model::ReasonOf(status).ends_with("_TOO_LARGE") ? 413 : 400;
    case absl::StatusCode::kUnauthenticated:
      return 401;
    case absl::StatusCode::kPermissionDenied:
      return 403;
    case absl::StatusCode::kNotFound:
      return 404;
    case absl::StatusCode::kAlreadyExists:
    case absl::StatusCode::kFailedPrecondition:
    case absl::StatusCode::kAborted:
      return 409;
    case absl::StatusCode::kResourceExhausted:
      return 429;
    case absl::StatusCode::kCancelled:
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

HttpResponse JsonErrorResponse(const absl::Status& status) {
  v1::ErrorResponse body;
  v1::ErrorResponse::Error& error = *body.mutable_error();
  error.set_code(absl::StatusCodeToString(status.code()));
  error.set_reason(model::ReasonOf(status));
  error.set_message(model::ToStorableText(status.message()));
  return {HttpStatusOf(status), "application/json", model::ToJson(body) + "\n"};
}

}  // namespace benchwatch::runtime
