#include "core/model/text_file.h"

#include <cerrno>
#include <fstream>
#include <system_error>

#include "absl/strings/str_cat.h"

namespace benchwatch::model {

absl::StatusOr<std::string> ReadTextFile(const std::string& path,
                                         size_t max_mebibytes) {
  const auto refuse = [&path](const auto&... cause) {
    return absl::InvalidArgumentError(absl::StrCat(path, ": ", cause...));
  };
  std::ifstream file(path, std::ios::binary);
  std::string text;
  for (char chunk[4096]; file && text.size() <= max_mebibytes << 20;) {
    file.read(chunk, sizeof chunk);
    text.append(chunk, file.gcount());
  }
  if (text.size() > max_mebibytes << 20) {
    return refuse("it may have at most ", max_mebibytes, " MiB");
  }
  if (!file.eof()) return refuse(std::generic_category().message(errno));
  if (text.find('\0') != std::string::npos) return refuse("it is not text");
  return text;
}

}  // namespace benchwatch::model
