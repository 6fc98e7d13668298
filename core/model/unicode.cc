#include "core/model/unicode.h"

#include <utf8proc.h>

#include <algorithm>
#include <cstdlib>

#include "absl/strings/ascii.h"
#include "core/model/text.h"

namespace benchwatch::model {
namespace {

// Normalising changes nothing below U+0300, whose first byte is 0xCC.
bool IsBelowCombiningMarks(absl::string_view text) {
  uint8_t highest = 0;
  for (const char c : text) highest = std::max<uint8_t>(highest, c);
  return highest < 0xCC;
}

}  // namespace

std::string ToNfc(std::string text) {
  if (IsBelowCombiningMarks(text)) return text;
  utf8proc_uint8_t* composed = nullptr;
  const utf8proc_ssize_t size =
      utf8proc_map(reinterpret_cast<const utf8proc_uint8_t*>(text.data()),
                   text.size(), &composed, UTF8PROC_COMPOSE);
  if (size >= 0) text.assign(reinterpret_cast<const char*>(composed), size);
  std::free(composed);
  return text;
}

bool IsNfc(absl::string_view text) {
  return IsBelowCombiningMarks(text) || ToNfc(std::string(text)) == text;
}

std::string FoldCase(absl::string_view text) {
  if (std::ranges::all_of(text, absl::ascii_isascii))
    return absl::AsciiStrToLower(text);
  const std::string valid = ToStorableText(text);
  std::string folded;
  for (absl::string_view rest = valid; !rest.empty();)
    folded += EncodeCharacter(utf8proc_tolower(CodeOf(TakeCharacter(rest))));
  return folded;
}

int ColumnsOfCode(uint32_t code) { return utf8proc_charwidth(code); }

std::string EncodeCharacter(uint32_t code) {
  utf8proc_uint8_t bytes[4];
  return {bytes, bytes + utf8proc_encode_char(code, bytes)};
}

}  // namespace benchwatch::model
