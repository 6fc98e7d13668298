// The transport under Client: the channel, credentials, deadlines and retries.
#ifndef API_CLIENT_CONNECTION_H_
#define API_CLIENT_CONNECTION_H_

#include <memory>
#include <string>

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "absl/time/time.h"
#include "api/client/options.h"
#include "grpcpp/channel.h"
#include "grpcpp/client_context.h"
#include "grpcpp/security/credentials.h"

namespace benchwatch::client {

class Connection {
 public:
  using Channel = std::shared_ptr<grpc::Channel>;
  // One try of a call. It must start afresh each time, and be safe to repeat.
  using Attempt =
      absl::FunctionRef<grpc::Status(const Channel&, grpc::ClientContext*)>;

  // Checks the address and the token, and contacts no one.
  static absl::StatusOr<std::unique_ptr<Connection>> Create(Options options);

  Connection(Options options,
             std::shared_ptr<grpc::ChannelCredentials> credentials, bool tls)
      : options_(std::move(options)),
        credentials_(std::move(credentials)),
        tls_(tls) {}

  // Its `server` is HOST:PORT.
  const Options& options() const { return options_; }
  bool uses_tls() const { return tls_; }

  // Tries for as long as the server is unavailable or asks for a pause, until
  // the time for retries is over. Each try may take `timeout`.
  absl::Status Call(absl::Duration timeout, Attempt attempt);

  // For a call that cannot start afresh.
  absl::Status TryOnce(absl::Duration timeout, Attempt attempt);

 private:
  Options options_;
  std::shared_ptr<grpc::ChannelCredentials> credentials_;
  bool tls_;
  Channel channel_;
};

}  // namespace benchwatch::client

#endif  // API_CLIENT_CONNECTION_H_
