#include "core/survey/cell.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <optional>
#include <utility>
#include <vector>

#include "absl/types/span.h"
#include "core/model/times.h"
#include "core/stats/numerics/distributions.h"
#include "core/stats/numerics/order.h"
#include "core/stats/significance/test_result.h"
#include "core/survey/filter.h"

namespace benchwatch::survey {
namespace {

// Half speed is caught, with room for noise; ordinary noise is not.
constexpr double kSlowFactor = 1.5;

void AddOutcome(v1::Status status, std::optional<double> value,
                v1::Cell& cell) {
  if (status == v1::STATUS_OK && value) cell.add_values(*value);
  if (status == v1::STATUS_FAILED) {
    cell.set_failed_trials(cell.failed_trials() + 1);
  }
  if (status == v1::STATUS_TIMED_OUT) {
    cell.set_timed_out_trials(cell.timed_out_trials() + 1);
  }
}

std::optional<double> RelativeDeviation(absl::Span<const double> values) {
  if (values.size() < 2) return std::nullopt;
  const double mean =
      std::accumulate(values.begin(), values.end(), 0.0) / values.size();
  double squares = 0;
  for (const double value : values) squares += std::pow(value / mean - 1, 2);
  const double deviation = std::sqrt(squares / (values.size() - 1));
  if (!std::isfinite(deviation)) return std::nullopt;
  return deviation;
}

void SummarizeCell(v1::Direction direction, v1::Cell& cell) {
  if (cell.timed_out_trials() > 0) cell.set_status(v1::STATUS_TIMED_OUT);
  if (cell.failed_trials() > 0) cell.set_status(v1::STATUS_FAILED);
  if (cell.values().empty()) return;
  cell.set_status(v1::STATUS_OK);
  std::ranges::sort(*cell.mutable_values());
  const double median = stats::Median(cell.values());
  cell.set_value(median);
  if (const auto deviation = RelativeDeviation(cell.values())) {
    cell.set_relative_deviation(*deviation);
  }
  if (cell.values_size() < 3 || median <= 0 ||
      direction == v1::DIRECTION_UNSPECIFIED) {
    return;
  }
  const double slow = std::ranges::count_if(cell.values(), [&](double value) {
    return direction == v1::DIRECTION_LOWER_IS_BETTER
               ? value >= median * kSlowFactor
               : value <= median / kSlowFactor;
  });
  cell.set_slow_share(slow / cell.values_size());
}

// The variance of the median's logarithm, from two order statistics, after
// Price and Bonett. It assumes no shape, so a slow mode does not mislead it.
std::optional<double> LogMedianVariance(const v1::Cell& cell) {
  const int count = cell.values_size();
  if (count < 2) return std::nullopt;
  const double root = std::sqrt(count);
  const int rank =
      std::max(1, static_cast<int>(std::lround((count + 1) / 2.0 - root)));
  const double low = cell.values(rank - 1);
  if (low <= 0) return std::nullopt;
  const double deviations = (count + 1 - 2 * rank) / root;
  return std::pow(std::log(cell.values(count - rank) / low) / (2 * deviations),
                  2);
}

void SetRatio(const v1::Cell& base, stats::StudentTable& student,
              v1::Cell& cell) {
  const double ratio = cell.value() / base.value();
  if (base.value() <= 0 || ratio <= 0 || !std::isnormal(ratio)) return;
  cell.set_ratio(ratio);
  const std::optional<double> own = LogMedianVariance(cell);
  const std::optional<double> other = LogMedianVariance(base);
  if (!own || !other) return;
  const double variance = *own + *other;
  double margin = 1;
  if (variance > 0) {
    // The Welch-Satterthwaite degrees of freedom, rounded so that
    // StudentTable's cache is hit.
    const double degrees = std::round(
        1 / (std::pow(*own / variance, 2) / (cell.values_size() - 1) +
             std::pow(*other / variance, 2) / (base.values_size() - 1)));
    if (!std::isfinite(degrees)) return;
    margin = std::exp(student.UpperQuantile(degrees, stats::kIntervalTail) *
                      std::sqrt(variance));
  }
  if (!std::isnormal(ratio * margin) || !std::isnormal(ratio / margin)) return;
  cell.mutable_ratio_interval()->set_low(ratio / margin);
  cell.mutable_ratio_interval()->set_high(ratio * margin);
}

using MatrixRows = std::vector<const v1::MatrixRow*>;

// A total beside its parts would count them twice.
MatrixRows WithoutTotals(MatrixRows rows) {
  Scope finest = kCommandScope;
  for (const v1::MatrixRow* row : rows) {
    finest = std::min(finest, ScopeOf(row->metric()));
  }
  std::erase_if(rows, [&](const v1::MatrixRow* row) {
    return ScopeOf(row->metric()) > finest;
  });
  return rows;
}

// Skips a column that only has failures, as it would leave no row that all
// columns have.
std::vector<int> ColumnsWithRatios(const MatrixRows& rows, int count) {
  std::vector<int> columns;
  for (int i = 1; i < count; ++i) {
    const auto has_ratio = [i](const v1::MatrixRow* row) {
      return row->cells(i).has_ratio();
    };
    if (std::ranges::any_of(rows, has_ratio)) columns.push_back(i);
  }
  return columns;
}

// The rows may share their processes, so their errors are not taken to cancel:
// the mean's margin is the mean of theirs.
void SetGeometricMean(const MatrixRows& rows, bool invert_higher, int index,
                      v1::MatrixColumn& column) {
  double log_ratio = 0;
  double log_margin = 0;
  bool has_intervals = true;
  for (const v1::MatrixRow* row : rows) {
    const v1::Cell& cell = row->cells(index);
    const bool invert =
        invert_higher && row->direction() == v1::DIRECTION_HIGHER_IS_BETTER;
    log_ratio += (invert ? -1 : 1) * std::log(cell.ratio()) / rows.size();
    has_intervals &= cell.has_ratio_interval();
    if (!has_intervals) continue;
    log_margin +=
        std::log(cell.ratio_interval().high() / cell.ratio()) / rows.size();
  }
  column.set_geometric_mean(std::exp(log_ratio));
  if (!has_intervals) return;
  v1::Interval& interval = *column.mutable_geometric_mean_interval();
  interval.set_low(std::exp(log_ratio - log_margin));
  interval.set_high(std::exp(log_ratio + log_margin));
}

void SetGeometricMeans(MatrixRows rows, v1::Matrix& matrix) {
  const std::vector<int> columns =
      ColumnsWithRatios(rows, matrix.columns_size());
  std::erase_if(rows, [&](const v1::MatrixRow* row) {
    return !std::ranges::all_of(
        columns, [row](int i) { return row->cells(i).has_ratio(); });
  });
  rows = WithoutTotals(std::move(rows));
  if (rows.empty() || columns.empty()) return;
  const bool mixed = std::ranges::any_of(rows, [&](const v1::MatrixRow* row) {
    return row->direction() != rows.front()->direction();
  });
  matrix.set_mean_row_count(static_cast<int>(rows.size()));
  matrix.set_mean_direction(mixed ? v1::DIRECTION_LOWER_IS_BETTER
                                  : rows.front()->direction());
  matrix.mutable_columns(0)->set_geometric_mean(1);
  for (const int i : columns) {
    SetGeometricMean(rows, mixed, i, *matrix.mutable_columns(i));
  }
}

void SetSpread(const MatrixRows& rows, int index, v1::MatrixColumn& column) {
  std::vector<double> deviations;
  double slow = 0;
  int trials = 0;
  for (const v1::MatrixRow* row : rows) {
    const v1::Cell& cell = row->cells(index);
    if (cell.has_relative_deviation()) {
      deviations.push_back(cell.relative_deviation());
    }
    if (cell.has_slow_share()) {
      slow += std::round(cell.slow_share() * cell.values_size());
      trials += cell.values_size();
    }
  }
  if (!deviations.empty()) {
    column.set_relative_deviation(stats::Median(deviations));
  }
  if (trials > 0) column.set_slow_share(slow / trials);
}

}  // namespace

void AddTrials(const v1::Measurement& measurement, v1::Cell& cell) {
  if (measurement.status() == v1::STATUS_SKIPPED) {
    cell.set_status(v1::STATUS_SKIPPED);
  }
  const int known = cell.values_size();
  bool status_shown = false;
  for (const v1::Trial& trial : measurement.trials()) {
    AddOutcome(trial.status(),
               trial.has_value() ? std::optional(trial.value()) : std::nullopt,
               cell);
    status_shown |= trial.status() == measurement.status();
    if (model::FromProto(trial.limit()) > model::FromProto(cell.time_limit())) {
      *cell.mutable_time_limit() = trial.limit();
    }
  }
  if (measurement.status() != v1::STATUS_OK) {
    if (!status_shown) AddOutcome(measurement.status(), std::nullopt, cell);
  } else if (cell.values_size() == known && measurement.has_value()) {
    cell.add_values(measurement.value());
  }
}

void Summarize(const std::string& metric, v1::Matrix& matrix) {
  stats::StudentTable student;
  MatrixRows counted;
  for (v1::MatrixRow& row : *matrix.mutable_rows()) {
    for (int i = 0; i < row.cells_size(); ++i) {
      v1::Cell& cell = *row.mutable_cells(i);
      SummarizeCell(row.direction(), cell);
      if (i > 0) SetRatio(row.cells(0), student, cell);
      v1::MatrixColumn& column = *matrix.mutable_columns(i);
      column.set_failed_trials(column.failed_trials() + cell.failed_trials());
      column.set_timed_out_trials(column.timed_out_trials() +
                                  cell.timed_out_trials());
    }
    if (metric.empty() || row.metric() == metric) counted.push_back(&row);
  }
  const MatrixRows parts = WithoutTotals(counted);
  for (int i = 0; i < matrix.columns_size(); ++i) {
    SetSpread(parts, i, *matrix.mutable_columns(i));
  }
  SetGeometricMeans(std::move(counted), matrix);
}

}  // namespace benchwatch::survey
