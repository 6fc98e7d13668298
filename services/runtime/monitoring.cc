#include "services/runtime/monitoring.h"

namespace benchwatch::runtime {

std::vector<HttpRoute> MakeMonitoringRoutes(Runtime& runtime) {
  const auto metrics = [&runtime](const HttpRequest& request) -> HttpResponse {
    if (const absl::Status allowed =
            runtime.authorizer.RequireMetrics(request.token);
        !allowed.ok()) {
      return PlainErrorResponse(allowed);
    }
    return {200, "text/plain; version=0.0.4",
            runtime.metrics.Scrape(runtime.database)};
  };
  const auto health = [&runtime](const HttpRequest&) -> HttpResponse {
    if (runtime.health_database.Ping().ok()) return {200, "text/plain", "ok\n"};
    return {503, "text/plain", "the database is unavailable\n"};
  };
  return {{"/metrics", metrics}, {"/healthz", health, /*urgent=*/true}};
}

}  // namespace benchwatch::runtime
