// What a route's handler sees of HTTP.
#ifndef SERVICES_RUNTIME_HTTP_H_
#define SERVICES_RUNTIME_HTTP_H_

#include <functional>
#include <map>
#include <string>

#include "absl/status/status.h"
#include "services/web/server.h"

namespace benchwatch::runtime {

struct HttpRequest {
  // Decoded.
  std::multimap<std::string, std::string> query;
  // A bearer token, or for GET, HEAD and forms the password of basic
  // authentication. May be empty.
  std::string token;
  // The host that it came from.
  std::string origin;
  std::string method;
  std::string path;
  // By name in lower case.
  std::map<std::string, std::string> headers;

  // Empty if there is no such header.
  std::string Header(const std::string& name) const;
};

// With status 401 to a GET, the browser is asked for a password.
using HttpResponse = web::Response;

// Answers GET and HEAD.
struct HttpRoute {
  // Empty stands for every path that no other route has.
  std::string path;
  std::function<HttpResponse(const HttpRequest&)> handler;
  // True if it must never wait behind other routes.
  bool urgent = false;
  // In place of `handler`: answers any method, at all paths that start with
  // `path`, and may read a body. Its errors are JSON.
  std::function<HttpResponse(const HttpRequest&, web::Stream&)> stream_handler;
  // Beside `handler`: answers a form that a browser posts to `path`, once it is
  // certain that the form is on one of this server's pages.
  std::function<HttpResponse(const HttpRequest&, const web::Fields&)>
      form_handler;
};

// The HTTP status that stands for an error.
int HttpStatusOf(const absl::Status& status);

// The error's message as plain text.
HttpResponse PlainErrorResponse(const absl::Status& status);

// The error as a v1::ErrorResponse, on one line.
HttpResponse JsonErrorResponse(const absl::Status& status);

}  // namespace benchwatch::runtime

#endif  // SERVICES_RUNTIME_HTTP_H_
