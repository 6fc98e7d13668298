// Keeping what a process prints, in bounded memory.
#ifndef CLIENTS_MEASURE_CAPTURE_H_
#define CLIENTS_MEASURE_CAPTURE_H_

#include <cstdint>
#include <fstream>
#include <istream>
#include <string>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"

namespace benchwatch::measure {

// The last few kilobytes.
class Tail {
 public:
  static constexpr size_t kBytes = 4096;

  void Append(absl::string_view text);
  // Valid UTF-8, from the start of a line if one is near.
  std::string Text() const;

 private:
  std::string text_;
};

// TMPDIR, else /var/tmp if possible, since /tmp is often memory.
std::string ScratchFolder();

// All of it, up to a limit, in a temporary file that has no name.
class Spool {
 public:
  explicit Spool(int64_t max_bytes) : max_bytes_(max_bytes) {}

  void Append(absl::string_view text);
  bool empty() const { return bytes_ == 0; }
  // ResourceExhausted if the limit or the disk did not let it keep everything.
  absl::StatusOr<std::istream*> Rewind();

 private:
  void Open();

  int64_t max_bytes_;
  int64_t bytes_ = 0;
  std::string folder_;
  std::fstream file_;
};

}  // namespace benchwatch::measure

#endif  // CLIENTS_MEASURE_CAPTURE_H_
