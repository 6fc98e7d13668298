#include "core/policy/pattern.h"

#include <cstddef>
#include <optional>

#include "absl/container/inlined_vector.h"
#include "absl/strings/str_cat.h"

namespace benchwatch::policy {
namespace {

using Captures = absl::InlinedVector<absl::string_view, 4>;

// Only the last star is ever widened, which bounds the time by the product of
// the two lengths.
std::optional<Captures> Capture(absl::string_view pattern,
                                absl::string_view text) {
  Captures stars;
  size_t after_star = 0;
  size_t in_pattern = 0;
  size_t in_text = 0;
  while (in_pattern < pattern.size() || in_text < text.size()) {
    const bool more = in_pattern < pattern.size();
    if (more && pattern[in_pattern] == '*') {
      stars.emplace_back(text.data() + in_text, 0);
      after_star = ++in_pattern;
    } else if (more && in_text < text.size() &&
               (pattern[in_pattern] == '?' ||
                pattern[in_pattern] == text[in_text])) {
      ++in_pattern;
      ++in_text;
    } else if (stars.empty() || stars.back().end() == text.end()) {
      return std::nullopt;
    } else {
      stars.back() = {stars.back().data(), stars.back().size() + 1};
      in_pattern = after_star;
      in_text = stars.back().end() - text.begin();
    }
  }
  return stars;
}

}  // namespace

bool Matches(absl::string_view pattern, absl::string_view text) {
  return Capture(pattern, text).has_value();
}

std::string Rewrite(absl::string_view text, absl::string_view pattern,
                    absl::string_view replacement) {
  const Captures stars = Capture(pattern, text).value_or(Captures());
  std::string result;
  for (size_t next = 0; const char c : replacement) {
    if (c == '*' && next < stars.size()) {
      absl::StrAppend(&result, stars[next++]);
    } else {
      result += c;
    }
  }
  return result;
}

}  // namespace benchwatch::policy
