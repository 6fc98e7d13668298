// Patterns, in which * stands for any text and ? for one character. Pattern and
// text are compared in Unicode's normal form C.
#ifndef CORE_POLICY_PATTERN_H_
#define CORE_POLICY_PATTERN_H_

#include <string>

#include "absl/strings/string_view.h"

namespace benchwatch::policy {

// Whether all of `text` matches.
bool Matches(absl::string_view pattern, absl::string_view text);

// `replacement`, with each * standing for what the same * of `pattern` matched
// in `text`.
std::string Rewrite(absl::string_view text, absl::string_view pattern,
                    absl::string_view replacement);

}  // namespace benchwatch::policy

#endif  // CORE_POLICY_PATTERN_H_
