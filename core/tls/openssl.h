// Owning pointers for OpenSSL's objects.
#ifndef CORE_TLS_OPENSSL_H_
#define CORE_TLS_OPENSSL_H_

#include <openssl/bio.h>
#include <openssl/evp.h>
#include <openssl/x509.h>

#include <memory>

#include "absl/strings/string_view.h"

namespace benchwatch::tls {

template <auto kFree>
struct Deleter {
  void operator()(auto* object) const { kFree(object); }
};

template <typename T, auto kFree>
using Owned = std::unique_ptr<T, Deleter<kFree>>;

using OwnedBio = Owned<BIO, BIO_free>;
using OwnedKey = Owned<EVP_PKEY, EVP_PKEY_free>;
using OwnedX509 = Owned<X509, X509_free>;

// A stream that reads `text`, which must outlive it.
inline OwnedBio ReaderOf(absl::string_view text) {
  return OwnedBio(BIO_new_mem_buf(text.data(), static_cast<int>(text.size())));
}

}  // namespace benchwatch::tls

#endif  // CORE_TLS_OPENSSL_H_
