#include "services/runtime/grpc_server.h"

#include <string>
#include <utility>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/strip.h"
#include "absl/time/clock.h"
#include "core/model/text_file.h"
#include "core/model/validate.h"
#include "google/protobuf/descriptor.h"
#include "grpcpp/health_check_service_interface.h"
#include "grpcpp/resource_quota.h"
#include "grpcpp/security/server_credentials.h"
#include "grpcpp/server_builder.h"
#include "grpcpp/support/server_interceptor.h"
#include "services/runtime/handler_threads.h"
#include "services/runtime/log.h"
#include "services/runtime/rpc.h"

namespace benchwatch::runtime {
namespace {

namespace hooks = grpc::experimental;

class CallObserver : public hooks::Interceptor {
 public:
  CallObserver(std::string method, Metrics& metrics)
      : method_(std::move(method)), metrics_(metrics) {}

  void Intercept(hooks::InterceptorBatchMethods* batch) override {
    if (batch->QueryInterceptionHookPoint(
            hooks::InterceptionHookPoints::PRE_SEND_STATUS)) {
      Observe(FromGrpc(batch->GetSendStatus()));
    }
    batch->Proceed();
  }

 private:
  void Observe(const absl::Status& status) {
    const std::string code = absl::StatusCodeToString(status.code());
    metrics_.CountRpc(method_, code, absl::Now() - start_);
    if (status.ok()) return;
    const bool our_fault = absl::IsInternal(status) ||
                           absl::IsUnknown(status) || absl::IsDataLoss(status);
    Log(our_fault ? Severity::kError : Severity::kWarning, "call failed",
        {{"method", method_}, {"code", code}, {"error", status.message()}});
  }

  const std::string method_;
  Metrics& metrics_;
  const absl::Time start_ = absl::Now();
};

class CallObserverFactory : public hooks::ServerInterceptorFactoryInterface {
 public:
  explicit CallObserverFactory(Metrics& metrics) : metrics_(metrics) {}

  // Only for the API's methods: a caller can make up any number of others.
  hooks::Interceptor* CreateServerInterceptor(
      hooks::ServerRpcInfo* call) override {
    absl::string_view path = absl::NullSafeStringView(call->method());
    if (!absl::ConsumePrefix(&path, "/benchwatch.v1.")) return nullptr;
    const auto* method =
        google::protobuf::DescriptorPool::generated_pool()->FindMethodByName(
            "benchwatch.v1." + absl::StrReplaceAll(path, {{"/", "."}}));
    return method ? new CallObserver(method->name(), metrics_) : nullptr;
  }

 private:
  Metrics& metrics_;
};

absl::StatusOr<std::shared_ptr<grpc::ServerCredentials>> ReadCredentials(
    const Config& config) {
  if (config.tls_cert.empty()) return grpc::InsecureServerCredentials();
  grpc::SslServerCredentialsOptions options;
  auto& pair = options.pem_key_cert_pairs.emplace_back();
  ASSIGN_OR_RETURN(pair.cert_chain, model::ReadTextFile(config.tls_cert));
  ASSIGN_OR_RETURN(pair.private_key, model::ReadTextFile(config.tls_key));
  return grpc::SslServerCredentials(options);
}

// gRPC takes in a whole message, and inflates it, before it looks at its size.
void BoundReceivedBytes(grpc::ServerBuilder& builder) {
  // A fixed window, or gRPC would take in all of an upload that has to wait.
  builder.AddChannelArgument(GRPC_ARG_HTTP2_BDP_PROBE, 0);
  builder.AddChannelArgument(GRPC_ARG_HTTP2_STREAM_LOOKAHEAD_BYTES, 1 << 20);
  // Beyond this, it resets calls until there is room.
  constexpr size_t kReceivedBytes = model::kMaxMessageBytes + (64 << 20);
  builder.SetResourceQuota(grpc::ResourceQuota().Resize(kReceivedBytes));
  builder.SetCompressionAlgorithmSupportStatus(GRPC_COMPRESS_DEFLATE, false);
  builder.SetCompressionAlgorithmSupportStatus(GRPC_COMPRESS_GZIP, false);
}

void Register(const Services& services, grpc::ServerBuilder& builder) {
  // The front door checks each method's own limit, and names it.
  builder.SetMaxReceiveMessageSize(-1);
  for (const auto& service : services) builder.RegisterService(service.get());
}

}  // namespace

std::unique_ptr<grpc::Server> StartHandlers(const Services& services) {
  grpc::ServerBuilder builder;
  Register(services, builder);
  BindCallsToThreads(builder);
  return builder.BuildAndStart();
}

absl::StatusOr<std::unique_ptr<grpc::Server>> StartGrpcServer(
    const Services& services, const Config& config, Metrics& metrics,
    Address* address) {
  grpc::EnableDefaultHealthCheckService(true);
  grpc::ServerBuilder builder;
  int port = 0;
  ASSIGN_OR_RETURN(const auto credentials, ReadCredentials(config));
  builder.AddListeningPort(address->ToString(), credentials, &port);
  // Or a second server would silently take half of the calls.
  builder.AddChannelArgument(GRPC_ARG_ALLOW_REUSEPORT, 0);
  // Frees what the calls of a vanished machine hold.
  builder.AddChannelArgument(GRPC_ARG_KEEPALIVE_TIME_MS, 60'000);
  BoundReceivedBytes(builder);
  Register(services, builder);
  std::vector<std::unique_ptr<hooks::ServerInterceptorFactoryInterface>> hooks;
  hooks.push_back(std::make_unique<CallObserverFactory>(metrics));
  builder.experimental().SetInterceptorCreators(std::move(hooks));

  std::unique_ptr<grpc::Server> server = builder.BuildAndStart();
  if (!server || port == 0) {
    return absl::FailedPreconditionError(
        absl::StrCat("cannot listen on ", address->ToString(),
                     "; if another program does, choose another --listen"));
  }
  address->port = port;
  return server;
}

}  // namespace benchwatch::runtime
