#include "services/runtime/runtime.h"

namespace benchwatch::runtime {
namespace {

absl::StatusOr<client::Client> ConnectToSelf(Peers& peers,
                                             client::Options options) {
  options.channel = peers.OwnChannel();
  if (!options.channel) {
    return absl::UnavailableError(
        "the server is starting or stopping; try again in a moment");
  }
  options.retry_for = absl::ZeroDuration();
  return client::Client::Create(std::move(options));
}

}  // namespace

absl::StatusOr<client::Client> Runtime::ClientFor(const std::string& project,
                                                  const std::string& token,
                                                  const std::stop_token& stop) {
  return ConnectToSelf(peers,
                       {.project = project, .token = token, .stop = stop});
}

absl::StatusOr<client::Client> Runtime::ServiceClient(
    const std::string& project, const std::stop_token& stop) {
  return ConnectToSelf(
      peers, {.project = project, .token = peers.secret(), .stop = stop});
}

}  // namespace benchwatch::runtime
