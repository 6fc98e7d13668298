// One server process: its services, its ports and its relay.
#ifndef SERVICES_DAEMON_DAEMON_H_
#define SERVICES_DAEMON_DAEMON_H_

#include <memory>
#include <string>
#include <thread>
#include <vector>

#include "absl/status/statusor.h"
#include "grpcpp/server.h"
#include "services/alerting/replies/receiver.h"
#include "services/runtime/authorizing_proxy.h"
#include "services/runtime/config.h"
#include "services/runtime/grpc_server.h"
#include "services/runtime/http_server.h"
#include "services/runtime/runtime.h"
#include "services/web/server_certificate.h"

namespace benchwatch::daemon {

// InvalidArgument for settings that are malformed or contradict each other.
absl::Status ValidateConfig(const runtime::Config& config);

// Serves until it is destroyed, which lets running calls finish first.
class Daemon {
 public:
  // Migrates the database, which `config` must name, and starts to serve.
  // InvalidArgument where only other settings can help.
  static absl::StatusOr<std::unique_ptr<Daemon>> Start(
      const runtime::Config& config);
  ~Daemon();

  const runtime::Address& grpc_address() const { return grpc_address_; }
  const runtime::Address& http_address() const { return http_address_; }
  const std::vector<runtime::HttpRoute>& routes() const { return routes_; }

  // Call about once a second: tells the other processes that this one lives,
  // and health checks whether the database does. Takes up a renewed
  // certificate, and looks for replies that an outage may have hidden.
  void Heartbeat();

 private:
  explicit Daemon(const runtime::Config& config) : runtime_(config) {}

  absl::Status RefuseOpenAccess();
  absl::Status ServeGrpc();
  absl::Status ServeHttp();
  void ReloadCertificate();
  void SetHealth(bool serving);

  runtime::Runtime runtime_;
  // Null without TLS.
  std::unique_ptr<web::ServerCertificate> certificate_;
  // Of the last reload, so that the log has each error once.
  absl::Status certificate_status_;
  runtime::Services services_;
  runtime::AuthorizingProxy proxy_{runtime_};
  alerting::WebhookReceiver webhooks_{runtime_};
  // The full names of those that are not forwarded.
  std::vector<std::string> own_services_;
  std::vector<runtime::HttpRoute> routes_;
  runtime::Address grpc_address_;
  runtime::Address http_address_;
  std::unique_ptr<grpc::Server> handlers_;
  std::unique_ptr<runtime::GrpcServer> grpc_;
  std::unique_ptr<web::Server> http_;
  std::jthread retention_;
  bool database_up_ = true;
};

}  // namespace benchwatch::daemon

#endif  // SERVICES_DAEMON_DAEMON_H_
