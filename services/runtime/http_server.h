// The HTTP port.
#ifndef SERVICES_RUNTIME_HTTP_SERVER_H_
#define SERVICES_RUNTIME_HTTP_SERVER_H_

#include <memory>
#include <vector>

#include "absl/status/statusor.h"
#include "services/runtime/authorizer.h"
#include "services/runtime/config.h"
#include "services/runtime/http.h"
#include "services/web/server.h"

namespace benchwatch::runtime {

// Replaces a port of 0 in `address` by the one that was chosen. `config` and
// `authorizer` must outlive the server.
absl::StatusOr<std::unique_ptr<web::Server>> StartHttpServer(
    const std::vector<HttpRoute>& routes, const Config& config,
    Authorizer& authorizer, web::ServerCertificate* certificate,
    Address* address);

}  // namespace benchwatch::runtime

#endif  // SERVICES_RUNTIME_HTTP_SERVER_H_
