#include "core/tls/certificate.h"

#include <openssl/bn.h>
#include <openssl/ec.h>
#include <openssl/err.h>
#include <openssl/pem.h>
#include <openssl/sha.h>
#include <openssl/x509v3.h>

#include <ctime>

#include "absl/strings/escaping.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "core/model/text.h"
#include "core/tls/openssl.h"

namespace benchwatch::tls {
namespace {

// What `write` writes to the stream that it is given.
std::string Written(const auto& write) {
  const OwnedBio stream(BIO_new(BIO_s_mem()));
  write(stream.get());
  char* bytes = nullptr;
  const auto size = BIO_get_mem_data(stream.get(), &bytes);
  return size > 0 ? std::string(bytes, size) : "";
}

std::string Sha256(const std::string& bytes) {
  std::string digest(SHA256_DIGEST_LENGTH, '\0');
  SHA256(reinterpret_cast<const unsigned char*>(bytes.data()), bytes.size(),
         reinterpret_cast<unsigned char*>(digest.data()));
  return digest;
}

std::string WithoutBrackets(absl::string_view host) {
  return std::string(absl::StripSuffix(absl::StripPrefix(host, "["), "]"));
}

bool IsIpAddress(const std::string& host) {
  return Owned<ASN1_OCTET_STRING, ASN1_OCTET_STRING_free>(
             a2i_IPADDRESS(host.c_str())) != nullptr;
}

bool AddExtension(X509* x509, int id, const std::string& value) {
  const Owned<X509_EXTENSION, X509_EXTENSION_free> extension(
      X509V3_EXT_conf_nid(nullptr, nullptr, id, value.c_str()));
  return extension && X509_add_ext(x509, extension.get(), -1) == 1;
}

bool SetRandomSerial(X509* x509) {
  const Owned<BIGNUM, BN_free> number(BN_new());
  return BN_rand(number.get(), 127, BN_RAND_TOP_ONE, BN_RAND_BOTTOM_ANY) == 1 &&
         BN_to_ASN1_INTEGER(number.get(), X509_get_serialNumber(x509)) !=
             nullptr;
}

bool SetOwnName(X509* x509, const std::string& host) {
  // Clients go by the alternative name, which has no such limit.
  const std::string common_name = host.substr(0, ub_common_name);
  X509_NAME* name = X509_get_subject_name(x509);
  return X509_NAME_add_entry_by_txt(
             name, "CN", MBSTRING_ASC,
             reinterpret_cast<const unsigned char*>(common_name.c_str()), -1,
             -1, 0) == 1 &&
         X509_set_issuer_name(x509, name) == 1 &&
         AddExtension(x509, NID_subject_alt_name,
                      (IsIpAddress(host) ? "IP:" : "DNS:") + host);
}

}  // namespace

absl::StatusOr<Certificate> Certificate::Parse(absl::string_view pem) {
  OwnedX509 x509(
      PEM_read_bio_X509(ReaderOf(pem).get(), nullptr, nullptr, nullptr));
  if (x509) return Certificate(std::move(x509));
  ERR_clear_error();
  return absl::InvalidArgumentError("holds no PEM certificate");
}

std::string Certificate::Pem() const {
  return Written([this](BIO* out) { PEM_write_bio_X509(out, x509_.get()); });
}

std::string Certificate::Fingerprint() const {
  return absl::BytesToHexString(
      Sha256(Written([this](BIO* out) { i2d_X509_bio(out, x509_.get()); })));
}

std::string Certificate::PublicKeyPin() const {
  const std::string key = Written(
      [this](BIO* out) { i2d_PUBKEY_bio(out, X509_get0_pubkey(x509_.get())); });
  return "sha256//" + absl::Base64Escape(Sha256(key));
}

bool Certificate::IsSelfSigned() const {
  return X509_self_signed(x509_.get(), /*verify_signature=*/1) == 1;
}

bool Certificate::Names(absl::string_view host) const {
  const std::string bare = WithoutBrackets(host);
  if (IsIpAddress(bare)) {
    return X509_check_ip_asc(x509_.get(), bare.c_str(), 0) == 1;
  }
  return X509_check_host(x509_.get(), bare.data(), bare.size(), 0, nullptr) ==
         1;
}

absl::Time Certificate::Expiry() const {
  std::tm end{};
  ASN1_TIME_to_tm(X509_get0_notAfter(x509_.get()), &end);
  return absl::FromTM(end, absl::UTCTimeZone());
}

absl::StatusOr<PemPair> MakeSelfSigned(absl::string_view host, int days) {
  const OwnedKey key(EVP_EC_gen("P-256"));
  const OwnedX509 owned(X509_new());
  X509* x509 = owned.get();
  // It starts a day ago, for clients whose clock is behind.
  const bool made =
      key && owned && X509_set_version(x509, X509_VERSION_3) == 1 &&
      SetRandomSerial(x509) && SetOwnName(x509, WithoutBrackets(host)) &&
      X509_time_adj_ex(X509_getm_notBefore(x509), -1, 0, nullptr) != nullptr &&
      X509_time_adj_ex(X509_getm_notAfter(x509), days, 0, nullptr) != nullptr &&
      X509_set_pubkey(x509, key.get()) == 1 &&
      AddExtension(x509, NID_basic_constraints, "critical,CA:FALSE") &&
      AddExtension(x509, NID_ext_key_usage, "serverAuth") &&
      X509_sign(x509, key.get(), EVP_sha256()) > 0;
  if (!made) {
    ERR_clear_error();
    return absl::InternalError(absl::StrCat(
        "OpenSSL could not make a certificate for ", model::Quote(host)));
  }
  return PemPair{Written([&](BIO* out) { PEM_write_bio_X509(out, x509); }),
                 Written([&](BIO* out) {
                   PEM_write_bio_PrivateKey(out, key.get(), nullptr, nullptr, 0,
                                            nullptr, nullptr);
                 })};
}

}  // namespace benchwatch::tls
