#include "services/web/server_certificate.h"

#include <openssl/err.h>
#include <openssl/pem.h>
#include <openssl/ssl.h>

#include "absl/cleanup/cleanup.h"
#include "absl/memory/memory.h"
#include "absl/strings/str_cat.h"
#include "core/model/status_macros.h"
#include "core/model/text_file.h"
#include "core/tls/openssl.h"

namespace benchwatch::web {
namespace {

// Or OpenSSL would ask for an encrypted key's password on the terminal.
int NoPassword(char*, int, int, void*) { return -1; }

}  // namespace

struct ServerCertificate::Pair {
  static void FreeChain(STACK_OF(X509) * chain) {
    sk_X509_pop_free(chain, X509_free);
  }

  // Parses `pem`. False if a part is missing, cut short or of another pair.
  bool Parse() {
    ERR_clear_error();
    const absl::Cleanup forget_errors = [] { ERR_clear_error(); };
    const tls::OwnedBio reader = tls::ReaderOf(pem.chain);
    const auto next = [&] {
      return PEM_read_bio_X509(reader.get(), nullptr, NoPassword, nullptr);
    };
    leaf.reset(next());
    if (!leaf) return false;
    while (X509* issuer = next()) sk_X509_push(issuers.get(), issuer);
    if (ERR_GET_REASON(ERR_peek_last_error()) != PEM_R_NO_START_LINE) {
      return false;
    }
    key.reset(PEM_read_bio_PrivateKey(tls::ReaderOf(pem.key).get(), nullptr,
                                      NoPassword, nullptr));
    const tls::Owned<SSL_CTX, SSL_CTX_free> trial(
        SSL_CTX_new(TLS_server_method()));
    return key && SSL_CTX_use_cert_and_key(trial.get(), leaf.get(), key.get(),
                                           issuers.get(), /*override=*/1) == 1;
  }

  tls::PemPair pem;
  tls::OwnedX509 leaf;
  tls::Owned<STACK_OF(X509), FreeChain> issuers{sk_X509_new_null()};
  tls::OwnedKey key;
};

absl::StatusOr<std::unique_ptr<ServerCertificate>> ServerCertificate::Load(
    std::string chain_path, std::string key_path) {
  auto certificate = absl::WrapUnique(
      new ServerCertificate(std::move(chain_path), std::move(key_path)));
  RETURN_IF_ERROR(certificate->Reload().status());
  return certificate;
}

absl::StatusOr<bool> ServerCertificate::Reload() {
  auto next = std::make_shared<Pair>();
  ASSIGN_OR_RETURN(next->pem.chain, model::ReadTextFile(chain_path_));
  ASSIGN_OR_RETURN(next->pem.key, model::ReadTextFile(key_path_));
  if (const auto old = Current(); old && old->pem == next->pem) return false;
  if (!next->Parse()) {
    return absl::InvalidArgumentError(
        absl::StrCat(chain_path_, " and ", key_path_,
                     " are not a PEM certificate and its unencrypted key"));
  }
  const absl::MutexLock lock(&mutex_);
  pair_ = std::move(next);
  return true;
}

tls::PemPair ServerCertificate::pem() const { return Current()->pem; }

void ServerCertificate::AttachTo(SSL_CTX* context) {
  const auto choose = [](SSL* connection, void* self) {
    const auto pair = static_cast<ServerCertificate*>(self)->Current();
    return SSL_use_cert_and_key(connection, pair->leaf.get(), pair->key.get(),
                                pair->issuers.get(), /*override=*/1);
  };
  SSL_CTX_set_cert_cb(context, choose, this);
}

std::shared_ptr<const ServerCertificate::Pair> ServerCertificate::Current()
    const {
  const absl::MutexLock lock(&mutex_);
  return pair_;
}

}  // namespace benchwatch::web
