#include "services/runtime/call_deadlines.h"

#include <memory>
#include <utility>
#include <vector>

#include "absl/time/time.h"
#include "grpcpp/server_context.h"
#include "grpcpp/support/server_interceptor.h"
#include "storage/deadline.h"

namespace benchwatch::runtime {
namespace {

// A synchronous server asks for a call's interceptors on the handler's thread,
// and that thread runs nothing but handlers.
class DeadlineSetter
    : public grpc::experimental::ServerInterceptorFactoryInterface {
 public:
  grpc::experimental::Interceptor* CreateServerInterceptor(
      grpc::experimental::ServerRpcInfo* call) override {
    storage::SetThreadDeadline(
        absl::FromChrono(call->server_context()->deadline()));
    return nullptr;
  }
};

}  // namespace

void ApplyCallDeadlines(grpc::ServerBuilder& builder) {
  std::vector<
      std::unique_ptr<grpc::experimental::ServerInterceptorFactoryInterface>>
      factories;
  factories.push_back(std::make_unique<DeadlineSetter>());
  builder.experimental().SetInterceptorCreators(std::move(factories));
}

}  // namespace benchwatch::runtime
