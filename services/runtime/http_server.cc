#include "services/runtime/http_server.h"

#include <memory>
#include <string>
#include <utility>

#include "absl/functional/function_ref.h"
#include "absl/strings/escaping.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "core/model/reason.h"
#include "core/model/status_macros.h"
#include "services/runtime/own_hosts.h"
#include "services/runtime/rate_limiter.h"
#include "services/runtime/request_source.h"
#include "storage/database/fair_pool.h"

namespace benchwatch::runtime {
namespace {

bool OnlyReads(const HttpRequest& request) {
  return request.method == "GET" || request.method == "HEAD";
}

std::string TokenOfRequest(const HttpRequest& request, bool takes_password) {
  const std::string header = request.Header("Authorization");
  const auto [scheme, value] = std::pair<std::string, std::string>(
      absl::StrSplit(header, absl::MaxSplits(' ', 1)));
  if (absl::EqualsIgnoreCase(scheme, "Bearer")) return value;
  std::string pair;
  if (!takes_password || !absl::EqualsIgnoreCase(scheme, "Basic") ||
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
  // A browser remembers a password, and sends it whichever site asks it to.
  request.token = TokenOfRequest(request, OnlyReads(request));
  request.origin =
      OriginOfRequest(raw.peer, request.Header(config.client_address_header));
  return request;
}

// Refuses what a web site may have made its visitor's browser send.
absl::Status RefuseForgery(const HttpRequest& request, const Config& config,
                           const OwnHosts& own_hosts, Authorizer& authorizer) {
  if (!OnlyReads(request) && SourceOfRequest(request, config.public_url) ==
                                 RequestSource::kOtherSite) {
    return model::WithReason(
        absl::PermissionDeniedError(
            "a web page of another site may not post here; send the request "
            "from a program, without the header Origin"),
        "CROSS_SITE_REQUEST");
  }
  return own_hosts.Has(request.Header("Host")) ? absl::OkStatus()
                                               : authorizer.AdmitForeignHost();
}

// A form acts with what the browser remembers, so doubt about its source is
// enough to refuse it.
absl::Status RequireOwnPage(const HttpRequest& request, const Config& config) {
  if (SourceOfRequest(request, config.public_url) == RequestSource::kOwnPage)
    return absl::OkStatus();
  return absl::PermissionDeniedError(
      "Nothing was saved: this form did not come from one of this server's "
      "own pages.\nIf it did, a proxy hides that. It must pass on the header "
      "Origin, and the server's public_url must be the address in your "
      "browser.");
}

absl::StatusOr<web::Fields> ReceiveForm(web::Stream& stream) {
  constexpr size_t kLargestForm = 64 << 10;
  std::string body;
  while (true) {
    ASSIGN_OR_RETURN(const absl::string_view piece, stream.Read());
    if (piece.empty()) return web::DecodeFields(body);
    absl::StrAppend(&body, piece);
    if (body.size() > kLargestForm) {
      return model::WithReason(
          absl::InvalidArgumentError("Nothing was saved: the form holds more "
                                     "than 64 KiB. Go back, and shorten it."),
          "REQUEST_TOO_LARGE");
    }
  }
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

  HttpResponse Serve(
      const HttpRequest& request,
      absl::FunctionRef<HttpResponse(const HttpRequest&)> handler) {
    const auto named = request.query.find("project");
    const std::string project =
        named == request.query.end() ? "" : named->second;
    storage::FairPool::Share place(pending_, project);
    storage::FairPool::Share turn(running_, project);
    absl::Status status = place.TryResize(1);
    if (status.ok()) status = turn.Resize(1);
    return status.ok() ? handler(request) : PlainErrorResponse(status);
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
            RefuseForgery(request, config, own_hosts, authorizer);
        if (!allowed.ok()) return JsonErrorResponse(allowed);
        return WithChallenge(request, route.stream_handler(request, stream));
      };
      continue;
    }
    const auto serve = [route, own_hosts, turns, &config,
                        &authorizer](const web::Request& raw) {
      const HttpRequest request = ReadRequest(raw, config);
      const absl::Status allowed =
          RefuseForgery(request, config, own_hosts, authorizer);
      if (!allowed.ok()) return PlainErrorResponse(allowed);
      return WithChallenge(request, route.urgent
                                        ? route.handler(request)
                                        : turns->Serve(request, route.handler));
    };
    options.routes[route.path] = {serve, route.urgent};
    if (!route.form_handler) continue;
    options.routes[route.path].post_handler =
        [route, own_hosts, turns, &config, &authorizer](const web::Request& raw,
                                                        web::Stream& stream) {
          HttpRequest request = ReadRequest(raw, config);
          absl::Status allowed = RequireOwnPage(request, config);
          if (allowed.ok())
            allowed = RefuseForgery(request, config, own_hosts, authorizer);
          if (!allowed.ok()) return PlainErrorResponse(allowed);
          request.token = TokenOfRequest(request, /*takes_password=*/true);
          const absl::StatusOr<web::Fields> form = ReceiveForm(stream);
          if (!form.ok()) return PlainErrorResponse(form.status());
          return turns->Serve(request, [&](const HttpRequest& admitted) {
            return route.form_handler(admitted, *form);
          });
        };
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
