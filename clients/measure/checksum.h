// SHA-256 as sha256sum prints it.
#ifndef CLIENTS_MEASURE_CHECKSUM_H_
#define CLIENTS_MEASURE_CHECKSUM_H_

#include <filesystem>
#include <memory>
#include <optional>
#include <string>

#include "absl/strings/string_view.h"

struct evp_md_ctx_st;

namespace benchwatch::measure {

class Checksum {
 public:
  static constexpr size_t kDigits = 64;

  Checksum();

  void Append(absl::string_view bytes);
  // Nothing may be appended afterwards.
  std::string Finish();

 private:
  std::unique_ptr<evp_md_ctx_st, void (*)(evp_md_ctx_st*)> context_;
};

// Nothing if the file cannot be read.
std::optional<std::string> ChecksumOfFile(const std::filesystem::path& path);

}  // namespace benchwatch::measure

#endif  // CLIENTS_MEASURE_CHECKSUM_H_
