#include "services/ingestion/spool.h"

#include <sys/mman.h>

#include <cerrno>
#include <cstring>
#include <filesystem>
#include <utility>

#include "absl/strings/str_cat.h"
#include "core/model/reason.h"
#include "core/model/status_macros.h"

namespace benchwatch::ingestion {
namespace {

absl::Status SpoolFailure() {
  return model::WithReason(
      absl::ResourceExhaustedError(absl::StrCat(
          "the server cannot use a temporary file: ", std::strerror(errno),
          "; its TMPDIR needs room for the project")),
      "TEMPORARY_FILE_FAILED");
}

}  // namespace

absl::StatusOr<Spool> Spool::Create() {
  std::error_code error;
  const std::string folder = std::filesystem::temp_directory_path(error);
  model::OpenFile file = error ? nullptr : model::OpenUnnamedFile(folder);
  if (!file) file.reset(fdopen(memfd_create("spool", MFD_CLOEXEC), "w+"));
  if (!file) return SpoolFailure();
  return Spool(std::move(file));
}

absl::Status Spool::Add(absl::string_view item) {
  const size_t size = item.size();
  return std::fwrite(&size, sizeof size, 1, file_.get()) == 1 &&
                 std::fwrite(item.data(), 1, size, file_.get()) == size
             ? absl::OkStatus()
             : SpoolFailure();
}

absl::Status Spool::ForEach(
    absl::FunctionRef<absl::Status(const std::string&)> visit) {
  if (std::fseek(file_.get(), 0, SEEK_SET) != 0) return SpoolFailure();
  std::string item;
  for (size_t size = 0; std::fread(&size, sizeof size, 1, file_.get()) == 1;) {
    item.resize(size);
    if (std::fread(item.data(), 1, size, file_.get()) != size) {
      return SpoolFailure();
    }
    RETURN_IF_ERROR(visit(item));
  }
  return std::ferror(file_.get()) == 0 ? absl::OkStatus() : SpoolFailure();
}

}  // namespace benchwatch::ingestion
