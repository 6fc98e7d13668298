// What a service is given to work with.
#ifndef SERVICES_RUNTIME_RUNTIME_H_
#define SERVICES_RUNTIME_RUNTIME_H_

#include <stop_token>
#include <string>
#include <utility>

#include "api/client/client.h"
#include "services/runtime/authorizer.h"
#include "services/runtime/call_limits.h"
#include "services/runtime/config.h"
#include "services/runtime/metrics.h"
#include "services/runtime/peers.h"
#include "services/runtime/relay.h"
#include "services/runtime/rpc.h"
#include "storage/database/database.h"

namespace benchwatch::runtime {

// Outlives the services.
struct Runtime {
  explicit Runtime(Config settings) : config(std::move(settings)) {}

  // The API as the holder of `token` may use it, wherever its services run.
  // A stop request ends its calls.
  absl::StatusOr<client::Client> ClientFor(const std::string& project,
                                           const std::string& token,
                                           const std::stop_token& stop = {});
  // The same with a service's rights.
  absl::StatusOr<client::Client> ServiceClient(const std::string& project,
                                               const std::stop_token& stop);

  const Config config;
  // Of a process's 16 connections, one is for /healthz alone.
  storage::Database database{config.database, 15};
  storage::Database health_database{config.database, 1};
  Metrics metrics;
  CallLimits call_limits;
  Peers peers{database};
  Authorizer authorizer{config, database, peers};
  Relay relay{database, metrics};
};

// Works off a topic whose payloads are requests for a sibling service.
template <typename Request, typename Response>
void RelayToSibling(Runtime& runtime, const char* topic, int workers = 1) {
  const auto call = [&runtime](const storage::Claim& claim,
                               const std::stop_token& stop) -> absl::Status {
    Request request;
    RETURN_IF_ERROR(claim.ParsePayload(&request));
    ASSIGN_OR_RETURN(client::Client api,
                     runtime.ServiceClient(request.project(), stop));
    return api.Call<Response>(request, absl::Hours(1)).status();
  };
  runtime.relay.AddRoute({{topic}, call, workers});
}

}  // namespace benchwatch::runtime

#endif  // SERVICES_RUNTIME_RUNTIME_H_
