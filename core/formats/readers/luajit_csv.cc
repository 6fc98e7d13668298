// The CSV of LuaJIT's and RaptorJIT's branch comparisons: a row a process.
#include <algorithm>
#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/numbers.h"
#include "absl/strings/str_join.h"
#include "core/formats/registry.h"
#include "core/formats/syntax/match.h"
#include "core/formats/syntax/table.h"

namespace benchwatch::formats {
namespace {

struct LuaJitColumns {
  size_t variant = 0;
  size_t benchmark = 1;
  size_t run = 2;
  // Each with its metric.
  std::vector<std::pair<size_t, std::string>> counters = {{3, "instructions"},
                                                          {4, "cycles"}};
};

std::optional<LuaJitColumns> FindLuaJitColumns(const Table& table) {
  const auto variant = table.Find({"luajit", "raptorjit", "version"});
  const auto benchmark = table.Find({"benchmark"});
  const auto run = table.Find({"run"});
  if (!variant || !benchmark || !run) return std::nullopt;
  LuaJitColumns columns{*variant, *benchmark, *run, {}};
  for (const char* metric : {"instructions", "cycles"}) {
    if (const auto column = table.Find({metric})) {
      columns.counters.emplace_back(*column, metric);
    }
  }
  if (columns.counters.empty()) return std::nullopt;
  return columns;
}

// The piece that one branch's job writes has no header.
bool StartsWithLuaJitRow(const Table& table) {
  static const LazyRE2 kRow = {
      R"([^,]+,[A-Za-z][\w.-]*,\d{1,4}(?:,(?:\d{6,}|<not \w+>)){2})"};
  return table.header.line == 1 &&
         Matches(absl::StrJoin(table.header.cells, ","), kRow);
}

void ReadLuaJitRow(const Table& table, const LuaJitColumns& columns,
                   const Row& row, const NumberStyle& style, Collector& out) {
  // A run that was killed left no counts at all.
  const bool killed = std::ranges::all_of(
      columns.counters,
      [&](const auto& at) { return row.cells[at.first].empty(); });
  for (const auto& [column, metric] : columns.counters) {
    if (!killed && row.cells[column].empty()) continue;
    const Name name{.benchmark = row.cells[columns.benchmark],
                    .parameters = {{"variant", row.cells[columns.variant]}},
                    .metric = metric,
                    .unit = "count",
                    .direction = v1::DIRECTION_LOWER_IS_BETTER,
                    .auxiliary = metric != "cycles"};
    v1::Trial* trial =
        killed
            ? &out.AddOutcome(name, v1::STATUS_FAILED)
            : out.AddTrial(
                  name,
                  {{table.ReadCell(row, column, style, out).value, row.line}});
    uint64_t seed = 0;
    if (trial != nullptr && absl::SimpleAtoi(row.cells[columns.run], &seed)) {
      trial->set_seed(seed);
    }
  }
}

void ReadLuaJitCsv(const Table& table, Collector& out) {
  std::vector<const Row*> rows;
  if (StartsWithLuaJitRow(table)) rows.push_back(&table.header);
  for (const Row& row : table.rows) rows.push_back(&row);
  LuaJitColumns columns = FindLuaJitColumns(table).value_or(LuaJitColumns());
  // Virtual machines often count no cycles.
  const size_t last = columns.counters.back().first;
  if (std::ranges::all_of(rows, [&](const Row* row) {
        return row->cells[last].empty() || MeansNoNumber(row->cells[last]);
      })) {
    out.Warn(table.header.line, "skipped a counter that has no counts",
             columns.counters.back().second);
    columns.counters.pop_back();
  }
  NumberStyle style;
  for (const Row* row : rows) {
    for (const auto& [column, metric] : columns.counters) {
      style.Observe(row->cells[column]);
    }
  }
  for (const Row* row : rows) ReadLuaJitRow(table, columns, *row, style, out);
  out.GateWhereNothingDoes();
}

bool IsLuaJitCsv(const Table& table) {
  return FindLuaJitColumns(table) || StartsWithLuaJitRow(table);
}

}  // namespace

const TableFormat kLuaJitCsv = {"luajit-csv", IsLuaJitCsv, ReadLuaJitCsv};

}  // namespace benchwatch::formats
