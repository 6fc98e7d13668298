// The gRPC port, with health, reflection, and metrics and a log of its calls.
#ifndef SERVICES_RUNTIME_GRPC_SERVER_H_
#define SERVICES_RUNTIME_GRPC_SERVER_H_

#include <memory>
#include <vector>

#include "absl/status/statusor.h"
#include "grpcpp/impl/service_type.h"
#include "grpcpp/server.h"
#include "services/runtime/config.h"
#include "services/runtime/metrics.h"

namespace benchwatch::runtime {

using Services = std::vector<std::unique_ptr<grpc::Service>>;

// A server without a port, for the handlers behind the front door.
std::unique_ptr<grpc::Server> StartHandlers(const Services& services);

// Replaces a port of 0 in `address` by the one that was chosen. The services
// and the metrics must outlive the server.
absl::StatusOr<std::unique_ptr<grpc::Server>> StartGrpcServer(
    const Services& services, const Config& config, Metrics& metrics,
    Address* address);

}  // namespace benchwatch::runtime

#endif  // SERVICES_RUNTIME_GRPC_SERVER_H_
