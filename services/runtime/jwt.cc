#include "services/runtime/jwt.h"

#include <jwt.h>

#include <cstdlib>
#include <memory>

#include "absl/strings/match.h"
#include "core/model/status_macros.h"
#include "core/model/text.h"
#include "core/model/text_file.h"

namespace benchwatch::runtime {
namespace {

using OwnedJwt = std::unique_ptr<jwt_t, decltype(&jwt_free)>;

const unsigned char* KeyBytes(const std::string& pem) {
  return reinterpret_cast<const unsigned char*>(pem.c_str());
}

// Empty if libjwt gave null.
std::string TakeText(char* allocated) {
  std::string text = allocated == nullptr ? "" : allocated;
  std::free(allocated);
  return text;
}

}  // namespace

absl::StatusOr<std::string> SignJwt(const std::string& claims,
                                    const std::string& key_file) {
  ASSIGN_OR_RETURN(const std::string key, model::ReadTextFile(key_file));
  jwt_t* made = nullptr;
  const int error = jwt_new(&made);
  const OwnedJwt jwt(made, jwt_free);
  // For an encrypted key, OpenSSL would ask the terminal for a password.
  if (error == 0 && !absl::StrContains(key, "ENCRYPTED") &&
      jwt_add_grants_json(made, claims.c_str()) == 0 &&
      jwt_set_alg(made, JWT_ALG_RS256, KeyBytes(key),
                  static_cast<int>(key.size())) == 0) {
    if (std::string token = TakeText(jwt_encode_str(made)); !token.empty())
      return token;
  }
  return absl::InvalidArgumentError(
      "the file " + model::Quote(key_file) +
      " must hold a private RSA key in PEM, without a password");
}

}  // namespace benchwatch::runtime
