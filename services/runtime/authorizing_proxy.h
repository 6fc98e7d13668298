// Every call to the API comes in here, from the network or through
// Peers::OwnChannel(). The proxy checks the right and the limits that the API
// names for the method, and forwards the call unparsed: to this process's
// handlers, which have no port of their own, or else to a process that runs the
// service. So no handler can lack a check, and clients need only one address.
#ifndef SERVICES_RUNTIME_AUTHORIZING_PROXY_H_
#define SERVICES_RUNTIME_AUTHORIZING_PROXY_H_

#include <memory>
#include <string>

#include "absl/container/flat_hash_map.h"
#include "absl/status/statusor.h"
#include "google/protobuf/descriptor.h"
#include "grpcpp/channel.h"
#include "services/runtime/incoming_call.h"
#include "services/runtime/runtime.h"

namespace benchwatch::runtime {

class AuthorizingProxy {
 public:
  explicit AuthorizingProxy(Runtime& runtime) : runtime_(runtime) {}

  // Adds the methods of the service with that full name. `handlers` is null
  // unless this process runs it. Call this before any Serve.
  void AddService(const std::string& service,
                  const std::shared_ptr<grpc::Channel>& handlers);

  // Blocks until the call is finished. Counts it in the metrics, and logs its
  // failure. Thread-safe.
  void Serve(IncomingCall& call) const;

 private:
  struct Route {
    const google::protobuf::MethodDescriptor* method;
    std::shared_ptr<grpc::Channel> handlers;
  };

  absl::Status AuthorizeAndForward(const Route& route,
                                   IncomingCall& call) const;

  Runtime& runtime_;
  // By path: "/PACKAGE.SERVICE/METHOD".
  absl::flat_hash_map<std::string, Route> routes_;
};

}  // namespace benchwatch::runtime

#endif  // SERVICES_RUNTIME_AUTHORIZING_PROXY_H_
