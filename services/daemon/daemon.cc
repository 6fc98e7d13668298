#include "services/daemon/daemon.h"

#include <algorithm>
#include <utility>

#include "absl/algorithm/container.h"
#include "absl/memory/memory.h"
#include "absl/strings/str_cat.h"
#include "absl/time/clock.h"
#include "benchwatch/v1/access.grpc.pb.h"
#include "benchwatch/v1/alerting.grpc.pb.h"
#include "benchwatch/v1/curation.grpc.pb.h"
#include "benchwatch/v1/ingestion.grpc.pb.h"
#include "benchwatch/v1/setup.grpc.pb.h"
#include "benchwatch/v1/statistics.grpc.pb.h"
#include "benchwatch/v1/transfer.grpc.pb.h"
#include "benchwatch/v1/triage.grpc.pb.h"
#include "core/model/text.h"
#include "services/alerting/service.h"
#include "services/http_api/api.h"
#include "services/ingestion/access_service.h"
#include "services/ingestion/curation_service.h"
#include "services/ingestion/retention.h"
#include "services/ingestion/service.h"
#include "services/ingestion/transfer_service.h"
#include "services/pages/routes.h"
#include "services/runtime/grpc_server.h"
#include "services/runtime/log.h"
#include "services/runtime/monitoring.h"
#include "services/runtime/own_hosts.h"
#include "services/setup/service.h"
#include "services/setup/static_clients.h"
#include "services/statistics/service.h"
#include "services/statistics/triage_service.h"
#include "storage/findings/reporting.h"
#include "storage/migrations/migrate.h"

