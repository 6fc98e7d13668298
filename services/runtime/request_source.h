// Tells which web site made a browser send a request.
//
// Browsers send Origin with every POST, and over HTTPS or to loopback also
// Sec-Fetch-Site. A page can neither set nor remove them. Other programs send
// neither.
#ifndef SERVICES_RUNTIME_REQUEST_SOURCE_H_
#define SERVICES_RUNTIME_REQUEST_SOURCE_H_

#include "absl/strings/string_view.h"
#include "services/runtime/http.h"

namespace benchwatch::runtime {

enum class RequestSource {
  kOwnPage,
  kOtherSite,
  // A program, or a browser behind a proxy that drops both headers.
  kUnknown,
};

// `public_url` may be empty. Its origin is the server's own, whichever Host a
// proxy sends.
RequestSource SourceOfRequest(const HttpRequest& request,
                              absl::string_view public_url);

}  // namespace benchwatch::runtime

#endif  // SERVICES_RUNTIME_REQUEST_SOURCE_H_
