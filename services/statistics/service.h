// The statistics service: owns comparisons, findings and incidents.
#ifndef SERVICES_STATISTICS_SERVICE_H_
#define SERVICES_STATISTICS_SERVICE_H_

#include <memory>

#include "grpcpp/server_builder.h"
#include "services/runtime/runtime.h"

namespace benchwatch::statistics {

// Also gives the relay its route to alerting.
std::unique_ptr<grpc::Service> MakeService(runtime::Runtime& runtime);

}  // namespace benchwatch::statistics

#endif  // SERVICES_STATISTICS_SERVICE_H_
