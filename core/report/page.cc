#include "core/report/page.h"

#include <algorithm>
#include <limits>
#include <utility>

#include "absl/strings/str_cat.h"

namespace benchwatch::report {
namespace {

constexpr int kColumnGap = 2;
constexpr int kUnlimitedColumns = std::numeric_limits<int>::max() / 2;
// Optional columns go before a name gets shorter than the first; a table
// overflows before one gets shorter than the second.
constexpr int kComfortableColumns = 30;
constexpr int kFewestColumns = 12;

int TotalWidth(const std::vector<int>& widths) {
  int total = -kColumnGap;
  for (const int width : widths) total += width > 0 ? width + kColumnGap : 0;
  return total;
}

// 0 for a column with nothing in it, and for an aside.
std::vector<int> NaturalWidths(const Table& table) {
  std::vector<int> widths(table.columns.size());
  for (const Table::Row& row : table.rows) {
    for (size_t i = 0; i < row.size(); ++i) {
      if (table.columns[i].layout == Column::kAside) continue;
      widths[i] = std::max(widths[i], row[i].columns());
    }
  }
  for (size_t i = 0; i < widths.size(); ++i) {
    if (widths[i] == 0) continue;
    widths[i] = std::max(widths[i], Text(table.columns[i].heading).columns());
  }
  return widths;
}

// Takes from the widest names and prose, leaving each at least `floor`.
std::vector<int> Narrowed(const Table& table, std::vector<int> widths, int room,
                          int floor) {
  for (int excess = TotalWidth(widths) - room; excess > 0; --excess) {
    int* widest = &floor;
    for (size_t i = 0; i < widths.size(); ++i) {
      const Column::Layout layout = table.columns[i].layout;
      if ((layout == Column::kName || layout == Column::kProse) &&
          widths[i] > *widest) {
        widest = &widths[i];
      }
    }
    if (widest == &floor) break;
    --*widest;
  }
  return widths;
}

std::vector<int> FitWidths(const Table& table, int room) {
  std::vector<int> widths = NaturalWidths(table);
  for (size_t i = widths.size(); i-- > 0;) {
    if (table.columns[i].optional &&
        TotalWidth(Narrowed(table, widths, room, kComfortableColumns)) > room) {
      widths[i] = 0;
    }
  }
  return Narrowed(table, std::move(widths), room, kFewestColumns);
}

// One line, or several where prose wraps. None ends in spaces.
std::vector<Text> LayOutRow(const Table& table, const std::vector<int>& widths,
                            const Table::Row& cells, int room) {
  std::vector<Text> lines(1);
  const auto place = [&lines](const Text& text, int column) {
    if (text.empty()) return;
    Text& line = lines.back();
    line.Add(std::string(column - line.columns(), ' ')).Append(text);
  };
  int start = 0;
  for (size_t i = 0; i < cells.size(); ++i) {
    const Column::Layout layout = table.columns[i].layout;
    if (layout == Column::kAside && start + cells[i].columns() <= room) {
      place(cells[i], start);
    } else if (layout == Column::kAside) {
      for (const Text& part : cells[i].Wrapped(room - 2 * kColumnGap)) {
        lines.emplace_back();
        place(part, 2 * kColumnGap);
      }
    }
    if (widths[i] == 0) continue;
    if (layout == Column::kProse) {
      for (const Text& part : cells[i].Wrapped(widths[i])) {
        place(part, start);
        lines.emplace_back();
      }
      lines.pop_back();
    } else {
      const Text cell = cells[i].Shortened(widths[i]);
      place(cell, layout == Column::kRight ? start + widths[i] - cell.columns()
                                           : start);
    }
    start += widths[i] + kColumnGap;
  }
  return lines;
}

int RoomAfter(int indent, const Terminal& terminal) {
  return terminal.columns == 0
             ? kUnlimitedColumns
             : std::max(kFewestColumns, terminal.columns - indent);
}

}  // namespace

void Page::AddLine(const Text& line, int indent) {
  if (std::exchange(gap_pending_, false)) text_ += '\n';
  absl::StrAppend(&text_, std::string(indent, ' '),
                  line.Render(terminal_.color), "\n");
}

void Page::AddParagraph(const Text& paragraph, int indent) {
  for (const Text& line : paragraph.Wrapped(RoomAfter(indent, terminal_))) {
    AddLine(line, indent);
  }
}

void Page::AddGap() { gap_pending_ = !text_.empty(); }

void Page::AddTable(const Table& table, int indent) {
  const int room = RoomAfter(indent, terminal_);
  const std::vector<int> widths = FitWidths(table, room);
  const auto add_row = [&](const Table::Row& row) {
    for (const Text& line : LayOutRow(table, widths, row, room)) {
      if (!line.empty()) AddLine(line, indent);
    }
  };
  Table::Row headings;
  headings.reserve(table.columns.size());
  for (const Column& column : table.columns) {
    headings.emplace_back(column.heading, Tone::kFaint);
  }
  add_row(headings);
  for (const Table::Row& row : table.rows) add_row(row);
}

}  // namespace benchwatch::report
