#include "services/http_api/call.h"

#include <utility>

#include "absl/strings/str_cat.h"
#include "core/model/status_macros.h"

namespace benchwatch::http_api {

absl::Status Call::Admit(int requests) {
  ASSIGN_OR_RETURN(identity_, runtime_.authorizer.Admit(
                                  request_.token, request_.origin, requests));
  return absl::OkStatus();
}

absl::Status Call::Require(v1::Right right, absl::string_view project) {
  return runtime_.authorizer.Require(identity_, right, project);
}

absl::Status Call::CountTowards(const std::string& project) {
  account_ = caller().project.value_or(project);
  // No project's name has a space.
  if (account_.empty()) account_ = "host " + request_.origin;
  const bool anonymous = identity_.right == v1::RIGHT_NONE;
  return place_
      .emplace(anonymous ? resources_.anonymous_places : resources_.places,
               account_)
      .TryResize(1);
}

absl::StatusOr<client::Client> Call::Connect(const std::string& project) {
  return runtime_.ClientFor(project, request_.token, stream_.stop_token());
}

absl::Status Call::Append(const char* content_type, absl::string_view text) {
  constexpr size_t kPieceBytes = 256 << 10;
  unsent_.content_type = content_type;
  absl::StrAppend(&unsent_.body, text);
  if (unsent_.body.size() < kPieceBytes) return absl::OkStatus();
  return stream_.Write(WithApiHeaders(Rest()))
             ? absl::OkStatus()
             : absl::CancelledError("the client hung up");
}

runtime::HttpResponse Call::Rest() {
  return {200, unsent_.content_type, std::exchange(unsent_.body, {})};
}

runtime::HttpResponse WithApiHeaders(runtime::HttpResponse response) {
  response.headers.emplace_back("Cache-Control", "no-store");
  response.headers.emplace_back("Content-Security-Policy",
                                "default-src 'none'; frame-ancestors 'none'");
  response.headers.emplace_back("Cross-Origin-Resource-Policy", "same-origin");
  return response;
}

}  // namespace benchwatch::http_api
