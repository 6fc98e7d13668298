// A process's two gRPC servers: the one on its port, and the one of its
// handlers. The authorizing proxy stands between them.
#ifndef SERVICES_RUNTIME_GRPC_SERVER_H_
#define SERVICES_RUNTIME_GRPC_SERVER_H_

#include <functional>
#include <memory>
#include <thread>
#include <vector>

#include "absl/status/statusor.h"
#include "grpcpp/generic/async_generic_service.h"
#include "grpcpp/server.h"
#include "services/runtime/config.h"
#include "services/runtime/incoming_call.h"
#include "services/web/server_certificate.h"

namespace benchwatch::runtime {

using Services = std::vector<std::unique_ptr<grpc::Service>>;

// A server without a port. The services must outlive it.
std::unique_ptr<grpc::Server> StartHandlers(const Services& services);

// The port. It answers health checks and reflection itself, and gives every
// other call to one function, on a thread of its own.
class GrpcServer {
 public:
  using Handler = std::function<void(IncomingCall&)>;

  // Reflection lists the services of `listed`, which are never called. Replaces
  // a port of 0 in `address` by the one that was chosen. `certificate` is null
  // for no TLS.
  static absl::StatusOr<std::unique_ptr<GrpcServer>> Start(
      Handler handler, Services listed, web::ServerCertificate* certificate,
      Address* address);

  // Waits for the open calls. To limit that, call server().Shutdown first.
  ~GrpcServer();

  grpc::Server& server() { return *server_; }

 private:
  void AcceptCalls();

  Handler handler_;
  Services listed_;
  grpc::AsyncGenericService service_;
  std::unique_ptr<grpc::ServerCompletionQueue> arrivals_;
  std::unique_ptr<grpc::Server> server_;
  std::thread acceptor_;
};

}  // namespace benchwatch::runtime

#endif  // SERVICES_RUNTIME_GRPC_SERVER_H_
