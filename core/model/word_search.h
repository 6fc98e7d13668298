// Searching names for words that someone typed.
#ifndef CORE_MODEL_WORD_SEARCH_H_
#define CORE_MODEL_WORD_SEARCH_H_

#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/string_view.h"
#include "core/model/series.h"

namespace benchwatch::model {

// Finds the names that contain each of the words, in any order and any case.
// Spaces, commas and braces part the words. An escape that reports print, such
// as \x1b, also finds its character.
class WordSearch {
 public:
  explicit WordSearch(absl::string_view typed);

  // True if nothing was typed, so that it finds every name.
  bool empty() const { return words_.empty(); }
  // In lower case.
  const std::vector<std::string>& words() const { return words_; }
  bool Finds(absl::string_view name) const;

  // Looks at all that a list may show of a Measurement, Series or Row.
  template <typename Named>
  bool FindsSeries(const Named& named, absl::string_view environment) const {
    return empty() || Finds(absl::StrCat(BenchmarkName(named), " ",
                                         named.metric(), " on ", environment));
  }

 private:
  std::vector<std::string> words_;
};

}  // namespace benchwatch::model

#endif  // CORE_MODEL_WORD_SEARCH_H_
