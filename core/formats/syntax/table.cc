#include "core/formats/syntax/table.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "absl/algorithm/container.h"
#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "core/formats/input_limits.h"
#include "core/formats/syntax/csv_row.h"
#include "core/model/text.h"

namespace benchwatch::formats {
namespace {

bool IsColumnName(absl::string_view cell, absl::string_view name) {
  return std::ranges::equal(cell, name, [](char written, char wanted) {
    return wanted == (written == ' ' || written == '-'
                          ? '_'
                          : absl::ascii_tolower(written));
  });
}

// How many cells there are up to the last one that is not empty.
size_t FilledWidth(const std::vector<std::string>& cells) {
  size_t width = cells.size();
  while (width > 0 && cells[width - 1].empty()) --width;
  return width;
}

bool IsRemark(absl::string_view text) {
  return absl::StartsWith(text, "```") || absl::StartsWith(text, "# ") ||
         absl::StartsWithIgnoreCase(text, "sep=");
}

class TableFinder : public Reader {
 public:
  TableFinder(std::vector<const TableFormat*> formats, Collector& out)
      : Reader(out), formats_(std::move(formats)) {}

  void Read(const Line& line) override {
    if (format_ != nullptr) {
      if (out().status().ok()) ReadRow(line);
    } else if (line.number <= kMaxHeaderLine) {
      Seek(line);
    }
  }

  void Finish() override {
    if (format_ == nullptr) return;
    if (row_->in_quotes()) {
      out().Fail(row_line_, "a quote is not closed; add the closing quote");
    }
    if (!out().status().ok()) return;
    out().NoteFormat(format_->name);
    for (const int64_t line : lines_above_) {
      out().Warn(line, "skipped a line above the header");
    }
    UnpackRows();
    format_->read(table_, out());
    if (table_.rows.empty() && !out().HasResults()) {
      out().Fail(
          table_.header.line,
          "the header has no rows below it; check that the benchmarks ran");
    }
  }

 private:
  static constexpr int64_t kMaxHeaderLine = 50;
  static constexpr size_t kMaxHeaderBytes = 8 * kMaxLineBytes;
  // A cell takes 32 bytes or more. Later ones are packed until the table has
  // ended, so that one past the limits is refused in little memory.
  static constexpr size_t kMaxUnpackedCells = 2'000'000;

  void Seek(const Line& line) {
    if (line.starts) {
      header_text_.clear();
      prefixed_ = line.text.size() != line.with_prefix.size();
    }
    if (header_text_.size() > kMaxHeaderBytes) return;
    absl::StrAppend(&header_text_, line.text);
    if (!line.ends || line.trimmed.empty() || TryHeader(line.number)) return;
    if (!IsRemark(line.trimmed) &&
        line.trimmed.find_first_not_of(",;\t") != absl::string_view::npos) {
      lines_above_.push_back(line.number);
    }
  }

  bool TryHeader(int64_t line) {
    for (const char separator : {'\t', ';', ','}) {
      if (!absl::StrContains(header_text_, separator)) continue;
      row_.emplace(separator);
      if (!row_->Push(header_text_) || !row_->EndLine()) continue;
      table_ = {.header = {line, row_->TakeCells()}, .separator = separator};
      const size_t width = FilledWidth(table_.header.cells);
      if (width < 2) continue;
      table_.header.cells.resize(width);
      for (const TableFormat* format : formats_) {
        if (!format->matches(table_)) continue;
        format_ = format;
        return true;
      }
      if (line == 1) {
        out().Hint(line,
                   "a CSV header needs the column \"commit\" or \"time\", or "
                   "the columns \"benchmark\" and \"value\"",
                   1);
      }
    }
    return false;
  }

