// The handlers of TriageService.
#ifndef SERVICES_STATISTICS_TRIAGE_SERVICE_H_
#define SERVICES_STATISTICS_TRIAGE_SERVICE_H_

#include <memory>

#include "grpcpp/server_builder.h"
#include "services/runtime/runtime.h"

namespace benchwatch::statistics {

std::unique_ptr<grpc::Service> MakeTriageService(runtime::Runtime& runtime);

}  // namespace benchwatch::statistics

#endif  // SERVICES_STATISTICS_TRIAGE_SERVICE_H_
