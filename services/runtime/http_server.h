// The HTTP port.
#ifndef SERVICES_RUNTIME_HTTP_SERVER_H_
#define SERVICES_RUNTIME_HTTP_SERVER_H_

#include <memory>
#include <thread>
#include <vector>

#include "absl/status/statusor.h"
#include "services/runtime/config.h"
#include "services/runtime/http.h"

namespace httplib {
class Server;
}  // namespace httplib

namespace benchwatch::runtime {

// Serves until it is destroyed.
class HttpServer {
 public:
  // Replaces a port of 0 in `address` by the one that was chosen.
  static absl::StatusOr<std::unique_ptr<HttpServer>> Start(
      const std::vector<HttpRoute>& routes, const Config& config,
      Address* address);
  ~HttpServer();

 private:
  explicit HttpServer(std::unique_ptr<httplib::Server> server);

  std::unique_ptr<httplib::Server> server_;
  std::jthread listener_;
};

}  // namespace benchwatch::runtime

#endif  // SERVICES_RUNTIME_HTTP_SERVER_H_
