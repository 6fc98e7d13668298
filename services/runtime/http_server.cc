#include "services/runtime/http_server.h"

#include <memory>
#include <string>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/escaping.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "services/runtime/own_hosts.h"
#include "services/runtime/rate_limiter.h"
#include "storage/database/fair_pool.h"

namespace benchwatch::runtime {
namespace {

std::string HeaderOf(const web::Request& request, const std::string& name) {
  const auto found = request.headers.find(absl::AsciiStrToLower(name));
  return found == request.headers.end() ? "" : found->second;
}

std::string TokenOfRequest(const web::Request& request) {
  const std::string header = HeaderOf(request, "Authorization");
  absl::string_view value = header;
  if (absl::ConsumePrefix(&value, "Bearer ")) return std::string(value);
  std::string pair;
  if (!absl::ConsumePrefix(&value, "Basic ") ||
      !absl::Base64Unescape(value, &pair))
    return "";
  return pair.substr(pair.find(':') + 1);
}

HttpResponse ServeRoute(const HttpRoute& route, const Config& config,
                        const web::Request& request) {
  HttpResponse response = route.handler(
      {request.query, TokenOfRequest(request),
       OriginOfRequest(request.peer,
                       HeaderOf(request, config.client_address_header))});
  if (response.status == 401) {
    response.headers.emplace_back("WWW-Authenticate",
                                  "Basic realm=\"benchwatch\"");
  }
  return response;
}

// Shares the making of pages between projects.
class PageScheduler {
 public:
  explicit PageScheduler(int64_t most_pending)
      : pending_({.capacity = most_pending,
                  .busy_message = "too many pages are waiting"}) {}

  HttpResponse Serve(const HttpRoute& route, const Config& config,
                     const web::Request& request) {
    const auto named = request.query.find("project");
    const std::string project =
        named == request.query.end() ? "" : named->second;
    storage::FairPool::Share place(pending_, project);
    storage::FairPool::Share turn(running_, project);
    absl::Status status = place.TryResize(1);
    if (status.ok()) status = turn.Resize(1);
    return status.ok() ? ServeRoute(route, config, request)
                       : PlainErrorResponse(status);
  }

 private:
  storage::FairPool pending_;
  storage::FairPool running_{{.capacity = 8,
                              .busy_message = "too many pages are being made",
                              .longest_wait = absl::Seconds(30)}};
};

}  // namespace

absl::StatusOr<std::unique_ptr<web::Server>> StartHttpServer(
    const std::vector<HttpRoute>& routes, const Config& config,
    Authorizer& authorizer, Address* address) {
  web::ServerOptions options = {
      .host = std::string(
          absl::StripSuffix(absl::StripPrefix(address->host, "["), "]")),
      .port = address->port,
      .tls_cert = config.tls_cert,
      .tls_key = config.tls_key};
  // Requests wait for their turn on their workers, so each has one.
  options.limits.workers = options.limits.pending_requests;
  const auto turns = std::make_shared<PageScheduler>(options.limits.workers);
  const OwnHosts own_hosts(config, *address);
  for (const HttpRoute& route : routes) {
    const auto serve = [route, own_hosts, turns, &config,
                        &authorizer](const web::Request& request) {
      const absl::Status allowed = own_hosts.Has(HeaderOf(request, "Host"))
                                       ? absl::OkStatus()
                                       : authorizer.AdmitForeignHost();
      if (!allowed.ok()) return PlainErrorResponse(allowed);
      return route.urgent ? ServeRoute(route, config, request)
                          : turns->Serve(route, config, request);
    };
    options.routes[route.path] = {serve, route.urgent};
  }
  auto server = web::Server::Start(std::move(options));
  if (absl::IsFailedPrecondition(server.status())) {
    return absl::FailedPreconditionError(
        absl::StrCat("cannot listen on ", address->ToString(), " (",
                     server.status().message(),
                     "); if another program does, choose another --http"));
  }
  if (server.ok()) address->port = (*server)->port();
  return server;
}

}  // namespace benchwatch::runtime
