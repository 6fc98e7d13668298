// RE2 for Abseil's string views, which older versions of RE2 do not take.
#ifndef CORE_FORMATS_SYNTAX_MATCH_H_
#define CORE_FORMATS_SYNTAX_MATCH_H_

#include "absl/strings/string_view.h"
#include "re2/re2.h"

namespace benchwatch::formats {

inline re2::StringPiece Piece(absl::string_view text) {
  return {text.data(), text.size()};
}

// True if all of `text` matches. Groups go to strings or integers.
template <typename... Taken>
bool Matches(absl::string_view text, const LazyRE2& pattern, Taken*... groups) {
  return RE2::FullMatch(Piece(text), *pattern, groups...);
}

// True if a part of `text` matches.
template <typename... Taken>
bool Holds(absl::string_view text, const LazyRE2& pattern, Taken*... groups) {
  return RE2::PartialMatch(Piece(text), *pattern, groups...);
}

}  // namespace benchwatch::formats

#endif  // CORE_FORMATS_SYNTAX_MATCH_H_
