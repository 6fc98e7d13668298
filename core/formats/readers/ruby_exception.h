// The report of an exception that ends a Ruby program.
#ifndef CORE_FORMATS_READERS_RUBY_EXCEPTION_H_
#define CORE_FORMATS_READERS_RUBY_EXCEPTION_H_

#include <string>

#include "absl/strings/match.h"
#include "absl/strings/string_view.h"
#include "core/formats/syntax/affixes.h"

namespace benchwatch::formats {

// Ruby buffers its output, so in a log an exception can come before the results
// that were printed earlier. Its backtrace says whose it is.
class RubyException {
 public:
  // `library` is a part of the path of the harness's source.
  explicit RubyException(absl::string_view library) : library_(library) {}

  void Read(absl::string_view text) {
    if (in_library_) return;
    if (HasPrefix(text, "from ")) {
      in_library_ = absl::StrContains(text, library_);
    } else if (HasSuffix(text, ")") && absl::StrContains(text, ":in ")) {
      message_ = std::string(text);
    }
  }

  // True if one was raised while the harness ran.
  bool in_library() const { return in_library_; }
  const std::string& message() const { return message_; }

 private:
  absl::string_view library_;
  bool in_library_ = false;
  std::string message_;
};

}  // namespace benchwatch::formats

#endif  // CORE_FORMATS_READERS_RUBY_EXCEPTION_H_
