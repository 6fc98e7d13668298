#include "services/runtime/temporary_file.h"

#include <sys/mman.h>

#include <cerrno>
#include <cstring>
#include <filesystem>
#include <string>

#include "absl/strings/str_cat.h"
#include "core/model/reason.h"

namespace benchwatch::runtime {

absl::StatusOr<model::OpenFile> OpenTemporaryFile() {
  std::error_code error;
  const std::string folder = std::filesystem::temp_directory_path(error);
  model::OpenFile file = error ? nullptr : model::OpenUnnamedFile(folder);
  if (!file) file.reset(fdopen(memfd_create("spool", MFD_CLOEXEC), "w+"));
  if (!file) return TemporaryFileFailure();
  return file;
}

absl::Status TemporaryFileFailure() {
  return model::WithReason(
      absl::ResourceExhaustedError(absl::StrCat(
          "the server cannot use a temporary file: ", std::strerror(errno),
          "; its TMPDIR needs room for the data")),
      "TEMPORARY_FILE_FAILED");
}

}  // namespace benchwatch::runtime
