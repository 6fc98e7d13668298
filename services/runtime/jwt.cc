#include "services/runtime/jwt.h"

#include <jwt.h>
#include <openssl/core_names.h>
#include <openssl/evp.h>
#include <openssl/param_build.h>
#include <openssl/pem.h>

#include <cstdlib>
#include <memory>

#include "absl/strings/escaping.h"
#include "absl/strings/match.h"
#include "core/model/status_macros.h"
#include "core/model/text.h"
#include "core/model/text_file.h"
#include "re2/re2.h"

namespace benchwatch::runtime {
namespace {

template <typename T>
std::unique_ptr<T, void (*)(T*)> OwnObject(T* object, void (*release)(T*)) {
  return {object, release};
}

const unsigned char* KeyBytes(const std::string& key) {
  return reinterpret_cast<const unsigned char*>(key.c_str());
}

// Empty if libjwt gave null.
std::string TakeText(char* allocated) {
  std::string text = allocated == nullptr ? "" : allocated;
  std::free(allocated);
  return text;
}

// Empty if `text` is not Base64.
std::string DecodeBase64Url(absl::string_view text) {
  std::string bytes;
  return absl::WebSafeBase64Unescape(text, &bytes) ? bytes : "";
}

nlohmann::json ParseJwtPart(absl::string_view part) {
  return nlohmann::json::parse(DecodeBase64Url(part), nullptr,
                               /*allow_exceptions=*/false);
}

auto NumberOfJwk(const nlohmann::json& jwk, const char* name) {
  const std::string bytes = DecodeBase64Url(TextMember(jwk, name));
  return OwnObject(
      BN_bin2bn(KeyBytes(bytes), static_cast<int>(bytes.size()), nullptr),
      BN_free);
}

}  // namespace

absl::StatusOr<std::string> SignJwt(const std::string& claims,
                                    const std::string& key_file) {
  ASSIGN_OR_RETURN(const std::string key, model::ReadTextFile(key_file));
  jwt_t* made = nullptr;
  const int error = jwt_new(&made);
  const auto jwt = OwnObject(made, jwt_free);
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

std::optional<JwtHints> PeekAtJwt(const std::string& token) {
  constexpr size_t kLongestToken = 16 << 10;
  static const LazyRE2 kForm = {R"(([\w-]+)\.([\w-]+)\.[\w-]*)"};
  std::string encoded_header;
  std::string encoded_claims;
  if (token.size() > kLongestToken ||
      !RE2::FullMatch(token, *kForm, &encoded_header, &encoded_claims)) {
    return std::nullopt;
  }
  const nlohmann::json header = ParseJwtPart(encoded_header);
  // "crit" lists extensions that a reader must understand, and we know none.
  if (!header.is_object() || header.contains("crit")) return std::nullopt;
  return JwtHints{.algorithm = TextMember(header, "alg"),
                  .key_id = TextMember(header, "kid"),
                  .issuer = TextMember(ParseJwtPart(encoded_claims), "iss")};
}

std::optional<nlohmann::json> VerifyJwt(const std::string& token,
                                        const std::string& public_key_pem) {
  jwt_t* decoded = nullptr;
  if (jwt_decode(&decoded, token.c_str(), KeyBytes(public_key_pem),
                 static_cast<int>(public_key_pem.size())) != 0) {
    return std::nullopt;
  }
  const auto jwt = OwnObject(decoded, jwt_free);
  // libjwt uses the algorithm that the token names. With HS256, the public key
  // would serve as the secret.
  if (jwt_get_alg(decoded) != JWT_ALG_RS256) return std::nullopt;
  return std::make_optional(
      nlohmann::json::parse(TakeText(jwt_get_grants_json(decoded, nullptr)),
                            nullptr, /*allow_exceptions=*/false));
}

std::optional<std::string> JwkToPem(const nlohmann::json& jwk) {
  constexpr int kFewestBits = 2048;
  const auto modulus = NumberOfJwk(jwk, "n");
  const auto exponent = NumberOfJwk(jwk, "e");
  const auto builder = OwnObject(OSSL_PARAM_BLD_new(), OSSL_PARAM_BLD_free);
  if (TextMember(jwk, "kty") != "RSA" || TextMember(jwk, "use") == "enc" ||
      !modulus || !exponent || !builder ||
      BN_num_bits(modulus.get()) < kFewestBits ||
      OSSL_PARAM_BLD_push_BN(builder.get(), OSSL_PKEY_PARAM_RSA_N,
                             modulus.get()) != 1 ||
      OSSL_PARAM_BLD_push_BN(builder.get(), OSSL_PKEY_PARAM_RSA_E,
                             exponent.get()) != 1) {
    return std::nullopt;
  }
  const auto parameters =
      OwnObject(OSSL_PARAM_BLD_to_param(builder.get()), OSSL_PARAM_free);
  const auto context = OwnObject(
      EVP_PKEY_CTX_new_from_name(nullptr, "RSA", nullptr), EVP_PKEY_CTX_free);
  EVP_PKEY* made = nullptr;
  if (!parameters || !context || EVP_PKEY_fromdata_init(context.get()) != 1 ||
      EVP_PKEY_fromdata(context.get(), &made, EVP_PKEY_PUBLIC_KEY,
                        parameters.get()) != 1) {
    return std::nullopt;
  }
  const auto key = OwnObject(made, EVP_PKEY_free);
  const auto pem = OwnObject(BIO_new(BIO_s_mem()), BIO_free_all);
  if (!pem || PEM_write_bio_PUBKEY(pem.get(), key.get()) != 1)
    return std::nullopt;
  char* text = nullptr;
  const long size = BIO_get_mem_data(pem.get(), &text);
  return std::string(text, size);
}

std::string TextMember(const nlohmann::json& object, const char* name) {
  const auto found = object.find(name);
  return found != object.end() && found->is_string() ? found->get<std::string>()
                                                     : "";
}

}  // namespace benchwatch::runtime
