#include "api/client/channel.h"

#include "absl/strings/match.h"
#include "core/model/hosts.h"
#include "core/model/validate.h"
#include "grpcpp/create_channel.h"

namespace benchwatch::client {

bool IsThisMachine(const std::string& address) {
  return model::IsLoopbackHost(address.substr(0, address.rfind(':')));
}

std::shared_ptr<grpc::Channel> OpenChannel(
    const std::string& address,
    const std::shared_ptr<grpc::ChannelCredentials>& credentials) {
  grpc::ChannelArguments arguments;
  arguments.SetMaxReceiveMessageSize(model::kMaxMessageBytes);
  // Despite its name, this is how long a connection may take to open.
  arguments.SetInt(GRPC_ARG_MIN_RECONNECT_BACKOFF_MS, 8000);
  // A new channel must not inherit an earlier one's wait after a failure.
  arguments.SetInt(GRPC_ARG_USE_LOCAL_SUBCHANNEL_POOL, 1);
  // gRPC would send even this machine's own addresses to $https_proxy.
  if (IsThisMachine(address)) arguments.SetInt(GRPC_ARG_ENABLE_HTTP_PROXY, 0);
  return grpc::CreateCustomChannel("dns:///" + address, credentials, arguments);
}

absl::string_view RootCause(absl::string_view message) {
  const size_t colon = message.rfind(": ");
  return colon == absl::string_view::npos ? message : message.substr(colon + 2);
}

bool IsHandshakeFailure(absl::string_view message) {
  return absl::StrContains(message, "andshake") ||
         absl::StrContains(message, "peer certificate");
}

}  // namespace benchwatch::client
