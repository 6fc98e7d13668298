#include "services/http_api/api.h"

#include <algorithm>
#include <memory>
#include <mutex>
#include <utility>

#include "absl/strings/str_cat.h"
#include "core/model/reason.h"
#include "core/model/text.h"
#include "services/http_api/call.h"
#include "services/http_api/csv_routes.h"
#include "services/http_api/openapi.h"
#include "services/http_api/results_route.h"
#include "services/http_api/rpc_route.h"
#include "services/runtime/method_rules.h"
#include "storage/database/current_call.h"

namespace benchwatch::http_api {
namespace {

constexpr char kDescriptionPath[] = "/api/openapi.json";

std::vector<Route> ListRoutes(const std::vector<std::string>& services) {
  std::vector<Route> routes = {ResultsRoute(), HistoryCsvRoute(),
                               RunsCsvRoute()};
  for (const std::string& name : services) {
    const google::protobuf::ServiceDescriptor& service =
        *google::protobuf::DescriptorPool::generated_pool()->FindServiceByName(
            name);
    for (int i = 0; i < service.method_count(); ++i) {
      if (runtime::RulesOf(*service.method(i)).needs == v1::RIGHT_SERVICE)
        continue;
      routes.push_back(RpcRoute(*service.method(i)));
    }
  }
  return routes;
}

runtime::HttpResponse WrongMethod(const std::string& right_one) {
  runtime::HttpResponse response = runtime::JsonErrorResponse(model::WithReason(
      absl::InvalidArgumentError("this address takes only " + right_one),
      "WRONG_HTTP_METHOD"));
  response.status = 405;
  response.headers.emplace_back("Allow", right_one);
  return response;
}

// Rewords the errors whose remedy is another over HTTP.
absl::Status ForHttpCaller(const absl::Status& status,
                           const web::Stream& stream) {
  if (stream.stop_token().stop_requested()) {
    return absl::UnavailableError(
        "the server is stopping, or the connection was closed; repeat the "
        "request");
  }
  const std::string reason = model::ReasonOf(status);
  if (reason != "TOKEN_NEEDED") return status;
  return model::WithReason(
      {status.code(),
       "a token is needed; send it in the header Authorization: Bearer TOKEN"},
      reason);
}

class Api {
 public:
  Api(runtime::Runtime& runtime, std::vector<Route> routes)
      : runtime_(runtime), routes_(std::move(routes)) {}

  runtime::HttpResponse Serve(const runtime::HttpRequest& request,
                              web::Stream& stream) {
    if (request.path == kDescriptionPath) {
      if (request.method != "GET") return WrongMethod("GET");
      std::call_once(described_,
                     [this] { description_ = DescribeApi(routes_); });
      return {200, kJson, description_};
    }
    const auto route = std::ranges::find(routes_, request.path, &Route::path);
    if (route == routes_.end()) {
      return runtime::JsonErrorResponse(model::WithReason(
          absl::NotFoundError(absl::StrCat(
              "the API has no address ", model::Quote(request.path), "; ",
              kDescriptionPath, " lists those that it has")),
          "ROUTE_NOT_FOUND"));
    }
    if (request.method != route->method) return WrongMethod(route->method);
    // Ends this thread's waits for memory when no one waits for their outcome.
    storage::CurrentCall() = {.is_cancelled = [stop = stream.stop_token()] {
      return stop.stop_requested();
    }};
    Call call(runtime_, resources_, request, stream);
    absl::StatusOr<runtime::HttpResponse> response = route->serve(call);
    storage::CurrentCall() = {};
    if (response.ok()) return *std::move(response);
    return runtime::JsonErrorResponse(ForHttpCaller(response.status(), stream));
  }

 private:
  runtime::Runtime& runtime_;
  const std::vector<Route> routes_;
  Resources resources_;
  std::once_flag described_;
  std::string description_;
};

}  // namespace

runtime::HttpRoute MakeApiRoute(runtime::Runtime& runtime,
                                const std::vector<std::string>& services) {
  const auto api = std::make_shared<Api>(runtime, ListRoutes(services));
  return {.path = "/api/",
          .stream_handler = [api](const runtime::HttpRequest& request,
                                  web::Stream& stream) {
            return WithApiHeaders(api->Serve(request, stream));
          }};
}

}  // namespace benchwatch::http_api
