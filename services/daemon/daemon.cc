#include "services/daemon/daemon.h"

#include <unistd.h>

#include <algorithm>
#include <climits>

#include "absl/algorithm/container.h"
#include "absl/memory/memory.h"
#include "absl/strings/str_cat.h"
#include "absl/time/clock.h"
#include "core/model/text.h"
#include "services/alerting/service.h"
#include "services/ingestion/service.h"
#include "services/runtime/forwarder.h"
#include "services/runtime/grpc_server.h"
#include "services/runtime/log.h"
#include "services/statistics/service.h"
#include "storage/migrate.h"

namespace benchwatch::daemon {
namespace {

using ::benchwatch::runtime::Log;
using ::benchwatch::runtime::Severity;

struct ServiceEntry {
  absl::string_view name;
  const char* full_name;
  std::unique_ptr<grpc::Service> (*make)(runtime::Runtime&);
};

constexpr ServiceEntry kServices[] = {
    {"ingestion", "benchwatch.v1.IngestionService", ingestion::MakeService},
    {"statistics", "benchwatch.v1.StatisticsService", statistics::MakeService},
    {"alerting", "benchwatch.v1.AlertingService", alerting::MakeService},
};

absl::StatusOr<runtime::Address> AddressOr(const std::string& text,
                                           const char* fallback) {
  return runtime::ParseAddress(text.empty() ? fallback : text);
}

std::string ReachableAddress(runtime::Address address) {
  char host[HOST_NAME_MAX + 1] = {};
  if (address.IsWildcard() && gethostname(host, HOST_NAME_MAX) == 0) {
    address.host = host;
  }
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
  RETURN_IF_ERROR(
      At("listen", AddressOr(config.listen, kDefaultListen).status()));
  RETURN_IF_ERROR(At("http", AddressOr(config.http, kDefaultHttp).status()));
  return At("advertise", AddressOr(config.advertise, kDefaultListen).status());
}

absl::StatusOr<std::unique_ptr<Daemon>> Daemon::Start(
    const runtime::Config& config) {
  auto daemon = absl::WrapUnique(new Daemon(config));
  RETURN_IF_ERROR(storage::Migrate(daemon->runtime_.database));
  RETURN_IF_ERROR(daemon->ServeHttp(config));
  RETURN_IF_ERROR(daemon->ServeGrpc(config));
  daemon->Heartbeat();
  daemon->runtime_.relay.Start();
  return daemon;
}

Daemon::~Daemon() {
  if (!grpc_) return;
  SetHealth(false);
  runtime_.relay.Stop();
  // The others forget this process soon in any case.
  runtime_.peers.Leave().IgnoreError();
  grpc_->Shutdown(absl::ToChronoTime(absl::Now() + absl::Seconds(5)));
}

absl::Status Daemon::ServeGrpc(const runtime::Config& config) {
  for (const ServiceEntry& entry : kServices) {
    if (config.services.empty() ||
        absl::c_linear_search(config.services, entry.name)) {
      services_.push_back(entry.make(runtime_));
      own_services_.emplace_back(entry.full_name);
    } else {
      services_.push_back(
          runtime::MakeForwarder(entry.full_name, runtime_.peers));
    }
  }
  ASSIGN_OR_RETURN(grpc_address_, AddressOr(config.listen, kDefaultListen));
  ASSIGN_OR_RETURN(grpc_, runtime::StartGrpcServer(services_, runtime_.metrics,
                                                   &grpc_address_));
  if (!grpc_address_.IsLoopback()) {
    Log(Severity::kWarning,
        "anyone who can reach this address can read and write all projects",
        {{"listen", grpc_address_.ToString()}});
  }
  runtime_.peers.Join(config.advertise.empty() ? ReachableAddress(grpc_address_)
                                               : config.advertise,
                      own_services_,
                      grpc_->InProcessChannel(runtime::PeerChannelArguments()));
  return absl::OkStatus();
}

absl::Status Daemon::ServeHttp(const runtime::Config& config) {
  ASSIGN_OR_RETURN(http_address_, AddressOr(config.http, kDefaultHttp));
  const auto start = [this] {
    return runtime::HttpServer::Start(runtime_.metrics, runtime_.database,
                                      &http_address_);
  };
  auto started = start();
  // Several processes on one machine need no port that nobody asked for.
  if (!started.ok() && config.http.empty()) {
    http_address_.port = 0;
    started = start();
  }
  ASSIGN_OR_RETURN(http_, std::move(started));
  return absl::OkStatus();
}

void Daemon::Heartbeat() {
  const absl::Status status = runtime_.peers.Heartbeat();
  if (database_up_ && !status.ok()) {
    Log(Severity::kError, "the database fails", {{"error", status.message()}});
  } else if (!database_up_ && status.ok()) {
    Log(Severity::kInfo, "the database is back");
  }
  database_up_ = status.ok();
  SetHealth(database_up_);
}

void Daemon::SetHealth(bool serving) {
  grpc::HealthCheckServiceInterface& health = *grpc_->GetHealthCheckService();
  health.SetServingStatus("", serving);
  for (const std::string& service : own_services_) {
    health.SetServingStatus(service, serving);
  }
}

}  // namespace benchwatch::daemon
