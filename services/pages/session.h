// Who sent a request for a page or a form. Signing in keeps the token in a
// cookie, one for each project, so the server remembers nothing.
#ifndef SERVICES_PAGES_SESSION_H_
#define SERVICES_PAGES_SESSION_H_

#include <string>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "core/html/viewer.h"
#include "services/runtime/http.h"
#include "services/runtime/runtime.h"

namespace benchwatch::pages {

// Says in `viewer` who it is, and returns their token for calls of the API,
// which may be empty. That is the cookie's while it is valid, and else the
// request's own. It counts the request against the rate limit.
absl::StatusOr<std::string> IdentifyViewer(runtime::Runtime& runtime,
                                           const runtime::HttpRequest& request,
                                           const std::string& project,
                                           html::Viewer& viewer);

// These three return a value for the header Set-Cookie.
// An error unless `token` is the project's or the operator's.
absl::StatusOr<std::string> SignIn(runtime::Runtime& runtime,
                                   const runtime::HttpRequest& request,
                                   const std::string& project,
                                   const std::string& token);
std::string SignOut(const runtime::HttpRequest& request,
                    const std::string& project);
std::string RememberAuthor(const runtime::HttpRequest& request,
                           absl::string_view author);

}  // namespace benchwatch::pages

#endif  // SERVICES_PAGES_SESSION_H_