  void ReadRow(const Line& line) {
    const bool new_row = line.starts && !row_->in_quotes();
    if (new_row && IsRemark(line.trimmed)) return;
    if (new_row) row_line_ = line.number;
    // Under a header without a CI's prefix, a leading time is a cell.
    const absl::string_view text = prefixed_ ? line.text : line.with_prefix;
    if (!row_->Push(text)) {
      return out().Fail(
          line.number,
          R"(a cell goes on after its closing quote; inside quotes, write a quote as "")");
    }
    bytes_ += text.size() + 1;
    if (bytes_ > kMaxDocumentBytes) {
      out().Refuse(line.number, "bytes in a table", kMaxDocumentBytes);
    } else if (std::cmp_greater(
                   row_->cell_count() + RowCount() * table_.header.cells.size(),
                   kMaxDocumentValues)) {
      out().Refuse(line.number, "cells in a table", kMaxDocumentValues);
    } else if (line.ends && row_->EndLine()) {
      AddRow(row_->TakeCells());
    }
  }

  void AddRow(std::vector<std::string> cells) {
    const size_t filled = FilledWidth(cells);
    const size_t width = table_.header.cells.size();
    if (filled == 0) return;
    if (std::cmp_greater_equal(RowCount(), kMaxEntries)) {
      return out().Refuse(row_line_, "rows in a table", kMaxEntries);
    }
    if (filled > width || cells.size() < width) {
      return out().Fail(
          row_line_,
          absl::StrCat("the header on line ", table_.header.line, " has ",
                       width, " cells, but this row has ",
                       filled > width ? filled : cells.size(),
                       filled > width && table_.separator == ','
                           ? "; a cell that holds a comma needs quotes"
                           : "; give each row one cell for each column"));
    }
    cells.resize(width);
    // Files that were joined repeat their header.
    if (cells == table_.header.cells) return;
    if (table_.rows.size() * width < kMaxUnpackedCells) {
      return table_.rows.push_back({row_line_, std::move(cells)});
    }
    packed_lines_.push_back(row_line_);
    for (const std::string& cell : cells) (packed_cells_ += cell) += '\0';
  }

  size_t RowCount() const { return table_.rows.size() + packed_lines_.size(); }

  void UnpackRows() {
    const char* next = packed_cells_.data();
    for (const int64_t line : packed_lines_) {
      std::vector<std::string> cells(table_.header.cells.size());
      for (std::string& cell : cells) next += cell.assign(next).size() + 1;
      table_.rows.push_back({line, std::move(cells)});
    }
    std::string().swap(packed_cells_);
  }

  const std::vector<const TableFormat*> formats_;
  const TableFormat* format_ = nullptr;
  Table table_;
  // A NUL, which no line holds, ends each.
  std::string packed_cells_;
  std::vector<int64_t> packed_lines_;
  std::string header_text_;
  std::vector<int64_t> lines_above_;
  bool prefixed_ = false;
  std::optional<CsvRow> row_;
  int64_t row_line_ = 0;
  size_t bytes_ = 0;
};

}  // namespace

std::optional<size_t> Table::Find(
    std::initializer_list<absl::string_view> names) const {
  for (const absl::string_view name : names) {
    for (size_t column = 0; column < header.cells.size(); ++column) {
      if (IsColumnName(header.cells[column], name)) return column;
    }
  }
  return std::nullopt;
}

void Table::FailAt(const Row& row, size_t column, absl::string_view message,
                   Collector& out) const {
  out.Fail(row.line,
           absl::StrCat("column ", column + 1, " (",
                        model::Quote(header.cells[column]), "): ", message));
}

Quantity Table::ReadCell(const Row& row, size_t column,
                         const NumberStyle& style, Collector& out) const {
  const std::string& cell = row.cells[column];
  absl::StatusOr<Quantity> quantity = style.Parse(cell);
  if (!quantity.ok()) {
    if (!MeansNoNumber(cell)) {
      FailAt(row, column, quantity.status().message(), out);
    }
    return {NAN};
  }
  // Where a spreadsheet writes semicolons, its points may group thousands.
  if (separator == ';' && !style.known() && absl::StrContains(cell, '.')) {
    out.Warn(row.line, "took a point to mark decimals, not thousands", cell);
  }
  return *std::move(quantity);
}

std::unique_ptr<Reader> MakeTableFinder(std::vector<const TableFormat*> formats,
                                        Collector& out) {
  return std::make_unique<TableFinder>(std::move(formats), out);
}

}  // namespace benchwatch::formats
