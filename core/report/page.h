// Lines, paragraphs and tables, laid out for a terminal or a log.
#ifndef CORE_REPORT_PAGE_H_
#define CORE_REPORT_PAGE_H_

#include <string>
#include <utility>
#include <vector>

#include "core/report/text.h"

namespace benchwatch::report {

// Where output goes. The default is a file or a pipe.
struct Terminal {
  bool color = false;
  // 0 for no limit: nothing is then wrapped or shortened.
  int columns = 0;
};

struct Column {
  enum Layout {
    kLeft,
    kRight,
    // On the left, and shortened where the table is too wide.
    kName,
    // The same, but one that is too long gets a line to itself.
    kFullName,
    // Wrapped in the room that the others leave. Only for the last column.
    kProse,
    // Beside the others if it fits there, else on a line below them. Only for
    // the last column.
    kAside,
  };

  std::string heading;
  Layout layout = kLeft;
  // Left out where names would otherwise become too short to recognise.
  bool optional = false;
};

struct Table {
  using Row = std::vector<Text>;

  // A row may have fewer cells than there are columns.
  void Add(Row row) { rows.push_back(std::move(row)); }

  // One whose cells are all empty is left out, as is a row of empty headings.
  std::vector<Column> columns;
  std::vector<Row> rows;
};

class Page {
 public:
  explicit Page(Terminal terminal) : terminal_(terminal) {}

  const Terminal& terminal() const { return terminal_; }
  const std::string& text() const { return text_; }

  // Never wrapped: for drawings, and for commands that people copy.
  void AddLine(const Text& line, int indent = 0);
  // Wrapped. An empty one adds nothing.
  void AddParagraph(const Text& paragraph, int indent = 0);
  // One empty line before whatever comes next, unless the page is empty.
  void AddGap();
  void AddTable(const Table& table, int indent = 0);

 private:
  Terminal terminal_;
  std::string text_;
  bool gap_pending_ = false;
};

}  // namespace benchwatch::report

#endif  // CORE_REPORT_PAGE_H_
