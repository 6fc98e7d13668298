// A row a trial: the columns "benchmark" and "value", and optional others.
#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "core/formats/readers/csv_history.h"
#include "core/formats/registry.h"
#include "core/model/parameter_columns.h"

namespace benchwatch::formats {
namespace {

struct LongColumns {
  explicit LongColumns(const Table& table)
      : benchmark(table.Find({"benchmark", "name", "test", "metric"})),
        suite(table.Find({"suite"})),
        metric(table.Find({"metric"})),
        unit(table.Find({"unit", "units"})) {
    if (!benchmark) return;
    for (const char* key : model::kParameterColumns) {
      if (const auto column = table.Find({key})) parameters[*column] = key;
    }
    if (metric == benchmark) metric.reset();
    Table bare{.header = table.header};
    for (std::string& cell : bare.header.cells) cell = SplitHeading(cell).name;
    value = bare.Find({"value"});
    if (value) value_unit = SplitHeading(table.header.cells[*value]).unit;
  }

  bool Includes(size_t column) const {
    return column == benchmark || column == suite || column == metric ||
           column == unit || column == value || parameters.contains(column);
  }

  std::optional<size_t> benchmark;
  std::optional<size_t> suite;
  std::optional<size_t> metric;
  std::optional<size_t> unit;
  std::optional<size_t> value;
  std::string value_unit;
  // By column.
  std::map<size_t, std::string> parameters;
};

// The rows of each run, in the order in which the runs first appear.
std::vector<std::vector<const Row*>> GroupByRun(
    const std::vector<const Row*>& rows, const HistoryColumns& history) {
  std::vector<std::vector<const Row*>> runs;
  absl::flat_hash_map<std::string, size_t> by_key;
  for (const Row* row : rows) {
    const auto [run, added] =
        by_key.try_emplace(history.KeyOf(*row), runs.size());
    if (added) runs.emplace_back();
    runs[run->second].push_back(row);
  }
  return runs;
}

void ReadLongRow(const Table& table, const LongColumns& columns, const Row& row,
                 const NumberStyle& style, Collector& out) {
  if (row.cells[*columns.value].empty()) return;
  auto [value, unit] = table.ReadCell(row, *columns.value, style, out);
  if (unit.empty()) unit = CellOrEmpty(row, columns.unit);
  Name name{.suite = CellOrEmpty(row, columns.suite),
            .benchmark = row.cells[*columns.benchmark],
            .metric = CellOrEmpty(row, columns.metric),
            .unit = unit.empty() ? columns.value_unit : unit};
  for (const auto& [column, key] : columns.parameters) {
    if (!row.cells[column].empty()) name.parameters[key] = row.cells[column];
  }
  out.AddTrial(name, {{value, row.line}});
}

void ReadLongCsv(const Table& table, Collector& out) {
  LongColumns columns(table);
  if (!columns.value) {
    return out.Fail(table.header.line,
                    R"(there is a column "benchmark", but no column "value"; )"
                    R"(head the column of results "value")");
  }
  // It would put pull requests and excluded runs into the history.
  if (table.Find({"pull_request"}) && table.Find({"excluded"})) {
    return out.Fail(table.header.line,
                    "this CSV of `benchwatch export` is for spreadsheets; to "
                    "move a project, export it to a .jsonl file");
  }
  const HistoryColumns history(table);
  for (size_t i = 0; i < table.header.cells.size(); ++i) {
    if (columns.Includes(i) || history.Includes(i)) continue;
    out.Warn(table.header.line, "skipped an unknown column",
             table.header.cells[i]);
  }
  const Row* units = nullptr;
  const std::vector<const Row*> rows = history.ResultRows(&units, out);
  if (units != nullptr && columns.value_unit.empty()) {
    columns.value_unit = units->cells[*columns.value];
  }
  NumberStyle style;
  for (const Row* row : rows) style.Observe(row->cells[*columns.value]);
  const std::vector<std::vector<const Row*>> runs = GroupByRun(rows, history);
  out.AddRuns(runs.size(), rows.size(), [&](size_t run, Collector& part) {
    history.StartRun(*runs[run].front(), part);
    for (const Row* row : runs[run])
      ReadLongRow(table, columns, *row, style, part);
  });
}

bool IsLongCsv(const Table& table) {
  return LongColumns(table).value ||
         (table.Find({"benchmark"}) && HistoryColumns(table).orders_rows());
}

}  // namespace

const TableFormat kLongCsv = {"csv-long", IsLongCsv, ReadLongCsv};

}  // namespace benchwatch::formats
