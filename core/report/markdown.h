// Reports in GitHub's Markdown. Users' text stays text: it cannot mention
// anyone, link anywhere, add markup or break a table.
#ifndef CORE_REPORT_MARKDOWN_H_
#define CORE_REPORT_MARKDOWN_H_

#include <string>

#include "absl/strings/string_view.h"
#include "core/report/page.h"
#include "core/report/text.h"

namespace benchwatch::report {

// Any text as plain words, for a paragraph or a table's cell.
std::string MarkdownText(absl::string_view text);
std::string MarkdownOf(const Text& text);

// Printable text as a code span, outside a table.
std::string MarkdownSpan(const std::string& code);

// Any text as a code span, for a table's cell.
std::string MarkdownCode(absl::string_view text);

// The same for a benchmark's name, in several lines if it would widen a table.
std::string MarkdownName(const Text& name);

// "1.2 ms → 1.5 ms", where no line ends between a number and its unit.
std::string MarkdownLevels(const Text& before, const Text& after);

// `label` is Markdown, and `address` one that the program made. Just `label` if
// that is empty.
std::string MarkdownLink(absl::string_view label, absl::string_view address);

std::string MarkdownHeading(const Text& text);

// These start with an empty line, or are empty. Every row must have all its
// cells.
std::string MarkdownParagraph(const Text& text);
std::string MarkdownTable(const Table& table);

}  // namespace benchwatch::report

#endif  // CORE_REPORT_MARKDOWN_H_
