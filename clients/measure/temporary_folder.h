// A folder for the files that a counter or a profiler writes.
#ifndef CLIENTS_MEASURE_TEMPORARY_FOLDER_H_
#define CLIENTS_MEASURE_TEMPORARY_FOLDER_H_

#include <filesystem>
#include <utility>

#include "absl/status/statusor.h"

namespace benchwatch::measure {

// It lies in ScratchFolder(), and the destructor deletes it.
class TemporaryFolder {
 public:
  static absl::StatusOr<TemporaryFolder> Create();
  TemporaryFolder(TemporaryFolder&& other) noexcept
      : path_(std::exchange(other.path_, {})) {}
  ~TemporaryFolder();

  // Absolute, as commands run in other directories.
  const std::filesystem::path& path() const { return path_; }

 private:
  explicit TemporaryFolder(std::filesystem::path path)
      : path_(std::move(path)) {}

  std::filesystem::path path_;
};

}  // namespace benchwatch::measure

#endif  // CLIENTS_MEASURE_TEMPORARY_FOLDER_H_
