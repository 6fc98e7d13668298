#include "services/ingestion/curation_service.h"

#include "benchwatch/v1/curation.grpc.pb.h"

namespace benchwatch::ingestion {

std::unique_ptr<grpc::Service> MakeCurationService(runtime::Runtime&) {
  return std::make_unique<v1::CurationService::Service>();
}

}  // namespace benchwatch::ingestion
