#include "core/model/word_search.h"

#include <algorithm>

#include "absl/strings/ascii.h"
#include "absl/strings/escaping.h"
#include "absl/strings/match.h"
#include "absl/strings/str_split.h"
#include "core/model/unicode.h"

namespace benchwatch::model {

WordSearch::WordSearch(absl::string_view typed) {
  const std::string folded = FoldCase(ToNfc(std::string(typed)));
  words_ = absl::StrSplit(folded, absl::ByAnyChar(" \t,{}"), absl::SkipEmpty());
  // Nothing but punctuation is looked for as it is.
  if (words_.empty() && !absl::StripAsciiWhitespace(folded).empty())
    words_.emplace_back(absl::StripAsciiWhitespace(folded));
}

bool WordSearch::Finds(absl::string_view name) const {
  const std::string folded = FoldCase(name);
  return std::ranges::all_of(words_, [&folded](const std::string& word) {
    std::string unescaped;
    return absl::StrContains(folded, word) ||
           (absl::StrContains(word, '\\') &&
            absl::CUnescape(word, &unescaped) &&
            absl::StrContains(folded, unescaped));
  });
}

}  // namespace benchwatch::model
