// Every call comes in here. The front door checks the right and the limits that
// the API names for the method, and passes the call on unread: to this
// process's handlers, which have no port of their own, or else to a process
// that runs the service. So no handler can lack a check, and clients need only
// one address.
#ifndef SERVICES_RUNTIME_FRONT_DOOR_H_
#define SERVICES_RUNTIME_FRONT_DOOR_H_

#include <memory>
#include <string>

#include "grpcpp/channel.h"
#include "grpcpp/impl/service_type.h"
#include "services/runtime/runtime.h"

namespace benchwatch::runtime {

// The stand-in for the service of that full name. `handlers` is null unless
// this process runs it.
std::unique_ptr<grpc::Service> MakeFrontDoor(
    const std::string& service, std::shared_ptr<grpc::Channel> handlers,
    Runtime& runtime);

}  // namespace benchwatch::runtime

#endif  // SERVICES_RUNTIME_FRONT_DOOR_H_
