#include "core/report/comparison_markdown.h"

#include <map>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/string_view.h"
#include "core/report/attribution.h"
#include "core/report/comparison_view.h"
#include "core/report/markdown.h"
#include "core/report/numbers.h"
#include "core/report/words.h"

namespace benchwatch::report {
namespace {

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

// The verdict and the change come first, where a phone shows them, with the
// interval or the detectable change below. The trend is left to the pages.
std::string ComparisonRow(const Table::Row& row) {
  std::vector<std::string> verdict = {MarkdownOf(row[kVerdictCell]),
                                      MarkdownOf(row[kChangeCell]),
                                      MarkdownOf(row[kFootnoteCell])};
  std::erase(verdict, "");
  std::string details = MarkdownOf(row[kIntervalCell]);
  if (row[kChangeCell].Render(/*color=*/false) == "~" &&
      !row[kDetectsCell].empty())
    details = "detects " + MarkdownOf(row[kDetectsCell]);
  return absl::StrCat(
      "| ", absl::StrJoin(verdict, " "),
      details.empty() ? "" : absl::StrCat("<br><sub>", details, "</sub>"),
      " | ", MarkdownName(row[kNameCell]), " | ",
      MarkdownLevels(row[kBaseCell], row[kHeadCell]), " |\n");
}

// Returns how many rows did not fit.
size_t AddComparisonTable(const Table& table, BoundedMarkdown& markdown) {
  std::string start = absl::StrCat("\n| verdict | benchmark | ",
                                   table.columns[kBaseCell].heading,
                                   " → head |\n| :-- | :-- | --: |\n");
  size_t added = 0;
  while (added < table.rows.size() &&
         markdown.Add(start + ComparisonRow(table.rows[added]))) {
    start.clear();
    ++added;
  }
  return table.rows.size() - added;
}

void AddAttributions(const v1::Comparison& comparison,
                     BoundedMarkdown& markdown) {
  constexpr size_t kRowsShown = 5;
  const std::vector<const v1::Row*> rows =
      AttributedRows(comparison, kRowsShown);
  const Labeler label = LabelerOf(rows);
  for (const v1::Row* row : rows) {
    std::string part = absl::StrCat(
        "\nWhere the time went in ",
        MarkdownSpan(label(*row).Render(/*color=*/false)), ":\n\n");
    for (const Text& sentence : DescribeAttribution(row->attribution())) {
      part += "- ";
      for (const Text::Span& span : sentence.spans()) {
        part += span.tone == kNameTone ? MarkdownSpan(span.text) : span.text;
      }
      part += "\n";
    }
    markdown.Add(part);
  }
}

// Explains the marks that the tables have.
std::string Legend(const ComparisonView& view) {
  // Sorted by importance.
  std::map<int, const char*> marks;
  for (const Table* table : {&view.rows, &view.folded_rows}) {
    for (const Table::Row& row : table->rows) {
      const std::string change = row[kChangeCell].Render(/*color=*/false);
      if (change == "~") {
        marks[2] = "`~` is no change beyond noise.";
        if (!row[kDetectsCell].empty()) {
          marks[3] =
              "`detects` is the smallest slowdown that would have counted.";
        }
      } else if (!row[kIntervalCell].empty()) {
        marks[0] = "Below a change is its 95% interval.";
      }
      if (change.ends_with('?'))
        marks[1] = "`?` marks a change that may be noise.";
    }
  }
  if (marks.empty()) return "";
  return absl::StrCat("\n<sub>",
                      absl::StrJoin(marks, " ",
                                    [](std::string* out, const auto& mark) {
                                      *out += mark.second;
                                    }),
                      "</sub>\n");
}

std::string WithCommitLinks(const std::string& markdown,
                            const v1::Comparison& comparison,
                            const ForgeLinks& links) {
  std::map<std::string, std::string> linked;
  for (const std::string& commit :
       {comparison.head_commit(), comparison.base_commit(),
        comparison.unmeasured_base()}) {
    const std::string name = ShortRevision(commit);
    linked[" " + name] = " " + MarkdownLink(name, links.Commit(commit));
  }
  return absl::StrReplaceAll(markdown, linked);
}

size_t AddFoldedRows(const ComparisonView& view, BoundedMarkdown& markdown) {
  if (view.folded.empty() ||
      !markdown.Add(absl::StrCat("\n<details><summary>Also ", view.folded,
                                 "</summary>\n"))) {
    return view.folded_rows.rows.size();
  }
  const size_t left_out = AddComparisonTable(view.folded_rows, markdown);
  for (const std::string& footnote : view.folded_footnotes) {
    markdown.Add(MarkdownParagraph(footnote));
  }
  markdown.Close("\n</details>\n");
  return left_out;
}

}  // namespace

std::string ComparisonMarkdown(const v1::Comparison& comparison,
                               size_t max_bytes, const ForgeLinks& links) {
  const ComparisonView view = ViewComparison(comparison, /*fold=*/true);
  BoundedMarkdown markdown(max_bytes);
  if (!markdown.Add(MarkdownHeading(view.headline))) {
    return "";
  }
  markdown.Add(
      WithCommitLinks(MarkdownParagraph(view.context), comparison, links));
  size_t left_out = AddComparisonTable(view.rows, markdown);
  markdown.Add(Legend(view));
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
