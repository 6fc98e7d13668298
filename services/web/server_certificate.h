// The certificate that a server presents, which follows its files.
#ifndef SERVICES_WEB_SERVER_CERTIFICATE_H_
#define SERVICES_WEB_SERVER_CERTIFICATE_H_

#include <memory>
#include <string>
#include <utility>

#include "absl/base/thread_annotations.h"
#include "absl/status/statusor.h"
#include "absl/synchronization/mutex.h"
#include "core/tls/certificate.h"

struct ssl_ctx_st;

namespace benchwatch::web {

// Always holds a whole chain and the key that belongs to it. Thread-safe.
class ServerCertificate {
 public:
  // InvalidArgument unless the two PEM files are such a pair.
  static absl::StatusOr<std::unique_ptr<ServerCertificate>> Load(
      std::string chain_path, std::string key_path);

  // Reads the files again, and returns whether the pair changed. After an
  // error, as in the middle of a renewal, the previous pair stays.
  absl::StatusOr<bool> Reload();

  tls::PemPair pem() const;

  // Makes each handshake of `context` use the pair of that moment. This object
  // must outlive the handshakes.
  void AttachTo(ssl_ctx_st* context);

 private:
  struct Pair;

  ServerCertificate(std::string chain_path, std::string key_path)
      : chain_path_(std::move(chain_path)), key_path_(std::move(key_path)) {}

  std::shared_ptr<const Pair> Current() const;

  const std::string chain_path_;
  const std::string key_path_;
  mutable absl::Mutex mutex_;
  std::shared_ptr<const Pair> pair_ ABSL_GUARDED_BY(mutex_);
};

}  // namespace benchwatch::web

#endif  // SERVICES_WEB_SERVER_CERTIFICATE_H_
