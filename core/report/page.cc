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
constexpr int kComfortableColumns = 40;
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

bool IsElastic(const Column& column) {
  return column.layout == Column::kName || column.layout == Column::kFullName ||
         column.layout == Column::kProse;
}

// Takes from the widest names and prose. Each keeps `floor` columns, except
// that a full name, which loses nothing by it, may go down to the fewest.
std::vector<int> Narrowed(const Table& table, std::vector<int> widths, int room,
                          int floor) {
  for (int excess = TotalWidth(widths) - room; excess > 0; --excess) {
    int* widest = nullptr;
    for (size_t i = 0; i < widths.size(); ++i) {
      const Column& column = table.columns[i];
      const int least =
          column.layout == Column::kFullName ? kFewestColumns : floor;
      if (IsElastic(column) && widths[i] > least &&
          (widest == nullptr || widths[i] > *widest)) {
        widest = &widths[i];
      }
    }
    if (widest == nullptr) break;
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
  widths = Narrowed(table, std::move(widths), room, kFewestColumns);
  // Where most names get their own lines anyway, the room is better left to
  // asides.
  for (size_t i = 0; i < widths.size(); ++i) {
    if (table.columns[i].layout != Column::kFullName) continue;
    const size_t too_long =
        std::ranges::count_if(table.rows, [&](const Table::Row& row) {
          return i < row.size() && row[i].columns() > widths[i];
        });
    if (too_long * 2 > table.rows.size())
      widths[i] = std::min(widths[i], kFewestColumns);
  }
  return widths;
}

// One row as lines, none of which ends in spaces.
class RowLayout {
 public:
  explicit RowLayout(int room) : room_(room) {}

  void Add(const Text& cell, Column::Layout layout, int width) {
    if (layout == Column::kAside) return AddAside(cell);
    if (width == 0) return;
    if (layout == Column::kProse) {
      PlaceLines(cell.Wrapped(width), start_);
    } else if (layout == Column::kFullName && cell.columns() > width) {
      Place(cell.Shortened(std::max(width, room_ - start_)), start_);
      lines_.emplace_back();
    } else {
      const Text fitted = cell.Shortened(width);
      Place(fitted, layout == Column::kRight ? start_ + width - fitted.columns()
                                             : start_);
    }
    start_ += width + kColumnGap;
  }

  const std::vector<Text>& lines() const { return lines_; }

 private:
  void AddAside(const Text& aside) {
    constexpr int kIndent = 2 * kColumnGap;
    if (start_ + aside.columns() <= room_) return Place(aside, start_);
    lines_.emplace_back();
    PlaceLines(aside.Wrapped(room_ - kIndent), kIndent);
  }

  void Place(const Text& text, int column) {
    if (text.empty()) return;
    Text& line = lines_.back();
    line.Add(std::string(column - line.columns(), ' ')).Append(text);
  }

  void PlaceLines(const std::vector<Text>& parts, int column) {
    for (const Text& part : parts) {
      Place(part, column);
      lines_.emplace_back();
    }
  }

  int room_;
  int start_ = 0;
  std::vector<Text> lines_ = {Text()};
};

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
  if (paragraph.empty()) return;
  for (const Text& line : paragraph.Wrapped(RoomAfter(indent, terminal_))) {
    AddLine(line, indent);
  }
}

void Page::AddGap() { gap_pending_ = !text_.empty(); }

void Page::AddTable(const Table& table, int indent) {
  const int room = RoomAfter(indent, terminal_);
  const std::vector<int> widths = FitWidths(table, room);
  const auto add_row = [&](const Table::Row& row) {
    RowLayout layout(room);
    for (size_t i = 0; i < row.size(); ++i)
      layout.Add(row[i], table.columns[i].layout, widths[i]);
    for (const Text& line : layout.lines()) {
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
