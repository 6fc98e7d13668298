// Guessing what a mistyped word meant.
#ifndef CLIENTS_CLI_TERMINAL_SPELLING_H_
#define CLIENTS_CLI_TERMINAL_SPELLING_H_

#include <string>
#include <vector>

namespace benchwatch::cli {

// "; did you mean X?" if one of `known` is a slip away from `word`, else empty.
std::string SuggestSpelling(const std::string& word,
                            const std::vector<std::string>& known);

// At most `count` of `names`, first those with a part that is most like `word`.
std::vector<std::string> NearestNames(const std::string& word,
                                      std::vector<std::string> names,
                                      size_t count);

}  // namespace benchwatch::cli

#endif  // CLIENTS_CLI_TERMINAL_SPELLING_H_
