// Lets any process answer for all services, so that clients need one address.
#ifndef SERVICES_RUNTIME_FORWARDER_H_
#define SERVICES_RUNTIME_FORWARDER_H_

#include <memory>
#include <string>

#include "grpcpp/impl/service_type.h"
#include "services/runtime/peers.h"

namespace benchwatch::runtime {

// A stand-in for the service of that full name, which passes each call on,
// unread, to a process that runs it.
std::unique_ptr<grpc::Service> MakeForwarder(const std::string& service,
                                             Peers& peers);

}  // namespace benchwatch::runtime

#endif  // SERVICES_RUNTIME_FORWARDER_H_
