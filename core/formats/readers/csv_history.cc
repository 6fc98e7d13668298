#include "core/formats/readers/csv_history.h"

#include "absl/algorithm/container.h"
#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "core/formats/syntax/match.h"
#include "core/model/times.h"
#include "core/model/units.h"

namespace benchwatch::formats {
namespace {

bool IsTotalsRow(const Row& row) {
  static const LazyRE2 kTotal = {
      "(?i)(?:grand )?(?:totals?|sum|average|mean|median):?"};
  return absl::c_any_of(
      row.cells, [](const std::string& cell) { return Matches(cell, kTotal); });
}

bool HoldsNoDigit(const Row& row) {
  return absl::c_all_of(row.cells, [](const std::string& cell) {
    return cell == "1/s" || absl::c_none_of(cell, absl::ascii_isdigit);
  });
}

}  // namespace

HistoryColumns::HistoryColumns(const Table& table)
    : table_(table),
      commit_(table.Find({"commit", "revision", "commit_id", "commit_hash",
                          "commit_sha", "git_commit", "sha"})),
      time_(table.Find({"time", "timestamp", "date", "datetime"})),
      branch_(table.Find({"branch"})),
      environment_(table.Find({"environment"})) {
  if (!time_) return;
  for (const Row& row : table.rows) dates_.Observe(row.cells[*time_]);
}

bool HistoryColumns::Includes(size_t column) const {
  return column == commit_ || column == time_ || column == branch_ ||
         column == environment_;
}

std::vector<const Row*> HistoryColumns::ResultRows(const Row** units,
                                                   Collector& out) const {
  *units = nullptr;
  std::vector<const Row*> rows;
  for (const Row& row : table_.rows) {
    const std::string commit = CellOrEmpty(row, commit_);
    if (&row == &table_.rows.front() && table_.rows.size() > 1 &&
        commit.empty() && row.cells[0].empty() && HoldsNoDigit(row)) {
      *units = &row;
    } else if (&row == &table_.rows.back() && orders_rows() &&
               (IsTotalsRow({.cells = {commit, CellOrEmpty(row, time_)}}) ||
                (commit_ && commit.empty() && IsTotalsRow(row)))) {
      out.Warn(row.line, "skipped a row of totals");
    } else {
      rows.push_back(&row);
    }
  }
  return rows;
}

std::string HistoryColumns::KeyOf(const Row& row) const {
  return absl::StrCat(CellOrEmpty(row, commit_ ? commit_ : time_), "\r",
                      CellOrEmpty(row, branch_), "\r",
                      CellOrEmpty(row, environment_));
}

void HistoryColumns::StartRun(const Row& row, Collector& out) const {
  v1::Run& run = out.StartRun();
  if (branch_) run.set_branch(row.cells[*branch_]);
  if (environment_) run.set_environment(row.cells[*environment_]);
  if (!orders_rows()) return;
  const size_t key = commit_ ? *commit_ : *time_;
  if (row.cells[key].empty()) {
    table_.FailAt(row, key, "it is empty; fill it in, or delete the row", out);
  }
  run.set_commit(CellOrEmpty(row, commit_));
  v1::Commit& commit = *run.add_ancestry();
  if (time_ && !row.cells[*time_].empty()) {
    const absl::StatusOr<absl::Time> time = dates_.Parse(row.cells[*time_]);
    if (!time.ok()) {
      const bool is_number = NumberStyle().Parse(row.cells[*time_]).ok();
      return table_.FailAt(
          row, *time_,
          absl::StrCat(time.status().message(),
                       is_number ? ", or head a column of measurements "
                                   "\"time [s]\""
                                 : ""),
          out);
    }
    *commit.mutable_time() = *run.mutable_start_time() = model::ToProto(*time);
    if (!commit_) {
      run.set_commit(
          absl::FormatTime("%Y-%m-%dT%H:%M:%E*SZ", *time, absl::UTCTimeZone()));
    }
  }
  commit.set_revision(run.commit());
}

Heading SplitHeading(absl::string_view heading) {
  static const LazyRE2 kInBrackets = {R"((?s)(.*\S)(\s*)\[([^\[\]]*)\])"};
  static const LazyRE2 kInParentheses = {R"((?s)(.*\S)\s+\(([^()]*)\))"};
  Heading split;
  std::string space;
  // Only a known unit may do without " [": test[case] and f (cold) are names.
  if (Matches(heading, kInBrackets, &split.name, &space, &split.unit) ||
      Matches(heading, kInParentheses, &split.name, &split.unit)) {
    if (!space.empty() ||
        model::ParseUnit(split.unit).direction != v1::DIRECTION_UNSPECIFIED) {
      return split;
    }
  }
  return {std::string(heading)};
}

}  // namespace benchwatch::formats
