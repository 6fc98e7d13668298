// The public keys of an OIDC issuer, found by discovery and kept up to date.
#ifndef SERVICES_RUNTIME_OIDC_ISSUER_KEYS_H_
#define SERVICES_RUNTIME_OIDC_ISSUER_KEYS_H_

#include <map>
#include <optional>
#include <string>
#include <utility>

#include "absl/base/thread_annotations.h"
#include "absl/status/statusor.h"
#include "absl/synchronization/mutex.h"
#include "absl/time/time.h"

namespace benchwatch::runtime {

// Anyone can send a token with an unknown key id. So there is one fetch at a
// time, a rest after each, and only a few calls wait for it. Thread-safe.
class IssuerKeys {
 public:
  IssuerKeys(std::string issuer, std::string ca_file)
      : issuer_(std::move(issuer)), ca_file_(std::move(ca_file)) {}

  // The key in PEM, or nothing if the issuer has just been seen to lack it.
  // Unavailable if the issuer cannot be asked now.
  absl::StatusOr<std::optional<std::string>> Find(const std::string& key_id)
      ABSL_LOCKS_EXCLUDED(mutex_);

 private:
  using Keys = std::map<std::string, std::string>;

  absl::StatusOr<Keys> Fetch() const;
  // Unlocks the mutex while it fetches.
  void Refresh() ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);
  bool Has(const std::string& key_id, absl::Duration max_age) const
      ABSL_SHARED_LOCKS_REQUIRED(mutex_);

  const std::string issuer_;
  const std::string ca_file_;
  absl::Mutex mutex_;
  absl::CondVar fetched_;
  Keys keys_ ABSL_GUARDED_BY(mutex_);
  absl::Time keys_time_ ABSL_GUARDED_BY(mutex_) = absl::InfinitePast();
  absl::Time next_fetch_ ABSL_GUARDED_BY(mutex_) = absl::InfinitePast();
  absl::Status last_fetch_ ABSL_GUARDED_BY(mutex_);
  bool fetching_ ABSL_GUARDED_BY(mutex_) = false;
  int waiting_ ABSL_GUARDED_BY(mutex_) = 0;
};

}  // namespace benchwatch::runtime

#endif  // SERVICES_RUNTIME_OIDC_ISSUER_KEYS_H_
