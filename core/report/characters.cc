#include "core/report/characters.h"

#include <algorithm>
#include <cstdint>

#include "absl/strings/str_format.h"
#include "absl/strings/str_replace.h"
#include "absl/types/span.h"
#include "core/model/text.h"

namespace benchwatch::report {
namespace {

using model::CodeOf;
using model::TakeCharacter;

struct CodeRange {
  uint32_t first;
  uint32_t last;
};

// wcwidth() needs a locale, which a static program in a bare container lacks.
// These are the blocks of Unicode that names use in practice.
constexpr CodeRange kZeroWidthCodes[] = {
    {0x0300, 0x036F}, {0x0483, 0x0489}, {0x0591, 0x05BD},  {0x0610, 0x061A},
    {0x064B, 0x065F}, {0x0900, 0x0902}, {0x093C, 0x093C},  {0x0941, 0x0948},
    {0x094D, 0x094D}, {0x0E31, 0x0E31}, {0x0E34, 0x0E3A},  {0x0E47, 0x0E4E},
    {0x1160, 0x11FF}, {0x1AB0, 0x1AFF}, {0x1DC0, 0x1DFF},  {0x200B, 0x200D},
    {0x2060, 0x2064}, {0x20D0, 0x20FF}, {0x3099, 0x309A},  {0xFE00, 0xFE0F},
    {0xFE20, 0xFE2F}, {0xFEFF, 0xFEFF}, {0xE0000, 0xE01EF}};
constexpr CodeRange kWideCodes[] = {
    {0x1100, 0x115F},   {0x231A, 0x231B},   {0x23E9, 0x23EC},
    {0x23F0, 0x23F0},   {0x23F3, 0x23F3},   {0x2614, 0x2615},
    {0x26A1, 0x26A1},   {0x26AA, 0x26AB},   {0x26D4, 0x26D4},
    {0x2705, 0x2705},   {0x2728, 0x2728},   {0x274C, 0x274C},
    {0x2753, 0x2755},   {0x2757, 0x2757},   {0x2B50, 0x2B50},
    {0x2E80, 0x303E},   {0x3041, 0x4DBF},   {0x4E00, 0xA4CF},
    {0xAC00, 0xD7A3},   {0xF900, 0xFAFF},   {0xFE30, 0xFE6F},
    {0xFF01, 0xFF60},   {0xFFE0, 0xFFE6},   {0x1F300, 0x1F64F},
    {0x1F680, 0x1F6FF}, {0x1F7E0, 0x1F7F0}, {0x1F900, 0x1F9FF},
    {0x1FA70, 0x1FAFF}, {0x20000, 0x3FFFD}};
// Controls, line separators, and marks that set the direction of writing.
constexpr CodeRange kUnprintableCodes[] = {{0x00, 0x1F},     {0x7F, 0x9F},
                                           {0x061C, 0x061C}, {0x200E, 0x200F},
                                           {0x2028, 0x202E}, {0x2066, 0x2069}};

bool IsAmong(uint32_t code, absl::Span<const CodeRange> ranges) {
  const auto range =
      std::ranges::lower_bound(ranges, code, {}, &CodeRange::last);
  return range != ranges.end() && range->first <= code;
}

int ColumnsOf(absl::string_view bytes) {
  if (bytes.size() == 1) return 1;
  const uint32_t code = CodeOf(bytes);
  if (IsAmong(code, kZeroWidthCodes)) return 0;
  return IsAmong(code, kWideCodes) ? 2 : 1;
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
    if (!IsAmong(code, kUnprintableCodes)) {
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
