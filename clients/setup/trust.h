// Trusting a self-signed server by its certificate's fingerprint.
#ifndef CLIENTS_SETUP_TRUST_H_
#define CLIENTS_SETUP_TRUST_H_

#include <string>

#include "absl/status/statusor.h"
#include "api/client/options.h"

namespace benchwatch::setup {

// The PEM of the server's certificate, if its SHA-256 is `fingerprint`, in
// hexadecimal with or without colons. The server is sent nothing.
absl::StatusOr<std::string> FetchPinnedCertificate(
    const client::Options& options, const std::string& fingerprint);

// The certificates that `options` trust in place of the system's, as PEM. It
// leaves out all else in a CA file, such as a private key.
absl::StatusOr<std::string> CertificatesToPin(const client::Options& options);

}  // namespace benchwatch::setup

#endif  // CLIENTS_SETUP_TRUST_H_
