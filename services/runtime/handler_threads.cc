#include "services/runtime/handler_threads.h"

#include <memory>
#include <utility>
#include <vector>

#include "absl/time/time.h"
#include "grpcpp/server_context.h"
#include "grpcpp/support/server_interceptor.h"
#include "services/runtime/caller.h"
#include "storage/database/current_call.h"
#include "storage/database/deadline.h"

namespace benchwatch::runtime {
namespace {

// A synchronous server asks for a call's interceptors on the handler's thread,
// and that thread runs nothing but handlers.
class CallBinder
    : public grpc::experimental::ServerInterceptorFactoryInterface {
 public:
  grpc::experimental::Interceptor* CreateServerInterceptor(
      grpc::experimental::ServerRpcInfo* call) override {
    const grpc::ServerContextBase* context = call->server_context();
    storage::SetThreadDeadline(absl::FromChrono(context->deadline()));
    storage::CurrentCall() = {
        .project = MetadataOf(*context, kCallProjectKey).value_or(""),
        .is_cancelled = [context] { return context->IsCancelled(); }};
    return nullptr;
  }
};

}  // namespace

void BindCallsToThreads(grpc::ServerBuilder& builder) {
  std::vector<
      std::unique_ptr<grpc::experimental::ServerInterceptorFactoryInterface>>
      factories;
  factories.push_back(std::make_unique<CallBinder>());
  builder.experimental().SetInterceptorCreators(std::move(factories));
}

}  // namespace benchwatch::runtime
