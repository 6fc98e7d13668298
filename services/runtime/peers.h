// Where the services run. Each process reports its address to the database, so
// the processes that share one find each other with no settings.
#ifndef SERVICES_RUNTIME_PEERS_H_
#define SERVICES_RUNTIME_PEERS_H_

#include <memory>
#include <string>
#include <vector>

#include "absl/base/thread_annotations.h"
#include "absl/container/flat_hash_map.h"
#include "absl/status/statusor.h"
#include "absl/synchronization/mutex.h"
#include "grpcpp/channel.h"
#include "grpcpp/security/credentials.h"
#include "grpcpp/support/channel_arguments.h"
#include "services/runtime/config.h"
#include "storage/database/database.h"

namespace benchwatch::runtime {

// The reason (core/model/reason.h) why ChannelTo found no process.
inline constexpr char kServiceNotRunning[] = "SERVICE_NOT_RUNNING";

// For calls between services: large messages, quick reconnection, no proxy.
grpc::ChannelArguments PeerChannelArguments();

// Thread-safe. Services go by their full gRPC names.
class Peers {
 public:
  explicit Peers(storage::Database& database) : database_(database) {}

  // Call first: makes this process's secret, and reads whom it trusts.
  absl::Status Prepare(const Config& config);

  // Proves to any process on this database that a call is from a service.
  const std::string& secret() const { return secret_; }

  // This process runs `services`; others reach it at `address`, and it reaches
  // itself through `channel`.
  void Join(std::string address, std::vector<std::string> services,
            std::shared_ptr<grpc::Channel> channel);
  // Call every few seconds, or the others take this process for gone.
  absl::Status Heartbeat();
  absl::Status Leave();

  // To this process's own authorizing proxy, which leads on to every service.
  // Null before Join and after Leave.
  std::shared_ptr<grpc::Channel> OwnChannel();

  // To one of the other processes that run the service.
  absl::StatusOr<std::shared_ptr<grpc::Channel>> ChannelTo(
      const std::string& service);

 private:
  storage::Database& database_;
  std::string secret_;
  std::shared_ptr<grpc::ChannelCredentials> credentials_;
  std::string certificate_name_;
  absl::Mutex mutex_;
  std::string address_ ABSL_GUARDED_BY(mutex_);
  std::vector<std::string> services_ ABSL_GUARDED_BY(mutex_);
  std::shared_ptr<grpc::Channel> own_channel_ ABSL_GUARDED_BY(mutex_);
  // By service, then by address.
  using Channels =
      absl::flat_hash_map<std::string, std::shared_ptr<grpc::Channel>>;
  absl::flat_hash_map<std::string, Channels> channels_ ABSL_GUARDED_BY(mutex_);
};

}  // namespace benchwatch::runtime

#endif  // SERVICES_RUNTIME_PEERS_H_
