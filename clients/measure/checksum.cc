#include "clients/measure/checksum.h"

#include <openssl/evp.h>

#include <fstream>

#include "absl/strings/escaping.h"

namespace benchwatch::measure {

Checksum::Checksum() : context_(EVP_MD_CTX_new(), EVP_MD_CTX_free) {
  EVP_DigestInit_ex(context_.get(), EVP_sha256(), nullptr);
}

void Checksum::Append(absl::string_view bytes) {
  EVP_DigestUpdate(context_.get(), bytes.data(), bytes.size());
}

std::string Checksum::Finish() {
  std::string sum(kDigits / 2, '\0');
  EVP_DigestFinal_ex(context_.get(),
                     reinterpret_cast<unsigned char*>(sum.data()), nullptr);
  return absl::BytesToHexString(sum);
}

std::optional<std::string> ChecksumOfFile(const std::filesystem::path& path) {
  std::ifstream file(path, std::ios::binary);
  Checksum checksum;
  char buffer[65536];
  while (file) {
    file.read(buffer, sizeof buffer);
    checksum.Append(absl::string_view(buffer, file.gcount()));
  }
  return file.eof() ? std::optional(checksum.Finish()) : std::nullopt;
}

}  // namespace benchwatch::measure
