#include "services/setup/service.h"

#include "benchwatch/v1/setup.grpc.pb.h"
#include "services/setup/static_clients.h"

namespace benchwatch::setup {
namespace {

class SetupService final : public v1::SetupService::Service {
 public:
  explicit SetupService(const runtime::Config& config) : config_(config) {}

  grpc::Status DescribeServer(grpc::ServerContext*,
                              const v1::DescribeServerRequest*,
                              v1::DescribeServerResponse* response) override {
    response->set_public_url(config_.public_url);
    const auto checksums = ReadClientChecksums(config_);
    response->mutable_client_checksums()->insert(checksums.begin(),
                                                 checksums.end());
    return grpc::Status::OK;
  }

 private:
  const runtime::Config& config_;
};

}  // namespace

std::unique_ptr<grpc::Service> MakeService(runtime::Runtime& runtime) {
  return std::make_unique<SetupService>(runtime.config);
}

}  // namespace benchwatch::setup
