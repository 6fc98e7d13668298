#include "services/runtime/peers.h"

#include <utility>
#include <vector>

#include "absl/algorithm/container.h"
#include "absl/strings/str_cat.h"
#include "absl/time/clock.h"
#include "core/model/reason.h"
#include "core/model/text_file.h"
#include "core/model/validate.h"
#include "grpcpp/create_channel.h"
#include "services/runtime/secrets.h"
#include "storage/database/replicas.h"

namespace benchwatch::runtime {
namespace {

// The first that connects, or null if none can. A replica that was killed stays
// listed for a while, and only trying to connect tells it from the others.
std::shared_ptr<grpc::Channel> FirstConnected(
    const std::vector<std::shared_ptr<grpc::Channel>>& channels) {
  // After that, the call itself goes on waiting for one.
  const absl::Time give_up = absl::Now() + absl::Seconds(2);
  while (true) {
    std::shared_ptr<grpc::Channel> ready;
    std::shared_ptr<grpc::Channel> connecting;
    for (const std::shared_ptr<grpc::Channel>& channel : channels) {
      const grpc_connectivity_state state =
          channel->GetState(/*try_to_connect=*/true);
      if (state == GRPC_CHANNEL_READY && ready == nullptr) ready = channel;
      if (state != GRPC_CHANNEL_TRANSIENT_FAILURE) connecting = channel;
    }
    if (ready != nullptr) return ready;
    if (connecting == nullptr || absl::Now() >= give_up) return connecting;
    connecting->WaitForConnected(
        absl::ToChronoTime(absl::Now() + absl::Milliseconds(20)));
  }
}

}  // namespace

grpc::ChannelArguments PeerChannelArguments() {
  grpc::ChannelArguments arguments;
  arguments.SetMaxReceiveMessageSize(model::kMaxMessageBytes);
  arguments.SetInt(GRPC_ARG_INITIAL_RECONNECT_BACKOFF_MS, 200);
  arguments.SetInt(GRPC_ARG_MAX_RECONNECT_BACKOFF_MS, 1000);
  arguments.SetInt(GRPC_ARG_ENABLE_HTTP_PROXY, 0);
  return arguments;
}

absl::Status Peers::Prepare(const Config& config) {
  // Only its hash goes into the database. This process sends the secret with
  // its calls, and the callee looks the hash up to tell a service from a user.
  ASSIGN_OR_RETURN(secret_, MakeSecret());
  grpc::SslCredentialsOptions tls;
  if (!config.tls_ca.empty()) {
    ASSIGN_OR_RETURN(tls.pem_root_certs, model::ReadTextFile(config.tls_ca));
  }
  credentials_ = config.tls_cert.empty() ? grpc::InsecureChannelCredentials()
                                         : grpc::SslCredentials(tls);
  certificate_name_ = config.tls_peer_name;
  return absl::OkStatus();
}

void Peers::Join(std::string address, std::vector<std::string> services,
                 std::shared_ptr<grpc::Channel> channel) {
  const absl::MutexLock lock(&mutex_);
  address_ = std::move(address);
  services_ = std::move(services);
  own_channel_ = std::move(channel);
}

absl::Status Peers::Heartbeat() {
  absl::ReleasableMutexLock lock(&mutex_);
  const std::string address = address_;
  const std::vector<std::string> services = services_;
  lock.Release();
  return database_.Write([&](storage::Transaction& transaction) {
    return storage::ReportReplica(transaction, address, HashSecret(secret_),
                                  services);
  });
}

absl::Status Peers::Leave() {
  {
    const absl::MutexLock lock(&mutex_);
    services_.clear();
    own_channel_.reset();
  }
  return Heartbeat();
}

std::shared_ptr<grpc::Channel> Peers::OwnChannel() {
  const absl::MutexLock lock(&mutex_);
  return own_channel_;
}

absl::StatusOr<std::shared_ptr<grpc::Channel>> Peers::ChannelTo(
    const std::string& service) {
  std::vector<std::string> addresses;
  RETURN_IF_ERROR(
      database_.Read([&](storage::Transaction& transaction) -> absl::Status {
        ASSIGN_OR_RETURN(addresses, storage::ListReplicas(transaction, service,
                                                          absl::Seconds(15)));
        return absl::OkStatus();
      }));

  absl::ReleasableMutexLock lock(&mutex_);
  Channels& channels = channels_[service];
  absl::erase_if(channels, [&](const auto& entry) {
    return !absl::c_linear_search(addresses, entry.first);
  });
  std::vector<std::shared_ptr<grpc::Channel>> candidates;
  for (const std::string& address : addresses) {
    std::shared_ptr<grpc::Channel>& channel = channels[address];
    if (!channel) {
      grpc::ChannelArguments arguments = PeerChannelArguments();
      if (!certificate_name_.empty())
        arguments.SetSslTargetNameOverride(certificate_name_);
      channel = grpc::CreateCustomChannel(address, credentials_, arguments);
    }
    candidates.push_back(channel);
  }
  lock.Release();
  if (auto channel = FirstConnected(candidates)) return channel;
  return model::WithReason(absl::UnavailableError(absl::StrCat(
                               "no benchwatchd that can be reached runs ",
                               service, "; start one on the same database")),
                           kServiceNotRunning);
}

}  // namespace benchwatch::runtime
