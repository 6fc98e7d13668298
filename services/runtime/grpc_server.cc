#include "services/runtime/grpc_server.h"

#include <chrono>
#include <future>
#include <list>
#include <string>
#include <system_error>
#include <utility>

#include "absl/strings/str_cat.h"
#include "core/model/status_macros.h"
#include "core/model/validate.h"
#include "grpcpp/health_check_service_interface.h"
#include "grpcpp/resource_quota.h"
#include "grpcpp/security/server_credentials.h"
#include "grpcpp/server_builder.h"
#include "services/runtime/handler_threads.h"
#include "services/runtime/log.h"
#include "services/runtime/secrets.h"
#include "services/runtime/tls_credentials.h"

namespace benchwatch::runtime {
namespace {

// The proxy checks each method's own limit, and names it in its refusal.
constexpr int kAnyMessageSize = -1;

// gRPC takes in a whole message, and inflates it, before it looks at its size.
void BoundReceivedBytes(grpc::ServerBuilder& builder) {
  // A fixed window, or gRPC would take in all of an upload that has to wait.
  builder.AddChannelArgument(GRPC_ARG_HTTP2_BDP_PROBE, 0);
  builder.AddChannelArgument(GRPC_ARG_HTTP2_STREAM_LOOKAHEAD_BYTES, 1 << 20);
  // Beyond this, it resets calls until there is room.
  constexpr size_t kReceivedBytes = model::kMaxMessageBytes + (64 << 20);
  builder.SetResourceQuota(grpc::ResourceQuota().Resize(kReceivedBytes));
  // A compressed request could expand past that limit.
  builder.SetCompressionAlgorithmSupportStatus(GRPC_COMPRESS_DEFLATE, false);
  builder.SetCompressionAlgorithmSupportStatus(GRPC_COMPRESS_GZIP, false);
}

}  // namespace

std::unique_ptr<grpc::Server> StartHandlers(const Services& services) {
  grpc::ServerBuilder builder;
  builder.SetMaxReceiveMessageSize(kAnyMessageSize);
  for (const auto& service : services) builder.RegisterService(service.get());
  BindCallsToThreads(builder);
  return builder.BuildAndStart();
}

absl::StatusOr<std::unique_ptr<GrpcServer>> GrpcServer::Start(
    Handler handler, Services listed, web::ServerCertificate* certificate,
    Address* address) {
  grpc::EnableDefaultHealthCheckService(true);
  grpc::ServerBuilder builder;
  int port = 0;
  builder.AddListeningPort(address->ToString(),
                           certificate ? MakeTlsCredentials(*certificate)
                                       : grpc::InsecureServerCredentials(),
                           &port);
  // Or a second server would silently take half of the calls.
  builder.AddChannelArgument(GRPC_ARG_ALLOW_REUSEPORT, 0);
  // Frees what the calls of a vanished machine hold.
  builder.AddChannelArgument(GRPC_ARG_KEEPALIVE_TIME_MS, 60'000);
  BoundReceivedBytes(builder);
  builder.SetMaxReceiveMessageSize(kAnyMessageSize);
  // Reflection lists only registered services, but those would take their calls
  // away from the handler. So they get a host name that no caller can know.
  ASSIGN_OR_RETURN(const std::string unknown_host, MakeSecret());
  for (const auto& service : listed)
    builder.RegisterService(unknown_host, service.get());

  auto self = std::make_unique<GrpcServer>();
  self->handler_ = std::move(handler);
  self->listed_ = std::move(listed);
  builder.RegisterAsyncGenericService(&self->service_);
  self->arrivals_ = builder.AddCompletionQueue();
  self->server_ = builder.BuildAndStart();
  if (!self->server_ || port == 0) {
    return absl::FailedPreconditionError(
        absl::StrCat("cannot listen on ", address->ToString(),
                     "; if another program does, choose another --listen"));
  }
  address->port = port;
  self->acceptor_ = std::thread(&GrpcServer::AcceptCalls, self.get());
  return self;
}

GrpcServer::~GrpcServer() {
  if (server_) server_->Shutdown();
  if (acceptor_.joinable()) acceptor_.join();
}

void GrpcServer::AcceptCalls() {
  const auto serve = [this](std::unique_ptr<IncomingCall> call) {
    handler_(*call);
  };
  // Destroying one joins its thread.
  std::list<std::future<void>> threads;
  while (auto call = IncomingCall::Accept(service_, *arrivals_)) {
    try {
      threads.push_back(std::async(std::launch::async, serve, std::move(call)));
    } catch (const std::system_error& error) {
      Log(Severity::kError, "dropped a call, as no thread could be started",
          {{"error", error.what()}});
    }
    threads.remove_if([](const std::future<void>& thread) {
      return thread.wait_for(std::chrono::seconds(0)) ==
             std::future_status::ready;
    });
  }
}

}  // namespace benchwatch::runtime
