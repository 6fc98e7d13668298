#include "clients/measure/temporary_folder.h"

#include <cstdlib>
#include <string>
#include <system_error>

#include "absl/strings/str_cat.h"
#include "clients/measure/capture.h"
#include "core/model/text.h"

namespace benchwatch::measure {

absl::StatusOr<TemporaryFolder> TemporaryFolder::Create() {
  std::error_code ignored;
  std::string path =
      std::filesystem::absolute(ScratchFolder(), ignored) / "benchwatch-XXXXXX";
  if (mkdtemp(path.data()) == nullptr) {
    return absl::FailedPreconditionError(absl::StrCat(
        "cannot create a folder in ", model::Quote(ScratchFolder()),
        "; set TMPDIR to another folder"));
  }
  return TemporaryFolder(path);
}

TemporaryFolder::~TemporaryFolder() {
  std::error_code ignored;
  if (!path_.empty()) std::filesystem::remove_all(path_, ignored);
}

}  // namespace benchwatch::measure
