// Which server a client talks to, and how.
#ifndef API_CLIENT_OPTIONS_H_
#define API_CLIENT_OPTIONS_H_

#include <functional>
#include <memory>
#include <stop_token>
#include <string>

#include "absl/status/statusor.h"
#include "absl/time/time.h"

namespace grpc {
class Channel;
}  // namespace grpc

namespace benchwatch::client {

inline constexpr char kDefaultServer[] = "127.0.0.1:7460";

struct Options {
  // HOST:PORT, or HOST for the default port. TLS is used unless the host is
  // this machine; "https://" or "http://" before it decides otherwise.
  std::string server = kDefaultServer;
  std::string project;
  // Sent as a bearer token unless empty.
  std::string token;
  // Where `token` is empty: if set, it gives one before each try of a call.
  std::function<absl::StatusOr<std::string>()> token_source;
  // The authorities to trust instead of the system's. It implies TLS.
  std::string ca_file;
  // The same, as the text of such a file.
  std::string ca_pem;
  // For the server's own use: a channel in place of `server` and `ca_file`.
  std::shared_ptr<grpc::Channel> channel;
  // Cancels the call that is under way.
  std::stop_token stop;
  // How long after its first failure a call that is UNAVAILABLE is tried again.
  // Unless it is zero, a server that is busy gets ten minutes at least.
  absl::Duration retry_for = absl::Seconds(5);
  // If set, called before each pause between tries.
  std::function<void()> on_retry;
};

}  // namespace benchwatch::client

#endif  // API_CLIENT_OPTIONS_H_
