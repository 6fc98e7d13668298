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
  pending_.append(text.data(), text.size());
  return *this;
}

Digest& Digest::AddInteger(int64_t number) {
  constexpr size_t kFlushBytes = 16'384;
  if (pending_.size() >= kFlushBytes) Flush();
  pending_.append(reinterpret_cast<const char*>(&number), sizeof number);
  return *this;
}

Digest& Digest::AddReal(double number) {
  // Adding zero turns -0 into 0, which JSON does not keep apart.
  return AddInteger(std::bit_cast<int64_t>(number + 0.0));
}

std::string Digest::Finish() {
  constexpr size_t kKeptBytes = 16;
  Flush();
  unsigned char bytes[EVP_MAX_MD_SIZE];
  EVP_DigestFinal_ex(context_.get(), bytes, nullptr);
  return absl::BytesToHexString(
      {reinterpret_cast<const char*>(bytes), kKeptBytes});
}

void Digest::Flush() {
  EVP_DigestUpdate(context_.get(), pending_.data(), pending_.size());
  pending_.clear();
}

}  // namespace benchwatch::model
