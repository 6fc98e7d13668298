#include "core/report/characters.h"

#include <algorithm>
#include <cstdint>

#include "absl/strings/str_format.h"
#include "absl/strings/str_replace.h"
#include "core/model/text.h"
#include "core/model/unicode.h"

namespace benchwatch::report {
namespace {

using model::CodeOf;
using model::TakeCharacter;

struct CodeRange {
  uint32_t first;
  uint32_t last;
};

// Controls, line separators, marks that set the direction of writing, and
// spaces of no width.
constexpr CodeRange kUnprintableCodes[] = {
    {0x00, 0x1F},     {0x7F, 0x9F},     {0x061C, 0x061C}, {0x200B, 0x200B},
    {0x200E, 0x200F}, {0x2028, 0x202E}, {0x2066, 0x206F}, {0xFEFF, 0xFEFF}};

bool IsUnprintable(uint32_t code) {
  return std::ranges::any_of(kUnprintableCodes, [code](CodeRange range) {
    return range.first <= code && code <= range.last;
  });
}

int ColumnsOf(absl::string_view bytes) {
  return bytes.size() == 1 ? 1 : model::ColumnsOfCode(CodeOf(bytes));
}

std::string EscapeControls(absl::string_view text) {
  if (std::ranges::all_of(text, [](char c) { return c >= ' ' && c <= '~'; })) {
    return std::string(text);
  }
  const std::string valid = model::ToStorableText(text);
  std::string printable;
  for (absl::string_view rest = valid; !rest.empty();) {
    const absl::string_view bytes = TakeCharacter(rest);
    const uint32_t code = CodeOf(bytes);
    if (!IsUnprintable(code)) {
      printable.append(bytes.data(), bytes.size());
    } else if (code == '\n' || code == '\t') {
      printable += code == '\n' ? "\\n" : "\\t";
    } else if (code <= 0xFF) {
      absl::StrAppendFormat(&printable, "\\x%02x", code);
    } else {
      absl::StrAppendFormat(&printable, "\\u%04x", code);
    }
  }
  return printable;
}

}  // namespace

std::string Printable(absl::string_view text) {
  std::string printable = EscapeControls(text);
  if (printable.find_first_of("#:") == std::string::npos) return printable;
  absl::StrReplaceAll({{"##[", "#\\x23["}, {"##vso[", "#\\x23vso["}},
                      &printable);
  const size_t start = printable.find_first_not_of(' ');
  if (printable.compare(start, 2, "::") == 0)
    printable.replace(start, 1, "\\x3a");
  return printable;
}

std::vector<Character> SplitCharacters(absl::string_view text) {
  std::vector<Character> characters;
  while (!text.empty()) {
    const absl::string_view bytes = TakeCharacter(text);
    characters.push_back({bytes, ColumnsOf(bytes)});
  }
  return characters;
}

int CountColumns(absl::string_view text) {
  int columns = 0;
  while (!text.empty()) columns += ColumnsOf(TakeCharacter(text));
  return columns;
}

}  // namespace benchwatch::report
