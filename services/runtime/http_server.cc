#include "services/runtime/http_server.h"

#include <memory>
#include <string>
#include <utility>

#include "absl/strings/escaping.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "core/model/reason.h"
#include "services/runtime/own_hosts.h"
#include "services/runtime/rate_limiter.h"
#include "storage/database/fair_pool.h"

namespace benchwatch::runtime {
namespace {

bool OnlyReads(const HttpRequest& request) {
  return request.method == "GET" || request.method == "HEAD";
}

std::string TokenOfRequest(const HttpRequest& request) {
  const std::string header = request.Header("Authorization");
  const auto [scheme, value] = std::pair<std::string, std::string>(
      absl::StrSplit(header, absl::MaxSplits(' ', 1)));
  if (absl::EqualsIgnoreCase(scheme, "Bearer")) return value;
  // A browser remembers a password, and sends it whichever site asks it to.
  std::string pair;
  if (!OnlyReads(request) || !absl::EqualsIgnoreCase(scheme, "Basic") ||
      !absl::Base64Unescape(value, &pair)) {
    return "";
  }
  return pair.substr(pair.find(':') + 1);
}

HttpRequest ReadRequest(const web::Request& raw, const Config& config) {
  HttpRequest request = {.query = raw.query,
                         .method = raw.method,
                         .path = raw.path,
                         .headers = raw.headers};
  request.token = TokenOfRequest(request);
  request.origin =
      OriginOfRequest(raw.peer, request.Header(config.client_address_header));
  return request;
}

// Browsers send Origin with every POST, and over HTTPS or to loopback also
// Sec-Fetch-Site. A page can neither set nor remove them. Other programs send
// neither.
bool IsFromAnotherSite(const HttpRequest& request) {
  if (const std::string site = request.Header("Sec-Fetch-Site");
      !site.empty()) {
    return site != "same-origin" && site != "none";
  }
  const std::string host = request.Header("Host");
  const std::string origin = request.Header("Origin");
  return !origin.empty() && origin != "http://" + host &&
         origin != "https://" + host;
}

// Refuses what a web site may have made its visitor's browser send.
absl::Status RefuseForgery(const HttpRequest& request,
                           const OwnHosts& own_hosts, Authorizer& authorizer) {
  if (!OnlyReads(request) && IsFromAnotherSite(request)) {
    return model::WithReason(
        absl::PermissionDeniedError(
            "a web page of another site may not post here; send the request "
            "from a program, without the header Origin"),
        "CROSS_SITE_REQUEST");
  }
  return own_hosts.Has(request.Header("Host")) ? absl::OkStatus()
                                               : authorizer.AdmitForeignHost();
}

HttpResponse WithChallenge(const HttpRequest& request, HttpResponse response) {
  if (response.status == 401) {
    response.headers.emplace_back(
        "WWW-Authenticate",
        absl::StrCat(OnlyReads(request) ? "Basic" : "Bearer",
                     " realm=\"benchwatch\""));
  }
  return response;
}

// Shares the making of pages between projects.
class PageScheduler {
 public:
  explicit PageScheduler(int64_t most_pending)
      : pending_({.capacity = most_pending,
                  .busy_message = "too many pages are waiting"}) {}

  HttpResponse Serve(const HttpRoute& route, const HttpRequest& request) {
    const auto named = request.query.find("project");
    const std::string project =
        named == request.query.end() ? "" : named->second;
    storage::FairPool::Share place(pending_, project);
    storage::FairPool::Share turn(running_, project);
    absl::Status status = place.TryResize(1);
    if (status.ok()) status = turn.Resize(1);
    return status.ok() ? route.handler(request) : PlainErrorResponse(status);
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
    Authorizer& authorizer, web::ServerCertificate* certificate,
    Address* address) {
  web::ServerOptions options = {
      .host = std::string(
          absl::StripSuffix(absl::StripPrefix(address->host, "["), "]")),
      .port = address->port,
      .certificate = certificate};
  // Requests wait for their turn on their workers, so each has one.
  options.limits.workers = options.limits.pending_requests;
  const auto turns = std::make_shared<PageScheduler>(options.limits.workers);
  const OwnHosts own_hosts(config, *address);
  for (const HttpRoute& route : routes) {
    if (route.stream_handler) {
      options.stream_handlers[route.path] = [route, own_hosts, &config,
                                             &authorizer](
                                                const web::Request& raw,
                                                web::Stream& stream) {
        const HttpRequest request = ReadRequest(raw, config);
        const absl::Status allowed =
            RefuseForgery(request, own_hosts, authorizer);
        if (!allowed.ok()) return JsonErrorResponse(allowed);
        return WithChallenge(request, route.stream_handler(request, stream));
      };
      continue;
    }
    const auto serve = [route, own_hosts, turns, &config,
                        &authorizer](const web::Request& raw) {
      const HttpRequest request = ReadRequest(raw, config);
      const absl::Status allowed =
          RefuseForgery(request, own_hosts, authorizer);
      if (!allowed.ok()) return PlainErrorResponse(allowed);
      return WithChallenge(request, route.urgent
                                        ? route.handler(request)
                                        : turns->Serve(route, request));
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
