#include "clients/measure/fresh_file.h"

#include <unistd.h>

#include <system_error>

#include "absl/memory/memory.h"
#include "absl/strings/str_cat.h"
#include "core/model/text.h"

namespace benchwatch::measure {

absl::StatusOr<std::unique_ptr<FreshFile>> FreshFile::Expect(
    const std::filesystem::path& path) {
  auto file = absl::WrapUnique(new FreshFile);
  std::error_code error;
  const auto status = std::filesystem::symlink_status(path, error);
  if (!exists(status)) return file;
  if (!is_regular_file(status)) {
    return absl::InvalidArgumentError(absl::StrCat(
        "each trial must write ", model::Quote(path.string()),
        ", which is not a regular file; name a file that the command creates"));
  }
  const std::filesystem::path aside =
      path.parent_path() /
      absl::StrCat(".", path.filename().string(), ".before-", getpid());
  std::filesystem::rename(path, aside, error);
  if (error) {
    return absl::InvalidArgumentError(
        absl::StrCat("cannot move the old ", model::Quote(path.string()),
                     " out of the way: ", error.message()));
  }
  file->path_ = path;
  file->aside_ = aside;
  return file;
}

FreshFile::~FreshFile() {
  if (aside_.empty()) return;
  std::error_code ignored;
  if (std::filesystem::exists(path_, ignored)) {
    std::filesystem::remove(aside_, ignored);
  } else {
    std::filesystem::rename(aside_, path_, ignored);
  }
}

}  // namespace benchwatch::measure
