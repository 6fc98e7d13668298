// Which server a client talks to, and how.
#ifndef CLIENTS_CLIENT_OPTIONS_H_
#define CLIENTS_CLIENT_OPTIONS_H_

#include <functional>
#include <string>

#include "absl/time/time.h"

namespace benchwatch::client {

inline constexpr char kDefaultServer[] = "127.0.0.1:7460";

struct Options {
  // HOST:PORT, or HOST for the default port.
  std::string server = kDefaultServer;
  std::string project;
  // Sent as a bearer token unless empty.
  std::string token;
  // How long after its first failure a call that is UNAVAILABLE is tried again.
  absl::Duration retry_for = absl::Seconds(5);
  // If set, called before each pause between tries.
  std::function<void()> on_retry;
};

}  // namespace benchwatch::client

#endif  // CLIENTS_CLIENT_OPTIONS_H_
