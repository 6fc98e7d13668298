// The server as a GitHub App. The App signs a JWT with its private key, and
// trades that for a token of its installation, which lasts an hour.
#ifndef SERVICES_ALERTING_FORGES_GITHUB_APP_H_
#define SERVICES_ALERTING_FORGES_GITHUB_APP_H_

#include <cstdint>
#include <memory>
#include <optional>
#include <stop_token>
#include <string>
#include <tuple>

#include "absl/base/thread_annotations.h"
#include "absl/container/flat_hash_map.h"
#include "absl/status/statusor.h"
#include "absl/synchronization/mutex.h"
#include "absl/time/time.h"
#include "services/alerting/credential.h"
#include "services/runtime/destinations.h"

namespace benchwatch::alerting {

// Keeps each repository's token from one delivery to the next. Thread-safe.
class InstallationTokens {
 public:
  struct Token {
    std::string secret;
    absl::Time renew_time = absl::InfinitePast();
  };

  // Nothing if there is none, or if it is time to renew it.
  std::optional<std::string> Find(const runtime::Destination& destination);
  void Store(const runtime::Destination& destination, Token token);

 private:
  absl::Mutex mutex_;
  // By the forge's url, the App's id and the repository.
  absl::flat_hash_map<std::tuple<std::string, int64_t, std::string>, Token>
      tokens_ ABSL_GUARDED_BY(mutex_);
};

// `destination` and `tokens` must outlive it.
std::unique_ptr<Credential> MakeAppCredential(
    const runtime::Destination& destination, InstallationTokens& tokens,
    const std::stop_token& stop);

// The App's name, if GitHub accepts its key and it has the permissions it
// needs.
absl::StatusOr<std::string> CheckApp(const runtime::Destination& destination);

}  // namespace benchwatch::alerting

#endif  // SERVICES_ALERTING_FORGES_GITHUB_APP_H_
