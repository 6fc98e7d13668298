// SetupService.
#ifndef SERVICES_SETUP_SERVICE_H_
#define SERVICES_SETUP_SERVICE_H_

#include <memory>

#include "grpcpp/impl/service_type.h"
#include "services/runtime/runtime.h"

namespace benchwatch::setup {

std::unique_ptr<grpc::Service> MakeService(runtime::Runtime& runtime);

}  // namespace benchwatch::setup

#endif  // SERVICES_SETUP_SERVICE_H_
