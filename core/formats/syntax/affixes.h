// Abseil's StartsWith and EndsWith, for the tests that every reader makes on
// every line of a log. Most fail at one character, with no call to memcmp.
#ifndef CORE_FORMATS_SYNTAX_AFFIXES_H_
#define CORE_FORMATS_SYNTAX_AFFIXES_H_

#include "absl/base/attributes.h"
#include "absl/strings/match.h"
#include "absl/strings/string_view.h"

namespace benchwatch::formats {

// `prefix` must not be empty.
ABSL_ATTRIBUTE_ALWAYS_INLINE inline bool HasPrefix(absl::string_view text,
                                                   absl::string_view prefix) {
  return !text.empty() && text.front() == prefix.front() &&
         absl::StartsWith(text, prefix);
}

// `suffix` must not be empty.
ABSL_ATTRIBUTE_ALWAYS_INLINE inline bool HasSuffix(absl::string_view text,
                                                   absl::string_view suffix) {
  return !text.empty() && text.back() == suffix.back() &&
         absl::EndsWith(text, suffix);
}

}  // namespace benchwatch::formats

#endif  // CORE_FORMATS_SYNTAX_AFFIXES_H_
