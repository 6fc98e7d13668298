#include "clients/cli/files/whole_file.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstring>
#include <ext/stdio_filebuf.h>
#include <filesystem>
#include <fstream>

#include "absl/random/random.h"
#include "absl/strings/str_cat.h"
#include "clients/measure/interrupts.h"
#include "core/model/status_macros.h"
#include "core/model/unnamed_file.h"

namespace benchwatch::cli {
namespace {

absl::Status CannotWrite(const std::string& path) {
  return absl::InvalidArgumentError(
      absl::StrCat(path, ": ", std::strerror(errno)));
}

bool LinkAs(std::FILE* file, const std::string& path) {
  return linkat(AT_FDCWD, absl::StrCat("/proc/self/fd/", fileno(file)).c_str(),
                AT_FDCWD, path.c_str(), AT_SYMLINK_FOLLOW) == 0;
}

bool SyncFile(std::FILE* file) {
  return std::fflush(file) == 0 && fsync(fileno(file)) == 0;
}

bool CopyAs(std::FILE* file, const std::string& path) {
  const model::OpenFile copy(std::fopen(path.c_str(), "wxe"));
  if (!copy || std::fseek(file, 0, SEEK_SET) != 0) return false;
  std::array<char, 1 << 16> bytes{};
  while (std::feof(file) == 0) {
    const size_t size = std::fread(bytes.data(), 1, bytes.size(), file);
    if (std::ferror(file) != 0 ||
        std::fwrite(bytes.data(), 1, size, copy.get()) != size) {
      return false;
    }
  }
  return SyncFile(copy.get());
}

// Gives the unnamed `file` the name `path`.
absl::Status NameFile(std::FILE* file, const std::filesystem::path& path) {
  if (!SyncFile(file)) return CannotWrite(path);
  if (LinkAs(file, path)) return absl::OkStatus();
  // Only a rename replaces a file in one step, and that needs a name to start
  // from.
  const measure::DeferInterrupts defer;
  const std::string draft =
      path.parent_path() /
      absl::StrCat(".benchwatch-",
                   absl::Hex(absl::Uniform<uint64_t>(absl::BitGen())));
  struct stat old = {};
  if ((LinkAs(file, draft) || CopyAs(file, draft)) &&
      (stat(path.c_str(), &old) != 0 ||
       chmod(draft.c_str(), old.st_mode & ACCESSPERMS) == 0) &&
      std::rename(draft.c_str(), path.c_str()) == 0) {
    return absl::OkStatus();
  }
  absl::Status failure = CannotWrite(path);
  unlink(draft.c_str());
  return failure;
}

}  // namespace

absl::Status WriteWholeFile(
    const std::string& path,
    absl::FunctionRef<absl::Status(std::ostream&)> write) {
  namespace fs = std::filesystem;
  std::error_code error;
  if (fs::exists(path, error) && !fs::is_regular_file(path, error)) {
    std::ofstream out(path, std::ios::binary);
    if (out) RETURN_IF_ERROR(write(out));
    return out.flush() ? absl::OkStatus() : CannotWrite(path);
  }
  // A symbolic link stays one.
  const fs::path target =
      fs::weakly_canonical(fs::absolute(path, error), error);
  if (error) {
    return absl::InvalidArgumentError(
        absl::StrCat(path, ": ", error.message()));
  }
  const model::OpenFile file = model::OpenUnnamedFile(target.parent_path());
  if (!file) return CannotWrite(path);
  __gnu_cxx::stdio_filebuf<char> buffer(file.get(), std::ios::out);
  std::ostream out(&buffer);
  RETURN_IF_ERROR(write(out));
  return out.flush() ? NameFile(file.get(), target) : CannotWrite(path);
}

}  // namespace benchwatch::cli
