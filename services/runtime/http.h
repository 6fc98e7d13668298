// What a page's handler sees of HTTP.
#ifndef SERVICES_RUNTIME_HTTP_H_
#define SERVICES_RUNTIME_HTTP_H_

#include <functional>
#include <map>
#include <string>
#include <utility>
#include <vector>

#include "absl/status/status.h"

namespace benchwatch::runtime {

struct HttpRequest {
  // Decoded.
  std::multimap<std::string, std::string> query;
  // A bearer token, or the password of basic authentication. May be empty.
  std::string token;
  // The host that it came from.
  std::string origin;
};

struct HttpResponse {
  // With 401, the browser is asked for a password.
  int status = 200;
  std::string content_type;
  std::string body;
  std::vector<std::pair<std::string, std::string>> headers;
};

// Answers GET and HEAD.
struct HttpRoute {
  std::string path;
  std::function<HttpResponse(const HttpRequest&)> handler;
};

// The HTTP status that stands for an error.
int HttpStatusOf(const absl::Status& status);

}  // namespace benchwatch::runtime

#endif  // SERVICES_RUNTIME_HTTP_H_
