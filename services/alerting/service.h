// The alerting service: decides who is told what, and delivers it.
#ifndef SERVICES_ALERTING_SERVICE_H_
#define SERVICES_ALERTING_SERVICE_H_

#include <memory>

#include "grpcpp/server_builder.h"
#include "services/runtime/runtime.h"

namespace benchwatch::alerting {

// Also gives the relay a route to each destination.
std::unique_ptr<grpc::Service> MakeService(runtime::Runtime& runtime);

}  // namespace benchwatch::alerting

#endif  // SERVICES_ALERTING_SERVICE_H_
