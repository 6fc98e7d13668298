// JSON Web Tokens that are signed with RS256. No error quotes a key or a token.
#ifndef SERVICES_RUNTIME_JWT_H_
#define SERVICES_RUNTIME_JWT_H_

#include <string>

#include "absl/status/statusor.h"

namespace benchwatch::runtime {

// `claims` is a JSON object, and `key_file` holds a private RSA key in PEM.
absl::StatusOr<std::string> SignJwt(const std::string& claims,
                                    const std::string& key_file);

}  // namespace benchwatch::runtime

#endif  // SERVICES_RUNTIME_JWT_H_
