#include "services/statistics/triage_service.h"

#include "benchwatch/v1/triage.grpc.pb.h"

namespace benchwatch::statistics {

std::unique_ptr<grpc::Service> MakeTriageService(runtime::Runtime&) {
  return std::make_unique<v1::TriageService::Service>();
}

}  // namespace benchwatch::statistics
