// Making, hashing and reading secrets. No error here quotes one.
#ifndef SERVICES_RUNTIME_SECRETS_H_
#define SERVICES_RUNTIME_SECRETS_H_

#include <string>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "core/toml/table.h"

namespace benchwatch::runtime {

// 256 random bits after "bw_", by which scanners can know it.
absl::StatusOr<std::string> MakeSecret();

// What is stored and compared in a secret's place. Secrets are too random to
// need a salt or a slow hash.
std::string HashSecret(absl::string_view secret);

// Whether `given` is the secret `known`, which is not empty. Its timing tells
// nothing of that secret.
bool IsSecret(absl::string_view given, absl::string_view known);

// The 32 bytes of the HMAC-SHA256.
absl::StatusOr<std::string> SignWithHmac(absl::string_view key,
                                         absl::string_view text);

// The secret is one word of ASCII; space around it is dropped. `source` names
// it in an error.
absl::StatusOr<std::string> CheckSecret(std::string secret,
                                        const std::string& source);
absl::StatusOr<std::string> ReadSecretFile(const std::string& path);
absl::StatusOr<std::string> ReadSecretVariable(const std::string& name);

// The secret that the table's key NAME_env or NAME_file names; empty if it has
// neither.
absl::StatusOr<std::string> ReadNamedSecret(toml::Table& table,
                                            const std::string& name);

}  // namespace benchwatch::runtime

#endif  // SERVICES_RUNTIME_SECRETS_H_
