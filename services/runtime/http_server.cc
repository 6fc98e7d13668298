#include "services/runtime/http_server.h"

#include <httplib.h>

#include <atomic>
#include <string>
#include <utility>

#include "absl/memory/memory.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"

namespace benchwatch::runtime {

absl::StatusOr<std::unique_ptr<HttpServer>> HttpServer::Start(
    Metrics& metrics, storage::Database& database, Address* address) {
  auto server = std::make_unique<httplib::Server>();
  server->Get("/metrics", [&](const httplib::Request&, httplib::Response& out) {
    out.set_content(metrics.Scrape(database), "text/plain; version=0.0.4");
  });
  server->Get("/healthz", [&](const httplib::Request&, httplib::Response& out) {
    const bool healthy = database.Ping().ok();
    out.status = healthy ? 200 : 503;
    out.set_content(healthy ? "ok\n" : "the database is unavailable\n",
                    "text/plain");
  });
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
