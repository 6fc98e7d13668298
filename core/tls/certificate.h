// Reading and making X.509 certificates.
#ifndef CORE_TLS_CERTIFICATE_H_
#define CORE_TLS_CERTIFICATE_H_

#include <memory>
#include <string>
#include <utility>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "absl/time/time.h"

struct x509_st;

namespace benchwatch::tls {

// A host is a name or an IP address. An IPv6 address keeps its brackets.
class Certificate {
 public:
  // The first one in `pem`, which in a chain is the server's own.
  static absl::StatusOr<Certificate> Parse(absl::string_view pem);

  std::string Pem() const;
  // Its SHA-256, in lower-case hexadecimal.
  std::string Fingerprint() const;
  // The SHA-256 of its public key, as `curl --pinnedpubkey` takes it.
  std::string PublicKeyPin() const;
  bool IsSelfSigned() const;
  bool Names(absl::string_view host) const;
  absl::Time Expiry() const;

 private:
  explicit Certificate(std::shared_ptr<x509_st> x509)
      : x509_(std::move(x509)) {}

  std::shared_ptr<x509_st> x509_;
};

struct PemPair {
  std::string chain;
  std::string key;

  bool operator==(const PemPair&) const = default;
};

// A new key, and a certificate for `host` that can vouch for nothing else.
absl::StatusOr<PemPair> MakeSelfSigned(absl::string_view host, int days);

}  // namespace benchwatch::tls

#endif  // CORE_TLS_CERTIFICATE_H_
