// The ingestion service: validates and stores runs, and answers for raw data.
#ifndef SERVICES_INGESTION_SERVICE_H_
#define SERVICES_INGESTION_SERVICE_H_

#include <memory>

#include "grpcpp/server_builder.h"
#include "services/runtime/runtime.h"

namespace benchwatch::ingestion {

// Also gives the relay its route to statistics.
std::unique_ptr<grpc::Service> MakeService(runtime::Runtime& runtime);

}  // namespace benchwatch::ingestion

#endif  // SERVICES_INGESTION_SERVICE_H_
