#include "core/model/text.h"

#include <algorithm>

#include "absl/strings/escaping.h"
#include "absl/strings/str_cat.h"

namespace benchwatch::model {
namespace {

// The length of the character that `text` starts with; 0 for NUL or bad bytes.
size_t CharacterLength(absl::string_view text) {
  const auto lead = static_cast<unsigned char>(text[0]);
  if (lead < 0x80) return lead == 0 ? 0 : 1;
  if (lead < 0xC2 || lead > 0xF4) return 0;
  const size_t length = lead < 0xE0 ? 2 : lead < 0xF0 ? 3 : 4;
  if (text.size() < length) return 0;
  char32_t code = lead & (0x7F >> length);
  for (size_t i = 1; i < length; ++i) {
    const auto next = static_cast<unsigned char>(text[i]);
    if ((next & 0xC0) != 0x80) return 0;
    code = code << 6 | (next & 0x3F);
  }
  const bool overlong = code < (length == 4   ? 0x10000
                                : length == 3 ? 0x800
                                              : 0);
  const bool surrogate = code >= 0xD800 && code <= 0xDFFF;
  return overlong || surrogate || code > 0x10FFFF ? 0 : length;
}

}  // namespace

bool IsStorableText(absl::string_view text) {
  const auto is_plain = [](char c) { return static_cast<signed char>(c) > 0; };
  if (std::ranges::all_of(text, is_plain)) return true;
  while (!text.empty()) {
    const size_t length = CharacterLength(text);
    if (length == 0) return false;
    text.remove_prefix(length);
  }
  return true;
}

std::string ToStorableText(absl::string_view text, size_t max_bytes) {
  std::string storable;
  while (!text.empty()) {
    const size_t length = CharacterLength(text);
    const absl::string_view character =
        length == 0 ? "\uFFFD" : text.substr(0, length);
    if (storable.size() + character.size() > max_bytes) break;
    storable.append(character.data(), character.size());
    text.remove_prefix(length == 0 ? 1 : length);
  }
  return storable;
}

absl::string_view TakeCharacter(absl::string_view& text) {
  const auto lead = static_cast<unsigned char>(text[0]);
  const size_t length = lead < 0x80 ? 1 : lead < 0xE0 ? 2 : lead < 0xF0 ? 3 : 4;
  const absl::string_view bytes = text.substr(0, length);
  text.remove_prefix(bytes.size());
  return bytes;
}

uint32_t CodeOf(absl::string_view bytes) {
  uint32_t code = static_cast<unsigned char>(bytes[0]);
  if (bytes.size() > 1) code &= 0x7FU >> bytes.size();
  for (const char next : bytes.substr(1)) code = code << 6 | (next & 0x3F);
  return code;
}

std::string Quote(absl::string_view text) {
  constexpr size_t kMaxBytes = 100;
  return absl::StrCat("\"",
                      absl::Utf8SafeCHexEscape(ToStorableText(text, kMaxBytes)),
                      text.size() > kMaxBytes ? "...\"" : "\"");
}

}  // namespace benchwatch::model
