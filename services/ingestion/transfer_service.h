// The handlers of TransferService.
#ifndef SERVICES_INGESTION_TRANSFER_SERVICE_H_
#define SERVICES_INGESTION_TRANSFER_SERVICE_H_

#include <memory>

#include "grpcpp/server_builder.h"
#include "services/runtime/runtime.h"

namespace benchwatch::ingestion {

std::unique_ptr<grpc::Service> MakeTransferService(runtime::Runtime& runtime);

}  // namespace benchwatch::ingestion

#endif  // SERVICES_INGESTION_TRANSFER_SERVICE_H_
