// Input as clean lines: UTF-8, without colour codes and CI prefixes.
#ifndef CORE_FORMATS_SYNTAX_LINES_H_
#define CORE_FORMATS_SYNTAX_LINES_H_

#include <cstddef>
#include <cstdint>
#include <istream>

#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "absl/strings/string_view.h"

namespace benchwatch::formats {

// Its views last only as long as the call that it is passed to.
struct Line {
  // From 1.
  int64_t number = 0;
  // What the program printed.
  absl::string_view text;
  // The same without space at either end, and with plain spaces for the
  // no-break ones of a log that was copied from a web page.
  absl::string_view trimmed;
  // How many bytes of space were trimmed from the start.
  size_t indent = 0;
  // `text` with the prefix that a CI system put before it.
  absl::string_view with_prefix;
  // When the CI system says that it was printed; may be empty.
  absl::string_view timestamp;
  // A line longer than kMaxLineBytes comes in pieces that share its number.
  bool starts = true;
  bool ends = true;
  // True if U+FFFD stands in it for NULs, or for bytes that are not UTF-8.
  bool has_stray_bytes = false;
};

// Decodes `input` and passes on each line, whichever way lines end. Memory use
// is bounded. Stops at the first error, its own or the consumer's.
absl::Status ForEachLine(std::istream& input,
                         absl::FunctionRef<absl::Status(const Line&)> consume);

}  // namespace benchwatch::formats

#endif  // CORE_FORMATS_SYNTAX_LINES_H_