namespace benchwatch::daemon {
namespace {

using ::benchwatch::runtime::kDefaultHttp;
using ::benchwatch::runtime::kDefaultListen;
using ::benchwatch::runtime::Log;
using ::benchwatch::runtime::Severity;

struct ServiceEntry {
  // As --services calls it.
  absl::string_view name;
  const char* full_name;
  std::unique_ptr<grpc::Service> (*make)(runtime::Runtime&);
  // The generated base class, for reflection to list.
  std::unique_ptr<grpc::Service> (*make_unimplemented)();
};

template <typename Api>
constexpr ServiceEntry Entry(absl::string_view name,
                             decltype(ServiceEntry::make) make) {
  return {name, Api::service_full_name(), make,
          []() -> std::unique_ptr<grpc::Service> {
            return std::make_unique<typename Api::Service>();
          }};
}

constexpr ServiceEntry kServices[] = {
    Entry<v1::IngestionService>("ingestion", ingestion::MakeService),
    Entry<v1::AccessService>("ingestion", ingestion::MakeAccessService),
    Entry<v1::CurationService>("ingestion", ingestion::MakeCurationService),
    Entry<v1::TransferService>("ingestion", ingestion::MakeTransferService),
    Entry<v1::SetupService>("ingestion", setup::MakeService),
    Entry<v1::TriageService>("statistics", statistics::MakeTriageService),
    Entry<v1::StatisticsService>("statistics", statistics::MakeService),
    Entry<v1::AlertingService>("alerting", alerting::MakeService),
};

absl::StatusOr<runtime::Address> AddressOr(const std::string& text,
                                           const char* fallback) {
  return runtime::ParseAddress(text.empty() ? fallback : text);
}

bool Runs(const runtime::Config& config, absl::string_view service) {
  return config.services.empty() ||
         absl::c_linear_search(config.services, service);
}

std::string ReachableAddress(runtime::Address address) {
  const std::string machine = runtime::MachineName();
  if (address.IsWildcard() && !machine.empty()) address.host = machine;
  return address.ToString();
}

}  // namespace

absl::Status ValidateConfig(const runtime::Config& config) {
  for (const absl::string_view name : config.services) {
    if (std::ranges::count(kServices, name, &ServiceEntry::name) == 0) {
      return absl::InvalidArgumentError(
          absl::StrCat("there is no service ", model::Quote(name),
                       "; choose from ingestion, statistics and alerting"));
    }
  }
  for (const runtime::ForgeAccount& forge : config.forges) {
    if (Runs(config, "alerting") && !forge.access.HasCredential()) {
      return absl::InvalidArgumentError(
          "each [[forge]] needs token_file or token_env, or for a GitHub App "
          "app_id and app_key_file");
    }
  }
  if (config.tls_cert.empty() != config.tls_key.empty()) {
    return absl::InvalidArgumentError("give both --tls-cert and --tls-key");
  }
  if (!config.public_url.empty() &&
      !config.public_url.starts_with("https://") &&
      !config.public_url.starts_with("http://")) {
    return absl::InvalidArgumentError(
        "--public-url must start with https:// or http://");
  }
  RETURN_IF_ERROR(
      At("listen", AddressOr(config.listen, kDefaultListen).status()));
  RETURN_IF_ERROR(At("http", AddressOr(config.http, kDefaultHttp).status()));
  return At("advertise", AddressOr(config.advertise, kDefaultListen).status());
}

absl::StatusOr<std::unique_ptr<Daemon>> Daemon::Start(
    const runtime::Config& config) {
  auto daemon = absl::WrapUnique(new Daemon(config));
  ASSIGN_OR_RETURN(daemon->grpc_address_,
                   AddressOr(config.listen, kDefaultListen));
  ASSIGN_OR_RETURN(daemon->http_address_, AddressOr(config.http, kDefaultHttp));
  if (!config.tls_cert.empty()) {
    ASSIGN_OR_RETURN(
        daemon->certificate_,
        web::ServerCertificate::Load(config.tls_cert, config.tls_key));
  }
  RETURN_IF_ERROR(daemon->runtime_.peers.Prepare(config));
  RETURN_IF_ERROR(
      storage::Migrate(daemon->runtime_.database, [](int64_t runs_left) {
        runtime::Log(runtime::Severity::kInfo, "converting stored runs",
                     {{"runs_left", runs_left}});
      }));
  RETURN_IF_ERROR(daemon->RefuseOpenAccess());
  RETURN_IF_ERROR(
      storage::SavePublicUrl(daemon->runtime_.database, config.public_url));
  setup::KeepClients(config);
  RETURN_IF_ERROR(daemon->ServeHttp());
  RETURN_IF_ERROR(daemon->ServeGrpc());
  daemon->Heartbeat();
  daemon->runtime_.relay.Start();
  if (Runs(config, "ingestion"))
    daemon->retention_ = ingestion::StartRetention(daemon->runtime_);
  return daemon;
}

Daemon::~Daemon() {
  if (!grpc_) return;
  SetHealth(false);
  runtime_.relay.Stop();
  http_.reset();
  // The others forget this process soon in any case.
  runtime_.peers.Leave().IgnoreError();
  const auto deadline = absl::ToChronoTime(absl::Now() + absl::Seconds(5));
  grpc_->server().Shutdown(deadline);
  handlers_->Shutdown(deadline);
}

absl::Status Daemon::RefuseOpenAccess() {
  if (grpc_address_.IsLoopback() && http_address_.IsLoopback())
    return absl::OkStatus();
  const std::string address =
      (grpc_address_.IsLoopback() ? http_address_ : grpc_address_).ToString();
  ASSIGN_OR_RETURN(const bool checks_tokens,
                   runtime_.authorizer.ChecksTokens());
  if (!checks_tokens && !runtime_.config.allow_anonymous) {
    return absl::InvalidArgumentError(absl::StrCat(
        "anyone who can reach ", address,
        " could read and change all projects; require tokens with "
        "--operator-token-file, or accept this with --allow-anonymous"));
  }
  if (checks_tokens && runtime_.config.tls_cert.empty()) {
    Log(Severity::kWarning,
        "tokens cross the network unencrypted, unless a proxy adds TLS",
        {{"address", address}});
  }
  return absl::OkStatus();
}

absl::Status Daemon::ServeGrpc() {
  const runtime::Config& config = runtime_.config;
  for (const ServiceEntry& entry : kServices) {
    if (Runs(config, entry.name)) {
      services_.push_back(entry.make(runtime_));
      own_services_.emplace_back(entry.full_name);
    }
  }
  handlers_ = runtime::StartHandlers(services_);
  const auto inward =
      handlers_->InProcessChannel(runtime::PeerChannelArguments());
  runtime::Services listed;
  for (const ServiceEntry& entry : kServices) {
    proxy_.AddService(entry.full_name,
                      Runs(config, entry.name) ? inward : nullptr);
    listed.push_back(entry.make_unimplemented());
  }
  const auto serve = [this](runtime::IncomingCall& call) {
    proxy_.Serve(call);
  };
  ASSIGN_OR_RETURN(
      grpc_, runtime::GrpcServer::Start(serve, std::move(listed),
                                        certificate_.get(), &grpc_address_));
  runtime_.peers.Join(
      config.advertise.empty() ? ReachableAddress(grpc_address_)
                               : config.advertise,
      own_services_,
      grpc_->server().InProcessChannel(runtime::PeerChannelArguments()));
  return absl::OkStatus();
}

absl::Status Daemon::ServeHttp() {
  std::vector<std::string> services;
  for (const ServiceEntry& entry : kServices)
    services.emplace_back(entry.full_name);
  routes_ = pages::MakeRoutes(runtime_);
  routes_.push_back(http_api::MakeApiRoute(runtime_, services));
  routes_.push_back(webhooks_.MakeRoute());
  std::ranges::move(runtime::MakeMonitoringRoutes(runtime_),
                    std::back_inserter(routes_));
  std::ranges::move(setup::MakeClientRoutes(runtime_.config),
                    std::back_inserter(routes_));
  const auto start = [this] {
    return runtime::StartHttpServer(routes_, runtime_.config,
                                    runtime_.authorizer, certificate_.get(),
                                    &http_address_);
  };
  auto started = start();
  // Several processes on one machine need no port that nobody asked for.
  if (!started.ok() && runtime_.config.http.empty()) {
    http_address_.port = 0;
    started = start();
  }
  ASSIGN_OR_RETURN(http_, std::move(started));
  return absl::OkStatus();
}

void Daemon::ReloadCertificate() {
  const absl::StatusOr<bool> renewed = certificate_->Reload();
  if (renewed.value_or(false)) {
    Log(Severity::kInfo, "serving a renewed certificate");
  } else if (!renewed.ok() && renewed.status() != certificate_status_) {
    Log(Severity::kWarning, "still serving the previous certificate",
        {{"error", renewed.status().message()}});
  }
  certificate_status_ = renewed.status();
}

void Daemon::Heartbeat() {
  if (certificate_) ReloadCertificate();
  const absl::Status status = runtime_.peers.Heartbeat();
  if (database_up_ && !status.ok()) {
    Log(Severity::kError, "the database fails", {{"error", status.message()}});
  } else if (!database_up_ && status.ok()) {
    Log(Severity::kInfo, "the database is back");
  }
  database_up_ = status.ok();
  SetHealth(database_up_);
  if (database_up_) webhooks_.CatchUp();
}

void Daemon::SetHealth(bool serving) {
  grpc::HealthCheckServiceInterface& health =
      *grpc_->server().GetHealthCheckService();
  health.SetServingStatus("", serving);
  for (const std::string& service : own_services_) {
    health.SetServingStatus(service, serving);
  }
}

}  // namespace benchwatch::daemon
