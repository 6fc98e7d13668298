// One HTTP request to another server. No error holds the URL, which can be a
// secret.
#ifndef SERVICES_OUTBOUND_HTTP_H_
#define SERVICES_OUTBOUND_HTTP_H_

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/time/time.h"

namespace benchwatch::outbound {

struct HttpRequest {
  std::string method;
  std::string url;
  // Each as "Name: value".
  std::vector<std::string> headers;
  // JSON, or empty.
  std::string body;
  absl::Duration timeout = absl::Seconds(20);
};

struct HttpResponse {
  int status = 0;
  // By their names in lower case.
  std::map<std::string, std::string> headers;
  std::string body;
  // For a redirect: the whole address that it leads to.
  std::string location;

  bool ok() const { return status / 100 == 2; }
  // Empty if there is none.
  std::string Header(const std::string& name) const;
  // The header's value, if it is a date.
  std::optional<absl::Time> Date(const std::string& name) const;
};

// Follows no redirect. Unavailable if there is no whole answer in time.
absl::StatusOr<HttpResponse> Exchange(const HttpRequest& request,
                                      const std::string& ca_file);

// Whether both are URLs, with the same scheme, host and port.
bool HaveSameOrigin(const std::string& first, const std::string& second);

}  // namespace benchwatch::outbound

#endif  // SERVICES_OUTBOUND_HTTP_H_
