// What text does to a terminal: how wide it is, and what must not reach it.
#ifndef CORE_REPORT_CHARACTERS_H_
#define CORE_REPORT_CHARACTERS_H_

#include <string>
#include <vector>

#include "absl/strings/string_view.h"

namespace benchwatch::report {

// `text` as valid UTF-8 on one line. Control characters, and those that reorder
// the text around them, become visible escapes such as \x1b. So does the start
// of what GitHub Actions or Azure Pipelines would obey as a command in a log.
std::string Printable(absl::string_view text);

struct Character {
  absl::string_view bytes;
  // 0 for a combining mark, 2 for East Asian scripts and emoji.
  int columns;
};

// `text` must be valid UTF-8 here and below.
std::vector<Character> SplitCharacters(absl::string_view text);

int CountColumns(absl::string_view text);

}  // namespace benchwatch::report

#endif  // CORE_REPORT_CHARACTERS_H_
