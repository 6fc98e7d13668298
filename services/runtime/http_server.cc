#include "services/runtime/http_server.h"

#include <httplib.h>

#include <atomic>
#include <string>
#include <utility>

#include "absl/memory/memory.h"
#include "absl/strings/escaping.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "services/runtime/rate_limiter.h"

namespace benchwatch::runtime {
namespace {

std::string TokenOfRequest(const httplib::Request& request) {
  const std::string header = request.get_header_value("Authorization");
  absl::string_view value = header;
  if (absl::ConsumePrefix(&value, "Bearer ")) return std::string(value);
  std::string pair;
  if (!absl::ConsumePrefix(&value, "Basic ") ||
      !absl::Base64Unescape(value, &pair))
    return "";
  return pair.substr(pair.find(':') + 1);
}

void ServeRoute(const HttpRoute& route, const std::string& address_header,
                const httplib::Request& request, httplib::Response& out) {
  const HttpResponse response = route.handler(
      {request.params, TokenOfRequest(request),
       OriginOfRequest(request.remote_addr,
                       request.get_header_value(address_header))});
  out.status = response.status;
  out.set_content(response.body, response.content_type);
  for (const auto& [name, value] : response.headers)
    out.set_header(name, value);
  out.set_header("X-Content-Type-Options", "nosniff");
  if (response.status == 401)
    out.set_header("WWW-Authenticate", "Basic realm=\"benchwatch\"");
}

}  // namespace

absl::StatusOr<std::unique_ptr<HttpServer>> HttpServer::Start(
    const std::vector<HttpRoute>& routes, const Config& config,
    Address* address) {
  std::unique_ptr<httplib::Server> server =
      config.tls_cert.empty()
          ? std::make_unique<httplib::Server>()
          : std::make_unique<httplib::SSLServer>(config.tls_cert.c_str(),
                                                 config.tls_key.c_str());
  if (!server->is_valid()) {
    return absl::InvalidArgumentError(absl::StrCat(
        config.tls_cert, " and ", config.tls_key,
        " cannot be read, or are not a PEM certificate and its key"));
  }
  for (const HttpRoute& route : routes) {
    server->Get(route.path,
                [route, header = config.client_address_header](
                    const httplib::Request& request, httplib::Response& out) {
                  ServeRoute(route, header, request, out);
                });
  }
  server->set_payload_max_length(0);
  // An idle connection holds up a stop for this many seconds.
  server->set_keep_alive_timeout(1);
  // The default would also let a second server share the port.
  server->set_socket_options([](socket_t socket) {
    const int on = 1;
    setsockopt(socket, SOL_SOCKET, SO_REUSEADDR, &on, sizeof on);
  });

  const std::string host(
      absl::StripSuffix(absl::StripPrefix(address->host, "["), "]"));
  const int port = address->port == 0 ? server->bind_to_any_port(host)
                   : server->bind_to_port(host, address->port) ? address->port
                                                               : -1;
  if (port <= 0) {
    return absl::FailedPreconditionError(
        absl::StrCat("cannot listen on ", address->ToString(),
                     "; if another program does, choose another --http"));
  }
  address->port = port;
  return absl::WrapUnique(new HttpServer(std::move(server)));
}

HttpServer::HttpServer(std::unique_ptr<httplib::Server> server)
    : server_(std::move(server)) {
  const auto ended = std::make_shared<std::atomic<bool>>(false);
  listener_ = std::jthread([this, ended] {
    server_->listen_after_bind();
    *ended = true;
  });
  // A stop before the listener runs would be lost.
  while (!server_->is_running() && !*ended) std::this_thread::yield();
}

HttpServer::~HttpServer() { server_->stop(); }

}  // namespace benchwatch::runtime
