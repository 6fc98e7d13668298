#include "services/ingestion/spool.h"

#include <cstdio>
#include <utility>

#include "core/model/status_macros.h"
#include "services/runtime/temporary_file.h"

namespace benchwatch::ingestion {

absl::StatusOr<Spool> Spool::Create() {
  ASSIGN_OR_RETURN(model::OpenFile file, runtime::OpenTemporaryFile());
  return Spool(std::move(file));
}

absl::Status Spool::Add(absl::string_view item) {
  const size_t size = item.size();
  return std::fwrite(&size, sizeof size, 1, file_.get()) == 1 &&
                 std::fwrite(item.data(), 1, size, file_.get()) == size
             ? absl::OkStatus()
             : runtime::TemporaryFileFailure();
}

absl::Status Spool::ForEach(
    absl::FunctionRef<absl::Status(const std::string&)> visit) {
  if (std::fseek(file_.get(), 0, SEEK_SET) != 0)
    return runtime::TemporaryFileFailure();
  std::string item;
  for (size_t size = 0; std::fread(&size, sizeof size, 1, file_.get()) == 1;) {
    item.resize(size);
    if (std::fread(item.data(), 1, size, file_.get()) != size) {
      return runtime::TemporaryFileFailure();
    }
    RETURN_IF_ERROR(visit(item));
  }
  return std::ferror(file_.get()) == 0 ? absl::OkStatus()
                                       : runtime::TemporaryFileFailure();
}

}  // namespace benchwatch::ingestion
