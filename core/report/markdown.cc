#include "core/report/markdown.h"

#include <algorithm>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "core/report/attribution.h"
#include "core/report/characters.h"
#include "core/report/comparison_view.h"
#include "core/report/numbers.h"

namespace benchwatch::report {
namespace {

// Invisible, and ends a mention, a reference, an address or an emoji's name,
// which the forges look for after they have undone Markdown's escapes.
constexpr absl::string_view kWordJoiner = "\u2060";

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

std::string MarkdownOf(const Text& text) {
  return MarkdownText(text.Render(/*color=*/false));
}

// Appends while there is room, and keeps some for the closing words.
class BoundedMarkdown {
 public:
  explicit BoundedMarkdown(size_t max_bytes) : max_bytes_(max_bytes) {}

  bool Add(absl::string_view part) {
    constexpr size_t kReserve = 100;
    if (text_.size() + part.size() + kReserve > max_bytes_) return false;
    absl::StrAppend(&text_, part);
    return true;
  }

  // Uses the reserve.
  void Close(absl::string_view words) { absl::StrAppend(&text_, words); }

  const std::string& text() const { return text_; }

 private:
  size_t max_bytes_;
  std::string text_;
};

std::string MarkdownRow(const Table& table, const std::vector<size_t>& used,
                        const Table::Row& row) {
  constexpr int kLongestName = 200;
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

// Every row must have all its cells. Returns how many rows did not fit.
size_t AddMarkdownTable(const Table& table, BoundedMarkdown& markdown) {
  if (table.rows.empty()) return 0;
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
  size_t added = 0;
  std::string start = absl::StrCat(headings, rule, "\n");
  while (added < table.rows.size() &&
         markdown.Add(start + MarkdownRow(table, used, table.rows[added]))) {
    start.clear();
    ++added;
  }
  return table.rows.size() - added;
}

// Outside a table, a bar needs no escape.
std::string CodeSpan(const std::string& code) {
  std::string fence = "`";
  while (absl::StrContains(code, fence)) fence += '`';
  const absl::string_view padding = fence.size() > 1 ? " " : "";
  return absl::StrCat(fence, padding, code, padding, fence);
}

void AddAttributions(const v1::Comparison& comparison,
                     BoundedMarkdown& markdown) {
  constexpr size_t kRowsShown = 5;
  const std::vector<const v1::Row*> rows =
      AttributedRows(comparison, kRowsShown);
  const Labeler label = LabelerOf(rows);
  for (const v1::Row* row : rows) {
    std::string part =
        absl::StrCat("\nWhere the time went in ",
                     CodeSpan(label(*row).Render(/*color=*/false)), ":\n\n");
    for (const Text& sentence : DescribeAttribution(row->attribution())) {
      part += "- ";
      for (const Text::Span& span : sentence.spans()) {
        part += span.tone == kNameTone ? CodeSpan(span.text) : span.text;
      }
      part += "\n";
    }
    markdown.Add(part);
  }
}

size_t AddFoldedRows(const ComparisonView& view, BoundedMarkdown& markdown) {
  if (view.folded.empty() ||
      !markdown.Add(absl::StrCat("\n<details><summary>Also ", view.folded,
                                 "</summary>\n"))) {
    return view.folded_rows.rows.size();
  }
  const size_t left_out = AddMarkdownTable(view.folded_rows, markdown);
  for (const std::string& footnote : view.folded_footnotes) {
    markdown.Add(MarkdownParagraph(footnote));
  }
  markdown.Close("\n</details>\n");
  return left_out;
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

std::string MarkdownCode(absl::string_view text) {
  if (text.empty()) return "";
  // A backslash of the name must not undo the escape of a bar after it.
  return CodeSpan(absl::StrReplaceAll(
      Printable(text),
      {{"\\|", absl::StrCat("\\", kWordJoiner, "\\|")}, {"|", "\\|"}}));
}

std::string MarkdownHeading(const Text& text) {
  return absl::StrCat("### ", MarkdownOf(text), "\n");
}

std::string MarkdownParagraph(const Text& text) {
  return text.empty() ? "" : absl::StrCat("\n", MarkdownOf(text), "\n");
}

std::string MarkdownTable(const Table& table) {
  BoundedMarkdown markdown(std::string::npos);
  AddMarkdownTable(table, markdown);
  return markdown.text();
}

std::string ComparisonMarkdown(const v1::Comparison& comparison,
                               size_t max_bytes) {
  const ComparisonView view = ViewComparison(comparison, /*fold=*/true);
  BoundedMarkdown markdown(max_bytes);
  if (!markdown.Add(MarkdownHeading(view.headline))) {
    return "";
  }
  markdown.Add(MarkdownParagraph(view.context));
  size_t left_out = AddMarkdownTable(view.rows, markdown);
  for (const std::string& footnote : view.footnotes) {
    markdown.Add(MarkdownParagraph(footnote));
  }
  AddAttributions(comparison, markdown);
  for (const Text& note : view.notes) markdown.Add(MarkdownParagraph(note));
  left_out += AddFoldedRows(view, markdown);
  if (left_out > 0) {
    markdown.Close(absl::StrCat("\n", FormatCount(left_out, "more row"),
                                " did not fit.\n"));
  }
  return markdown.text();
}

}  // namespace benchwatch::report
