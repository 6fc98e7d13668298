#include "core/report/markdown.h"

#include <algorithm>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "core/model/text.h"
#include "core/report/characters.h"

namespace benchwatch::report {
namespace {

// Invisible, and ends a mention, a reference, an address or an emoji's name,
// which the forges look for after they have undone Markdown's escapes.
constexpr absl::string_view kWordJoiner = "\u2060";
constexpr int kLongestName = 200;

bool NeedsJoinerAfter(absl::string_view text, size_t at) {
  if (at + 1 == text.size() || text[at + 1] == ' ') return false;
  if (text[at] == '.') {
    return absl::EndsWithIgnoreCase(text.substr(0, at), "www");
  }
  if (text[at] == '-')
    return absl::EndsWithIgnoreCase(text.substr(0, at), "gh");
  // One of GitLab's milestones, and no percentage.
  if (text[at] == '%')
    return absl::ascii_isalnum(text[at + 1]) || text[at + 1] == '"';
  return absl::StrContains("@#!:&", text[at]);
}

std::string MarkdownRow(const Table& table, const std::vector<size_t>& used,
                        const Table::Row& row) {
  std::string line = "|";
  for (const size_t i : used) {
    const Text& cell = row[i];
    const Column::Layout layout = table.columns[i].layout;
    const Text shown =
        layout == Column::kFullName ? cell.Shortened(kLongestName) : cell;
    const bool is_name = layout == Column::kName || layout == Column::kFullName;
    absl::StrAppend(&line, " ",
                    is_name ? MarkdownCode(shown.Render(/*color=*/false))
                            : MarkdownOf(shown),
                    " |");
  }
  return line + "\n";
}

// The length of the first line of a name. Forges wrap only at spaces, and cut
// off a table that is wider than their column.
size_t FirstLineOfName(absl::string_view name) {
  constexpr int kLongestWord = 40;
  size_t last_break = 0;
  int length = 0;
  for (absl::string_view rest = name; !rest.empty();) {
    const size_t at = name.size() - rest.size();
    const absl::string_view character = model::TakeCharacter(rest);
    length = character == " " ? 0 : length + Text(character).columns();
    if (length > kLongestWord) return last_break > 0 ? last_break : at;
    if (length < kLongestWord / 2) {
      last_break = 0;
    } else if (absl::StrContains("/.,:_-=", character)) {
      last_break = at + 1;
    }
  }
  return name.size();
}

}  // namespace

std::string MarkdownText(absl::string_view text) {
  const std::string printable = Printable(absl::StripAsciiWhitespace(text));
  std::string escaped;
  // At the start of a line these begin a list, a heading or a quick action.
  if (!printable.empty() && absl::StrContains("/=", printable[0])) {
    absl::StrAppend(&escaped, kWordJoiner);
  }
  for (size_t i = 0; i < printable.size(); ++i) {
    const char c = printable[i];
    const bool ends_marker =
        absl::StrContains("+-.)", c) &&
        printable.find_first_not_of("0123456789") == i &&
        (i + 1 == printable.size() || !absl::ascii_isdigit(printable[i + 1]));
    if (ends_marker || absl::StrContains("\\`*_[]<>|~$#&", c)) escaped += '\\';
    escaped += c;
    if (NeedsJoinerAfter(printable, i)) absl::StrAppend(&escaped, kWordJoiner);
  }
  return escaped;
}

std::string MarkdownOf(const Text& text) {
  return MarkdownText(text.Render(/*color=*/false));
}

std::string MarkdownSpan(const std::string& code) {
  std::string fence = "`";
  while (absl::StrContains(code, fence)) fence += '`';
  const absl::string_view padding = fence.size() > 1 ? " " : "";
  return absl::StrCat(fence, padding, code, padding, fence);
}

std::string MarkdownCode(absl::string_view text) {
  if (text.empty()) return "";
  // A backslash of the name must not undo the escape of a bar after it.
  return MarkdownSpan(absl::StrReplaceAll(
      Printable(text),
      {{"\\|", absl::StrCat("\\", kWordJoiner, "\\|")}, {"|", "\\|"}}));
}

std::string MarkdownName(const Text& name) {
  const std::string whole =
      name.Shortened(kLongestName).Render(/*color=*/false);
  std::vector<std::string> lines;
  for (absl::string_view rest = whole; !rest.empty();) {
    const size_t length = FirstLineOfName(rest);
    lines.push_back(MarkdownCode(rest.substr(0, length)));
    rest.remove_prefix(length);
  }
  return absl::StrJoin(lines, "<br>");
}

std::string MarkdownLevels(const Text& before, const Text& after) {
  if (before.empty() && after.empty()) return "";
  const auto unbroken = [](const Text& level) -> std::string {
    constexpr int kLongestUnbroken = 16;
    if (level.empty()) return "none";
    if (level.columns() > kLongestUnbroken) return MarkdownOf(level);
    return absl::StrReplaceAll(MarkdownOf(level), {{" ", "\u00a0"}});
  };
  return absl::StrCat(unbroken(before), " → ", unbroken(after));
}

std::string MarkdownLink(absl::string_view label, absl::string_view address) {
  if (address.empty()) return std::string(label);
  return absl::StrCat("[", label, "](<", address, ">)");
}

std::string MarkdownHeading(const Text& text) {
  return absl::StrCat("### ", MarkdownOf(text), "\n");
}

std::string MarkdownParagraph(const Text& text) {
  return text.empty() ? "" : absl::StrCat("\n", MarkdownOf(text), "\n");
}

std::string MarkdownTable(const Table& table) {
  if (table.rows.empty()) return "";
  std::vector<size_t> used;
  std::string headings = "\n|";
  std::string rule = "\n|";
  for (size_t i = 0; i < table.columns.size(); ++i) {
    const auto is_empty = [i](const auto& row) { return row[i].empty(); };
    if (std::ranges::all_of(table.rows, is_empty)) continue;
    used.push_back(i);
    absl::StrAppend(&headings, " ", MarkdownText(table.columns[i].heading),
                    " |");
    rule += table.columns[i].layout == Column::kRight ? " --: |" : " :-- |";
  }
  std::string markdown = absl::StrCat(headings, rule, "\n");
  for (const Table::Row& row : table.rows) {
    markdown += MarkdownRow(table, used, row);
  }
  return markdown;
}

}  // namespace benchwatch::report
