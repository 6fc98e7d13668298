// JSON Web Tokens that are signed with RS256. No error quotes a key or a token.
#ifndef SERVICES_RUNTIME_JWT_H_
#define SERVICES_RUNTIME_JWT_H_

#include <optional>
#include <string>

#include "absl/status/statusor.h"
#include "nlohmann/json.hpp"

namespace benchwatch::runtime {

// `claims` is a JSON object, and `key_file` holds a private RSA key in PEM.
absl::StatusOr<std::string> SignJwt(const std::string& claims,
                                    const std::string& key_file);

// What a token says of itself, before its signature is checked. It serves only
// to choose the key.
struct JwtHints {
  std::string algorithm;
  std::string key_id;
  std::string issuer;
};

// Nothing if `token` is no JWT.
std::optional<JwtHints> PeekAtJwt(const std::string& token);

// The claims, if the token was signed with RS256 and that key. It checks none.
std::optional<nlohmann::json> VerifyJwt(const std::string& token,
                                        const std::string& public_key_pem);

// Nothing unless `jwk` is an RSA key of 2048 bits or more, for signatures.
std::optional<std::string> JwkToPem(const nlohmann::json& jwk);

// Empty if `object` has no such member, or one that is no string.
std::string TextMember(const nlohmann::json& object, const char* name);

}  // namespace benchwatch::runtime

#endif  // SERVICES_RUNTIME_JWT_H_
