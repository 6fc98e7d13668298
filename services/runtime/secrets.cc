#include "services/runtime/secrets.h"

#include <openssl/evp.h>
#include <openssl/hmac.h>
#include <openssl/rand.h>

#include <algorithm>
#include <cstdlib>
#include <optional>

#include "absl/strings/ascii.h"
#include "absl/strings/escaping.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "core/model/digest.h"
#include "core/model/status_macros.h"
#include "core/model/text.h"
#include "core/model/text_file.h"

namespace benchwatch::runtime {

bool IsSecret(absl::string_view given, absl::string_view known) {
  return !known.empty() && HashSecret(given) == HashSecret(known);
}

absl::StatusOr<std::string> SignWithHmac(absl::string_view key,
                                         absl::string_view text) {
  std::string signature(EVP_MAX_MD_SIZE, '\0');
  unsigned int size = 0;
  if (HMAC(EVP_sha256(), key.data(), static_cast<int>(key.size()),
           reinterpret_cast<const unsigned char*>(text.data()), text.size(),
           reinterpret_cast<unsigned char*>(signature.data()),
           &size) == nullptr) {
    return absl::InternalError(
        "OpenSSL could not sign the request; check that its configuration "
        "allows HMAC-SHA256");
  }
  return signature.substr(0, size);
}

absl::StatusOr<std::string> CheckSecret(std::string secret,
                                        const std::string& source) {
  absl::StripAsciiWhitespace(&secret);
  if (secret.empty()) {
    return absl::InvalidArgumentError(source +
                                      " is empty; put the secret in it");
  }
  if (!std::ranges::all_of(secret, absl::ascii_isgraph)) {
    return absl::InvalidArgumentError(
        source +
        " must hold one word of ASCII: the secret alone, without spaces");
  }
  return secret;
}

absl::StatusOr<std::string> MakeSecret() {
  constexpr int kBytes = 32;
  std::string bytes(kBytes, '\0');
  if (RAND_bytes(reinterpret_cast<unsigned char*>(bytes.data()), kBytes) != 1) {
    return absl::InternalError("the system gave no random numbers");
  }
  return "bw_" + absl::BytesToHexString(bytes);
}

std::string HashSecret(absl::string_view secret) {
  return model::Digest().AddText(secret).Finish();
}

absl::StatusOr<std::string> ReadSecretFile(const std::string& path) {
  ASSIGN_OR_RETURN(const std::string text, model::ReadTextFile(path));
  return CheckSecret(text, "the file " + model::Quote(path));
}

absl::StatusOr<std::string> ReadSecretVariable(const std::string& name) {
  const char* value = std::getenv(name.c_str());
  return CheckSecret(value ? value : "", "the variable " + model::Quote(name));
}

absl::StatusOr<std::string> ReadNamedSecret(toml::Table& table,
                                            const std::string& name) {
  const std::optional<std::string> variable = table.Text(name + "_env");
  const std::optional<std::string> path = table.Text(name + "_file");
  if (!variable && !path) return "";
  if (variable && path) {
    return table.Error(name + "_file", absl::StrCat("give ", name, "_env or ",
                                                    name, "_file, not both"));
  }
  const std::string key = name + (variable ? "_env" : "_file");
  if (absl::StrContains(variable ? *variable : *path, "://")) {
    return table.Error(
        key, absl::StrCat(key, " must name a ", variable ? "variable" : "file",
                          ", and not be the URL itself"));
  }
  absl::StatusOr<std::string> secret =
      variable ? ReadSecretVariable(*variable) : ReadSecretFile(*path);
  if (secret.ok()) return secret;
  return table.Error(key, secret.status().message());
}

}  // namespace benchwatch::runtime
