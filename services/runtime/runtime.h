// What a service is given to work with.
#ifndef SERVICES_RUNTIME_RUNTIME_H_
#define SERVICES_RUNTIME_RUNTIME_H_

#include <memory>
#include <stop_token>
#include <vector>

#include "absl/time/clock.h"
#include "grpcpp/client_context.h"
#include "services/runtime/config.h"
#include "services/runtime/metrics.h"
#include "services/runtime/peers.h"
#include "services/runtime/relay.h"
#include "services/runtime/rpc.h"
#include "storage/database.h"

namespace benchwatch::runtime {

// Outlives the services.
struct Runtime {
  explicit Runtime(const Config& config)
      : destinations(config.destinations), database(config.database) {}

  const std::vector<Destination> destinations;
  storage::Database database;
  Metrics metrics;
  Peers peers{database};
  Relay relay{database, metrics};
};

// Sends a task's payload to a method of a sibling service.
template <typename Service, typename Request, typename Response>
absl::Status CallSibling(Peers& peers,
                         grpc::Status (Service::Stub::*method)(
                             grpc::ClientContext*, const Request&, Response*),
                         const storage::Claim& claim,
                         const std::stop_token& stop) {
  Request request;
  RETURN_IF_ERROR(claim.ParsePayload(&request));
  ASSIGN_OR_RETURN(const auto channel,
                   peers.ChannelTo(Service::service_full_name()));
  grpc::ClientContext context;
  context.set_deadline(absl::ToChronoTime(absl::Now() + absl::Hours(1)));
  const std::stop_callback cancel(stop, [&] { context.TryCancel(); });
  typename Service::Stub stub(channel);
  Response response;
  return FromGrpc((stub.*method)(&context, request, &response));
}

}  // namespace benchwatch::runtime

#endif  // SERVICES_RUNTIME_RUNTIME_H_
