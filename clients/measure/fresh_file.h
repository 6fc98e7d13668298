// A result file that only the coming trial can have written.
#ifndef CLIENTS_MEASURE_FRESH_FILE_H_
#define CLIENTS_MEASURE_FRESH_FILE_H_

#include <filesystem>
#include <memory>

#include "absl/status/statusor.h"

namespace benchwatch::measure {

// Moves an existing file out of the way. Times cannot tell a quick rewrite from
// none, nor the new part of a file that was appended to.
class FreshFile {
 public:
  // InvalidArgument if `path` exists and is no regular file, or cannot be
  // moved.
  static absl::StatusOr<std::unique_ptr<FreshFile>> Expect(
      const std::filesystem::path& path);
  FreshFile(const FreshFile&) = delete;
  FreshFile& operator=(const FreshFile&) = delete;
  // Puts the old file back, unless a new one has taken its place.
  ~FreshFile();

 private:
  FreshFile() = default;

  std::filesystem::path path_;
  // Empty if there was no old file.
  std::filesystem::path aside_;
};

}  // namespace benchwatch::measure

#endif  // CLIENTS_MEASURE_FRESH_FILE_H_
