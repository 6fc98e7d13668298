#include "core/report/matrix_table.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "core/report/numbers.h"
#include "core/report/survey_view.h"
#include "core/report/words.h"

namespace benchwatch::report {
namespace {

// Three digits, or four where `interval` would otherwise look like a point.
std::string RatioDigits(double ratio, const v1::Interval& interval) {
  if (ratio >= 1e12 || ratio < 1e-6) return absl::StrFormat("%.3g", ratio);
  if (ratio >= 100) return FormatInteger(std::llround(ratio));
  const bool narrow = interval.high() < interval.low() * 1.02;
  const int magnitude = ratio >= 0.1 && ratio < 1
                            ? 0
                            : static_cast<int>(std::floor(std::log10(ratio)));
  return absl::StrFormat("%.*f", (narrow ? 3 : 2) - magnitude, ratio);
}

enum CellPart {
  kValuePart,
  kDeviationPart,
  kRatioPart,
  kIntervalPart,
  kSlowPart,
  kFailuresPart,
  kCellParts
};
using CellWords = std::array<Text, kCellParts>;

CellWords WordsOfCell(const v1::MatrixRow& row, int column) {
  const v1::Cell& cell = row.cells(column);
  CellWords words;
  words[kValuePart] = cell.status() == v1::STATUS_UNSPECIFIED
                          ? Text("–", Tone::kFaint)
                          : DescribeOutcome(cell, row.unit());
  if (cell.has_relative_deviation()) {
    words[kDeviationPart] = {"±" + FormatShare(cell.relative_deviation()),
                             Tone::kFaint};
  }
  if (cell.has_ratio()) {
    words[kRatioPart] =
        DescribeRatio(cell.ratio(), cell.ratio_interval(), row.direction());
    words[kIntervalPart] = {FormatRatioInterval(cell.ratio_interval()),
                            Tone::kFaint};
  }
  if (cell.slow_share() > 0) {
    words[kSlowPart] = {FormatShare(cell.slow_share()) + " slow",
                        Tone::kCaution};
  }
  if (cell.has_value() || cell.failed_trials() + cell.timed_out_trials() > 1) {
    words[kFailuresPart] = {
        DescribeFailures(cell.failed_trials(), cell.timed_out_trials()),
        Tone::kBad};
  }
  return words;
}

// As Page lays it out, where nothing is shortened.
int WidthOfColumn(const Table& table, size_t index) {
  int width = 0;
  for (const Table::Row& row : table.rows) {
    width = std::max(width, row[index].columns());
  }
  if (width == 0) return 0;
  return std::max(width, Text(table.columns[index].heading).columns()) + 2;
}

Table LinePerRowTable(const v1::Matrix& matrix,
                      const std::vector<const v1::MatrixRow*>& rows) {
  const Labeler label(matrix.rows());
  Table table{{{"Benchmark", Column::kName}}};
  for (const v1::MatrixColumn& column : matrix.columns()) {
    table.columns.insert(table.columns.end(),
                         {{ColumnName(column), Column::kRight},
                          {},
                          {"Ratio", Column::kRight},
                          {"95% interval"},
                          {},
                          {}});
  }
  for (const v1::MatrixRow* row : rows) {
    Table::Row& line = table.rows.emplace_back(1, label(*row));
    for (int i = 0; i < row->cells_size(); ++i) {
      const CellWords words = WordsOfCell(*row, i);
      line.insert(line.end(), words.begin(), words.end());
    }
  }
  return table;
}

Table LinePerFigureTable(const v1::Matrix& matrix,
                         const std::vector<const v1::MatrixRow*>& rows) {
  constexpr std::array<const char*, kCellParts> kCaptions = {
      "", "  deviation", "  ratio", "  95% interval", "  slow", "  attempts"};
  constexpr int kLongestHeading = 24;
  const Labeler label(matrix.rows());
  Table table{{{"Benchmark", Column::kName}}};
  for (const v1::MatrixColumn& column : matrix.columns()) {
    table.columns.push_back({Text(ColumnName(column))
                                 .Shortened(kLongestHeading)
                                 .Render(/*color=*/false),
                             Column::kRight});
  }
  for (const v1::MatrixRow* row : rows) {
    std::array<Table::Row, kCellParts> lines;
    for (int i = 0; i < row->cells_size(); ++i) {
      for (size_t part = 0; const Text& words : WordsOfCell(*row, i)) {
        lines[part++].push_back(words);
      }
    }
    for (size_t part = 0; part < lines.size(); ++part) {
      if (std::ranges::all_of(lines[part], &Text::empty)) continue;
      lines[part].insert(lines[part].begin(),
                         part == kValuePart
                             ? label(*row)
                             : Text(kCaptions[part], Tone::kFaint));
      table.Add(std::move(lines[part]));
    }
  }
  return table;
}

// The names, and the columns from `begin` up to `end`.
Table PanelOf(const Table& table, size_t begin, size_t end) {
  Table panel{{table.columns.front()}};
  panel.columns.insert(panel.columns.end(), table.columns.begin() + begin,
                       table.columns.begin() + end);
  for (const Table::Row& row : table.rows) {
    Table::Row& line = panel.rows.emplace_back(1, row.front());
    line.insert(line.end(), row.begin() + begin, row.begin() + end);
  }
  return panel;
}

// Cuts `table` into tables that leave the names `name_width` of `width`.
std::vector<Table> CutIntoPanels(const Table& table, int name_width,
                                 int width) {
  const int room = width + 2 - std::min(name_width, WidthOfColumn(table, 0));
  std::vector<Table> panels;
  size_t begin = 1;
  int used = 0;
  for (size_t i = 1; i < table.columns.size(); ++i) {
    const int needed = WidthOfColumn(table, i);
    if (used + needed > room && i > begin) {
      panels.push_back(PanelOf(table, begin, i));
      begin = i;
      used = 0;
    }
    used += needed;
  }
  panels.push_back(PanelOf(table, begin, table.columns.size()));
  return panels;
}

}  // namespace

Text DescribeRatio(double ratio, const v1::Interval& interval,
                   v1::Direction direction) {
  Tone tone = Tone::kPlain;
  if (interval.low() > 1 || (interval.high() > 0 && interval.high() < 1)) {
    const bool worse =
        (ratio > 1) == (direction == v1::DIRECTION_LOWER_IS_BETTER);
    tone = direction == v1::DIRECTION_UNSPECIFIED ? Tone::kStrong
           : worse                                ? Tone::kBad
                                                  : Tone::kGood;
  }
  return {RatioDigits(ratio, interval) + "×", tone};
}

std::string FormatRatioInterval(const v1::Interval& interval) {
  if (interval.high() == 0) return "";
  return absl::StrCat(RatioDigits(interval.low(), interval), "–",
                      RatioDigits(interval.high(), interval));
}

std::string ColumnName(const v1::MatrixColumn& column) {
  return column.name().empty() ? "(none)" : column.name();
}

Text DescribeCell(const v1::MatrixRow& row, int column) {
  constexpr std::array<const char*, kCellParts> kBefore = {"",   " ",  ", ",
                                                           " (", ", ", ", "};
  const CellWords words = WordsOfCell(row, column);
  Text text;
  for (size_t part = 0; part < words.size(); ++part) {
    if (words[part].empty()) continue;
    text.Add(kBefore[part]).Append(words[part]);
    if (part == kIntervalPart) text.Add(")");
  }
  return text;
}

Table JoinedMatrixTable(const v1::Matrix& matrix,
                        const std::vector<const v1::MatrixRow*>& rows) {
  const Labeler label(matrix.rows());
  Table table{{{"Benchmark", Column::kName}}};
  for (const v1::MatrixColumn& column : matrix.columns()) {
    table.columns.push_back({ColumnName(column)});
  }
  for (const v1::MatrixRow* row : rows) {
    Table::Row& line = table.rows.emplace_back(1, label(*row));
    for (int i = 0; i < row->cells_size(); ++i) {
      line.push_back(DescribeCell(*row, i));
    }
  }
  return table;
}

std::vector<Table> FittedMatrixTables(
    const v1::Matrix& matrix, const std::vector<const v1::MatrixRow*>& rows,
    int width) {
  // Names may be shortened to these, before the next layout is tried.
  constexpr int kNameBesideFigures = 32;
  constexpr int kNameAboveFigures = 20;
  std::vector<Table> tables =
      CutIntoPanels(LinePerRowTable(matrix, rows), kNameBesideFigures, width);
  if (tables.size() == 1) return tables;
  return CutIntoPanels(LinePerFigureTable(matrix, rows), kNameAboveFigures,
                       width);
}

}  // namespace benchwatch::report
