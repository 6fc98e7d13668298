// A row a run and a column a benchmark, which is also Apache Otava's CSV.
#include <string>
#include <vector>

#include "absl/algorithm/container.h"
#include "absl/container/flat_hash_map.h"
#include "absl/container/flat_hash_set.h"
#include "core/formats/readers/csv_history.h"
#include "core/formats/registry.h"

namespace benchwatch::formats {
namespace {

struct BenchmarkColumn {
  size_t index;
  Name name;
};

// A column of authors or links. In a single row, text is taken for a mistake.
bool IsTextColumn(const std::vector<const Row*>& rows, size_t column) {
  int texts = 0;
  for (const Row* row : rows) {
    const std::string& cell = row->cells[column];
    if (cell.empty() || MeansNoNumber(cell)) continue;
    if (!absl::IsInvalidArgument(NumberStyle().Parse(cell).status())) {
      return false;
    }
    ++texts;
  }
  return texts > 0 && rows.size() > 1;
}

// Whether a column of text says what each row measured: by its heading, or as
// the same texts keep telling apart the rows of one commit.
bool NamesRows(const Table& table, const HistoryColumns& history,
               const std::vector<const Row*>& rows, size_t column) {
  absl::flat_hash_set<absl::string_view> texts;
  absl::flat_hash_map<std::string, absl::flat_hash_set<absl::string_view>>
      by_run;
  for (const Row* row : rows) {
    texts.insert(row->cells[column]);
    by_run[history.KeyOf(*row)].insert(row->cells[column]);
  }
  const Table heading{.header = {.cells = {table.header.cells[column]}}};
  if (heading.Find({"name", "test", "test_name", "label", "metric",
                    "metric_name", "benchmark_name", "case", "scenario"})) {
    return texts.size() > 1;
  }
  const size_t divided = absl::c_count_if(
      by_run, [](const auto& run) { return run.second.size() > 1; });
  return 2 * divided > by_run.size() &&
         (by_run.size() == 1 || texts.size() < rows.size());
}

std::vector<BenchmarkColumn> FindBenchmarkColumns(
    const Table& table, const HistoryColumns& history,
    const std::vector<const Row*>& rows, const Row* units, Collector& out) {
  std::vector<BenchmarkColumn> columns;
  absl::flat_hash_set<absl::string_view> headings;
  for (size_t i = 0; i < table.header.cells.size(); ++i) {
    const std::string& heading = table.header.cells[i];
    if (history.Includes(i)) continue;
    if (heading.empty()) {
      out.Warn(table.header.line, "skipped a column that has no name");
    } else if (IsTextColumn(rows, i)) {
      if (NamesRows(table, history, rows, i)) {
        table.FailAt(table.header, i,
                     R"(it names what each row measured; head it "benchmark", )"
                     R"(and the column of results "value")",
                     out);
      }
      out.Warn(table.header.line, "skipped a column that holds no number",
               heading);
    } else if (!headings.insert(heading).second) {
      table.FailAt(table.header, i,
                   "an earlier column has the same name; rename one", out);
    } else {
      auto [name, unit] = SplitHeading(heading);
      if (unit.empty() && units != nullptr) unit = units->cells[i];
      columns.push_back({i, {.benchmark = name, .unit = unit}});
    }
  }
  return columns;
}

void ReadWideRow(const Table& table,
                 const std::vector<BenchmarkColumn>& columns, const Row& row,
                 const NumberStyle& style, Collector& out) {
  for (const auto& [index, name] : columns) {
    if (row.cells[index].empty()) continue;
    const auto [value, unit] = table.ReadCell(row, index, style, out);
    if (unit.empty()) {
      out.AddTrial(name, {{value, row.line}});
    } else {
      out.AddTrial({.benchmark = name.benchmark, .unit = unit},
                   {{value, row.line}});
    }
  }
}

void ReadWideCsv(const Table& table, Collector& out) {
  const HistoryColumns history(table);
  const Row* units = nullptr;
  const std::vector<const Row*> rows = history.ResultRows(&units, out);
  const std::vector<BenchmarkColumn> columns =
      FindBenchmarkColumns(table, history, rows, units, out);
  NumberStyle style;
  for (const Row* row : rows) {
    for (const auto& column : columns) style.Observe(row->cells[column.index]);
  }
  out.AddRuns(rows.size(), rows.size() * columns.size(),
              [&](size_t run, Collector& part) {
                history.StartRun(*rows[run], part);
                ReadWideRow(table, columns, *rows[run], style, part);
              });
}

bool IsWideCsv(const Table& table) {
  // "Date,2024-01-31" above a table is a detail of its export, not a header.
  const auto is_value = [](const std::string& cell) {
    return DateStyle().Parse(cell).ok();
  };
  return HistoryColumns(table).orders_rows() &&
         absl::c_none_of(table.header.cells, is_value);
}

}  // namespace

const TableFormat kWideCsv = {"csv-wide", IsWideCsv, ReadWideCsv};

}  // namespace benchwatch::formats
