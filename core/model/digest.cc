#include "core/model/digest.h"

#include <openssl/evp.h>

#include <bit>
#include <cstdlib>

#include "absl/strings/escaping.h"

namespace benchwatch::model {

static_assert(std::endian::native == std::endian::little);

Digest::Digest() : context_(EVP_MD_CTX_new(), EVP_MD_CTX_free) {
  // Fetched once: OpenSSL's look-up costs more than digesting a name.
  static const EVP_MD* const sha256 = EVP_MD_fetch(nullptr, "SHA256", nullptr);
  // Going on would give all content one digest, and lose runs as duplicates.
  if (!context_ || EVP_DigestInit_ex(context_.get(), sha256, nullptr) != 1) {
    std::abort();
  }
}

Digest& Digest::AddText(absl::string_view text) {
  AddInteger(static_cast<int64_t>(text.size()));
  return text.empty() ? *this : Add(text.data(), text.size());
}

std::string Digest::Finish() {
  constexpr size_t kKeptBytes = 16;
  FlushAnd("", 0);
  unsigned char bytes[EVP_MAX_MD_SIZE];
  EVP_DigestFinal_ex(context_.get(), bytes, nullptr);
  return absl::BytesToHexString(
      {reinterpret_cast<const char*>(bytes), kKeptBytes});
}

Digest& Digest::FlushAnd(const void* bytes, size_t size) {
  EVP_DigestUpdate(context_.get(), pending_.data(), used_);
  EVP_DigestUpdate(context_.get(), bytes, size);
  used_ = 0;
  return *this;
}

}  // namespace benchwatch::model
