#include "core/survey/matrix.h"

#include <algorithm>
#include <functional>
#include <map>
#include <set>
#include <tuple>
#include <utility>

#include "absl/container/flat_hash_map.h"
#include "absl/container/flat_hash_set.h"
#include "absl/strings/str_cat.h"
#include "core/model/natural_order.h"
#include "core/model/normalize.h"
#include "core/model/series.h"
#include "core/model/status_macros.h"
#include "core/model/text.h"
#include "core/survey/axis.h"
#include "core/survey/cell.h"
#include "core/survey/list_names.h"
#include "core/survey/origin.h"

namespace benchwatch::survey {
namespace {

// A SeriesKey and an environment.
using RowName = std::pair<std::string, std::string>;

struct RowNameOrder {
  bool operator()(const RowName& a, const RowName& b) const {
    const int order = model::CompareNaturally(a.first, b.first);
    return order != 0 ? order < 0 : a.second < b.second;
  }
};

// A row while its trials are gathered.
struct DraftRow {
  struct Entry {
    v1::Cell cell;
    std::vector<const v1::Run*> runs;
  };

  bool LacksKey() const { return entries.size() == entries.count(""); }

  v1::MatrixRow row;
  // By column.
  std::map<std::string, Entry> entries;
  bool has_failure = false;
};

std::vector<DraftRow> GatherRows(const model::Runs& runs, const Axis& axis,
                                 const Filter& filter) {
  std::map<RowName, DraftRow, RowNameOrder> by_key;
  const auto find_row = [&](v1::MatrixRow row) {
    const auto [found, added] =
        by_key.try_emplace({model::SeriesKey(row), row.environment()});
    if (added) found->second.row = std::move(row);
    return &found->second;
  };
  // By environment and SeriesKey, so that reruns need not make their rows
  // again.
  std::map<std::string, absl::flat_hash_map<std::string, DraftRow*>> known;
  std::string series_key;
  for (const v1::Run& run : runs) {
    auto& row_of_series = known[run.environment()];
    for (const v1::Measurement& measurement : run.measurements()) {
      if (!filter.Admits(measurement)) continue;
      series_key.clear();
      model::AppendSeriesKey(measurement, &series_key);
      DraftRow*& own = row_of_series[series_key];
      if (own == nullptr) own = find_row(axis.RowOf(run, measurement));
      DraftRow& draft = *own;
      if (!measurement.auxiliary()) draft.row.set_auxiliary(false);
      draft.has_failure |= model::IsFailure(measurement.status());
      DraftRow::Entry& entry = draft.entries[axis.ColumnOf(run, measurement)];
      AddTrials(measurement, entry.cell);
      entry.runs.push_back(&run);
    }
  }
  std::vector<DraftRow> rows;
  rows.reserve(by_key.size());
  for (auto& [key, draft] : by_key) rows.push_back(std::move(draft));
  return rows;
}

// Keeps the rows of `metric`, or else those that gate. A process that died
// reported no metric of its own, so the gating row that tells of it stays too,
// outside the means.
absl::Status KeepMetric(const std::string& metric,
                        std::vector<DraftRow>& rows) {
  const auto benchmark = [](const DraftRow& draft) {
    return std::pair(model::BenchmarkName(draft.row), draft.row.environment());
  };
  const auto is_shown = [&](const DraftRow& draft) {
    return metric.empty() ? !draft.row.auxiliary()
                          : draft.row.metric() == metric;
  };
  if (std::ranges::none_of(rows, is_shown)) {
    std::set<std::string> metrics;
    for (const DraftRow& draft : rows) metrics.insert(draft.row.metric());
    return absl::InvalidArgumentError(absl::StrCat(
        metric.empty() ? "there are only auxiliary series"
                       : "no series has the metric " + model::Quote(metric),
        "\nChoose one with --metric: ", ListNames(metrics)));
  }
  absl::flat_hash_set<std::pair<std::string, std::string>> shown;
  for (const DraftRow& draft : rows) {
    if (!metric.empty() && is_shown(draft)) shown.insert(benchmark(draft));
  }
  std::erase_if(rows, [&](const DraftRow& draft) {
    return !is_shown(draft) && (draft.row.auxiliary() || !draft.has_failure ||
                                shown.contains(benchmark(draft)));
  });
  return absl::OkStatus();
}

// The baseline first.
absl::StatusOr<std::vector<std::string>> OrderColumns(
    const std::vector<DraftRow>& rows, const MatrixOptions& options,
    const std::string& usual_baseline) {
  std::set<std::string> names;
  std::set<std::string> with_values;
  for (const DraftRow& draft : rows) {
    for (const auto& [name, entry] : draft.entries) {
      names.insert(name);
      if (!entry.cell.values().empty()) with_values.insert(name);
    }
  }
  if (!options.baseline.empty() && !names.contains(options.baseline)) {
    return absl::InvalidArgumentError(absl::StrCat(
        "the baseline ", model::Quote(options.baseline),
        " is not a column\nChoose one with --baseline: ", ListNames(names)));
  }
  const std::string& baseline =
      options.baseline.empty() ? usual_baseline : options.baseline;
  std::vector<std::string> ordered(names.begin(), names.end());
  std::ranges::sort(ordered, model::NaturallyBefore);
  std::ranges::stable_sort(ordered, {}, [&](const std::string& name) {
    return std::tuple(
        baseline.empty() || name != baseline,
        std::ranges::find(options.order, name) - options.order.begin());
  });
  // A baseline that only failed would leave no ratio among the others.
  const auto usable = std::ranges::find_if(
      ordered,
      [&](const std::string& name) { return with_values.contains(name); });
  if (options.baseline.empty() && usable != ordered.end()) {
    std::rotate(ordered.begin(), usable, usable + 1);
  }
  return ordered;
}

void FillMatrix(const std::vector<std::string>& columns,
                std::vector<DraftRow> rows, v1::Matrix& matrix) {
  std::vector<std::set<const v1::Run*>> runs(columns.size());
  for (DraftRow& draft : rows) {
    v1::MatrixRow& row = *matrix.add_rows() = std::move(draft.row);
    for (size_t i = 0; i < columns.size(); ++i) {
      DraftRow::Entry& entry = draft.entries[columns[i]];
      *row.add_cells() = std::move(entry.cell);
      runs[i].insert(entry.runs.begin(), entry.runs.end());
    }
  }
  std::set<const v1::Run*> all;
  for (size_t i = 0; i < columns.size(); ++i) {
    v1::MatrixColumn& column = *matrix.add_columns();
    column.set_name(columns[i]);
    *column.mutable_origin() = OriginOf(runs[i]);
    all.merge(runs[i]);
  }
  *matrix.mutable_origin() = OriginOf(all);
}

void NoteEnvironments(v1::Matrix& matrix) {
  std::set<std::string> environments;
  for (const v1::MatrixColumn& column : matrix.columns()) {
    environments.insert(column.origin().environment());
  }
  environments.erase("");
  if (environments.size() > 1) {
    matrix.add_notes(
        absl::StrCat("The columns also differ in their environments: ",
                     ListNames(environments), "."));
  }
}

// The keys by which some series of `runs` has two or more columns: parameters,
// then labels, kByEnvironment and kByBranch.
std::vector<std::string> VaryingKeys(const model::Runs& runs) {
  std::set<std::string> parameters;
  std::set<std::string> labels;
  for (const v1::Run& run : runs) {
    for (const auto& label : run.labels()) labels.insert(label.first);
    for (const v1::Measurement& measurement : run.measurements()) {
      for (const auto& one : measurement.parameters()) {
        parameters.insert(one.first);
      }
    }
  }
  std::vector<std::string> keys;
  keys.reserve(parameters.size() + labels.size() + 2);
  const auto is_reserved = [](const std::string& name) {
    return name == kByBranch || name == kByEnvironment || name == kByFile;
  };
  for (const std::string& name : parameters) {
    keys.push_back(is_reserved(name) ? kParameterPrefix + name : name);
  }
  for (const std::string& name : labels) {
    const bool taken = is_reserved(name) || parameters.contains(name);
    keys.push_back(taken ? kLabelPrefix + name : name);
  }
  keys.insert(keys.end(), {kByEnvironment, kByBranch});
  std::erase_if(keys, [&](const std::string& key) {
    return std::ranges::none_of(
        GatherRows(runs, Axis(key, runs), {}),
        [](const DraftRow& draft) { return draft.entries.size() > 1; });
  });
  return keys;
}

absl::Status UnknownKey(const std::string& key, const model::Runs& runs) {
  const std::vector<std::string> keys = VaryingKeys(runs);
  return absl::InvalidArgumentError(absl::StrCat(
      key.empty() ? "say what to compare with --by KEY"
                  : "no result has a value for " + model::Quote(key),
      "\n",
      keys.empty() ? "Tell variants apart with `--param KEY=VALUE` when you "
                     "measure them, or compare files with `--by file`."
                   : "These vary: ",
      ListNames({keys.begin(), keys.end()})));
}

}  // namespace

absl::StatusOr<v1::Matrix> MakeMatrix(const model::Runs& runs,
                                      const MatrixOptions& options) {
  // Every row has a cell for every column, however few of them are filled.
  constexpr size_t kMostCells = 2'000'000;
  const Axis axis(options.key, runs);
  std::vector<DraftRow> rows = GatherRows(runs, axis, options.filter);
  if (rows.empty()) return NothingAdmitted();
  RETURN_IF_ERROR(KeepMetric(options.filter.metric, rows));
  const size_t keyless = std::erase_if(rows, std::mem_fn(&DraftRow::LacksKey));
  if (rows.empty()) return UnknownKey(axis.name(), runs);
  ASSIGN_OR_RETURN(
      const std::vector<std::string> columns,
      OrderColumns(rows, options,
                   axis.is_branch() ? runs.begin()->default_branch() : ""));
  if (columns.size() * rows.size() > kMostCells) {
    return absl::InvalidArgumentError(absl::StrCat(
        "a matrix of ", rows.size(), " rows and ", columns.size(),
        " columns is too large\nNarrow it with --benchmark or --param."));
  }

  v1::Matrix matrix;
  matrix.set_key(axis.name());
  FillMatrix(columns, std::move(rows), matrix);
  Summarize(options.filter.metric, matrix);
  if (keyless > 0) {
    matrix.add_notes(absl::StrCat("Series that have no ", axis.name(),
                                  " are left out: ", keyless, "."));
  }
  if (axis.is_label()) NoteEnvironments(matrix);
  return matrix;
}

}  // namespace benchwatch::survey
