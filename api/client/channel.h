// Opening a gRPC channel, and reading why it failed.
#ifndef API_CLIENT_CHANNEL_H_
#define API_CLIENT_CHANNEL_H_

#include <memory>
#include <string>

#include "absl/strings/string_view.h"
#include "grpcpp/channel.h"
#include "grpcpp/security/credentials.h"

namespace benchwatch::client {

// An address is HOST:PORT.
bool IsThisMachine(const std::string& address);

std::shared_ptr<grpc::Channel> OpenChannel(
    const std::string& address,
    const std::shared_ptr<grpc::ChannelCredentials>& credentials);

// The last part of gRPC's chain of causes: "Connection refused".
absl::string_view RootCause(absl::string_view message);

bool IsHandshakeFailure(absl::string_view message);

}  // namespace benchwatch::client

#endif  // API_CLIENT_CHANNEL_H_
