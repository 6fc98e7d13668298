// Counts the lines of a profile that could not be read, for one warning.
#ifndef CORE_FORMATS_PROFILES_SKIPPED_LINES_H_
#define CORE_FORMATS_PROFILES_SKIPPED_LINES_H_

#include <cstdint>
#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/string_view.h"
#include "core/formats/syntax/lines.h"

namespace benchwatch::formats {

class SkippedLines {
 public:
  void Add(const Line& line) {
    if (line.starts && count_++ == 0) first_ = line.number;
  }

  // `expected` says what a line should have been.
  void AddWarning(absl::string_view expected,
                  std::vector<std::string>& warnings) const {
    if (count_ == 0) return;
    warnings.push_back(absl::StrCat(
        "line ", first_, ": skipped a line that is not ", expected,
        count_ > 1 ? absl::StrCat(", and ", count_ - 1, " more") : ""));
  }

 private:
  int64_t first_ = 0;
  int64_t count_ = 0;
};

}  // namespace benchwatch::formats

#endif  // CORE_FORMATS_PROFILES_SKIPPED_LINES_H_
