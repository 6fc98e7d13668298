#include "core/policy/pattern.h"

#include <cstddef>
#include <optional>

#include "absl/container/inlined_vector.h"
#include "absl/strings/str_cat.h"

namespace benchwatch::policy {
namespace {

using Captures = absl::InlinedVector<absl::string_view, 4>;

// The bytes of the UTF-8 character that starts at `at`.
size_t CharacterSizeAt(absl::string_view text, size_t at) {
  size_t end = at + 1;
  while (end < text.size() && (text[end] & 0xC0) == 0x80) ++end;
  return end - at;
}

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
      in_text +=
          pattern[in_pattern] == '?' ? CharacterSizeAt(text, in_text) : 1;
      ++in_pattern;
    } else if (stars.empty() || stars.back().end() == text.end()) {
      return std::nullopt;
    } else {
      const size_t star_end = stars.back().end() - text.begin();
      const size_t more_bytes = CharacterSizeAt(text, star_end);
      stars.back() = {stars.back().data(), stars.back().size() + more_bytes};
      in_pattern = after_star;
      in_text = star_end + more_bytes;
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
