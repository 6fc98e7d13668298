// Reports in GitHub's Markdown. Users' text stays text: it cannot mention
// anyone, link anywhere, add markup or break a table.
#ifndef CORE_REPORT_MARKDOWN_H_
#define CORE_REPORT_MARKDOWN_H_

#include <cstddef>
#include <string>

#include "absl/strings/string_view.h"
#include "benchwatch/v1/comparison.pb.h"
#include "core/report/page.h"
#include "core/report/text.h"

namespace benchwatch::report {

// Any text as plain words, for a paragraph or a table's cell.
std::string MarkdownText(absl::string_view text);

// Any text as a code span, for a table's cell.
std::string MarkdownCode(absl::string_view text);

std::string MarkdownHeading(const Text& text);

// These start with an empty line, or are empty. Every row must have all its
// cells.
std::string MarkdownParagraph(const Text& text);
std::string MarkdownTable(const Table& table);

// At most `max_bytes` long: the least important rows go first, and the report
// says how many. Empty if not even the verdict fits.
std::string ComparisonMarkdown(const v1::Comparison& comparison,
                               size_t max_bytes);

}  // namespace benchwatch::report

#endif  // CORE_REPORT_MARKDOWN_H_
