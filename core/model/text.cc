#include "core/model/text.h"

#include <utf8proc.h>

#include <algorithm>

#include "absl/strings/escaping.h"
#include "absl/strings/str_cat.h"

namespace benchwatch::model {
namespace {

struct DecodedCharacter {
  utf8proc_int32_t code = 0;
  // In bytes. 0 for NUL, and for bytes that are not UTF-8.
  size_t length = 0;
};

DecodedCharacter FirstCharacter(absl::string_view text) {
  utf8proc_int32_t code = 0;
  const utf8proc_ssize_t length =
      utf8proc_iterate(reinterpret_cast<const utf8proc_uint8_t*>(text.data()),
                       text.size(), &code);
  if (length <= 0 || code == 0) return {};
  return {code, static_cast<size_t>(length)};
}

}  // namespace

bool IsStorableText(absl::string_view text) {
  const auto is_plain = [](char c) { return static_cast<signed char>(c) > 0; };
  if (std::ranges::all_of(text, is_plain)) return true;
  while (!text.empty()) {
    const size_t length = FirstCharacter(text).length;
    if (length == 0) return false;
    text.remove_prefix(length);
  }
  return true;
}

std::string ToStorableText(absl::string_view text, size_t max_bytes) {
  std::string storable;
  while (!text.empty()) {
    const size_t length = FirstCharacter(text).length;
    const absl::string_view character =
        length == 0 ? "\uFFFD" : text.substr(0, length);
    if (storable.size() + character.size() > max_bytes) break;
    storable.append(character.data(), character.size());
    text.remove_prefix(length == 0 ? 1 : length);
  }
  return storable;
}

absl::string_view TakeCharacter(absl::string_view& text) {
  const size_t length = std::max<size_t>(1, FirstCharacter(text).length);
  const absl::string_view bytes = text.substr(0, length);
  text.remove_prefix(bytes.size());
  return bytes;
}

uint32_t CodeOf(absl::string_view bytes) { return FirstCharacter(bytes).code; }

std::string Quote(absl::string_view text) {
  constexpr size_t kMaxBytes = 100;
  return absl::StrCat("\"",
                      absl::Utf8SafeCHexEscape(ToStorableText(text, kMaxBytes)),
                      text.size() > kMaxBytes ? "...\"" : "\"");
}

}  // namespace benchwatch::model
