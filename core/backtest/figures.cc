#include "core/backtest/figures.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <utility>

#include "absl/strings/string_view.h"
#include "core/backtest/levels.h"
#include "core/backtest/method.h"
#include "core/model/metrics.h"

namespace benchwatch::backtest {
namespace {

// Regression, suspect or unchanged. The lower is the worse.
v1::Verdict Simplified(v1::Verdict verdict) {
  if (verdict == v1::VERDICT_FAILED || verdict == v1::VERDICT_REGRESSION) {
    return v1::VERDICT_REGRESSION;
  }
  return verdict == v1::VERDICT_SUSPECT ? verdict : v1::VERDICT_UNCHANGED;
}

v1::Verdict VerdictUnder(const v1::BacktestOutcomes& rule, const v1::Row& row) {
  if (!rule.has_threshold()) return Simplified(row.verdict());
  const bool passes = row.auxiliary() ||
                      SlowdownFromPrevious(row).value_or(0) <= rule.threshold();
  return passes ? v1::VERDICT_UNCHANGED : v1::VERDICT_REGRESSION;
}

v1::PlantedSlowdowns& OfSize(double size, v1::BacktestOutcomes& outcomes) {
  if (outcomes.planted().empty()) {
    for (const double each : kMethod.slowdowns) {
      outcomes.add_planted()->set_size(each);
    }
  }
  return *std::ranges::find(*outcomes.mutable_planted(), size,
                            &v1::PlantedSlowdowns::size);
}

void SetRates(v1::BacktestOutcomes& outcomes) {
  if (const double count = outcomes.commit_count(); count > 0) {
    outcomes.set_false_alarm_rate(outcomes.red_count() / count);
    outcomes.set_suspect_rate(outcomes.suspect_count() / count);
  }
  double planted = 0;
  int caught = 0;
  int suspect = 0;
  for (const v1::PlantedSlowdowns& some : outcomes.planted()) {
    planted += some.count();
    caught += some.caught_count();
    suspect += some.suspect_count();
  }
  if (planted == 0) return;
  outcomes.set_caught_rate(caught / planted);
  outcomes.set_caught_or_suspect_rate((caught + suspect) / planted);
}

void AddOutcomes(const v1::BacktestOutcomes& more, v1::BacktestOutcomes& sum) {
  if (more.commit_count() == 0) return;
  sum.set_run_count(more.run_count());
  if (more.has_threshold()) sum.set_threshold(more.threshold());
  sum.set_commit_count(sum.commit_count() + more.commit_count());
  sum.set_red_count(sum.red_count() + more.red_count());
  sum.set_suspect_count(sum.suspect_count() + more.suspect_count());
  sum.set_red_elsewhere_count(sum.red_elsewhere_count() +
                              more.red_elsewhere_count());
  for (const v1::PlantedSlowdowns& some : more.planted()) {
    v1::PlantedSlowdowns& all = OfSize(some.size(), sum);
    all.set_count(all.count() + some.count());
    all.set_caught_count(all.caught_count() + some.caught_count());
    all.set_suspect_count(all.suspect_count() + some.suspect_count());
  }
  SetRates(sum);
}

}  // namespace

v1::Verdict CountCleanReport(const v1::Comparison& report,
                             const absl::flat_hash_set<std::string>* unchanged,
                             v1::BacktestOutcomes& outcomes) {
  v1::Verdict verdict = v1::VERDICT_UNCHANGED;
  bool any_red = false;
  const auto count = [&](v1::Verdict own, bool kept_level) {
    any_red |= own == v1::VERDICT_REGRESSION;
    if (kept_level) verdict = std::min(verdict, own);
  };
  const auto is_unchanged = [&](const v1::Row& row) {
    return unchanged == nullptr || unchanged->contains(KeyOf(row));
  };
  if (outcomes.has_threshold()) {
    for (const v1::Row* row : model::MainRows(report)) {
      const v1::Verdict own = VerdictUnder(outcomes, *row);
      if (own != v1::VERDICT_UNCHANGED) count(own, is_unchanged(*row));
    }
  } else {
    // By environment and suite, how many more rows kept their level than not.
    // A suite row without a name stands for several suites.
    std::map<std::pair<absl::string_view, absl::string_view>, int> leads;
    for (const v1::Row& row : report.rows()) {
      if (row.auxiliary()) continue;
      const bool kept_level = is_unchanged(row);
      count(VerdictUnder(outcomes, row), kept_level);
      leads[{row.environment(), row.suite()}] += kept_level ? 1 : -1;
      if (!row.suite().empty()) {
        leads[{row.environment(), ""}] += kept_level ? 1 : -1;
      }
    }
    for (const v1::SuiteRow& row : report.suite_rows()) {
      count(Simplified(row.verdict()),
            leads[{row.environment(), row.suite()}] > 0);
    }
  }
  const bool red = verdict == v1::VERDICT_REGRESSION;
  outcomes.set_commit_count(1);
  outcomes.set_red_count(red ? 1 : 0);
  outcomes.set_suspect_count(verdict == v1::VERDICT_SUSPECT ? 1 : 0);
  outcomes.set_red_elsewhere_count(any_red && !red ? 1 : 0);
  return verdict;
}

void CountPlantedRow(const v1::Row& row, double size,
                     v1::BacktestOutcomes& outcomes) {
  const v1::Verdict verdict = VerdictUnder(outcomes, row);
  v1::PlantedSlowdowns& planted = OfSize(size, outcomes);
  planted.set_count(1);
  planted.set_caught_count(verdict == v1::VERDICT_REGRESSION ? 1 : 0);
  planted.set_suspect_count(verdict == v1::VERDICT_SUSPECT ? 1 : 0);
}

void AddFigures(const v1::BacktestFigures& more, v1::BacktestFigures& sum) {
  AddOutcomes(more.one_run(), *sum.mutable_one_run());
  AddOutcomes(more.three_runs(), *sum.mutable_three_runs());
  AddOutcomes(more.same_commit(), *sum.mutable_same_commit());
  for (int i = 0; i < more.fixed_thresholds_size(); ++i) {
    if (i == sum.fixed_thresholds_size()) sum.add_fixed_thresholds();
    AddOutcomes(more.fixed_thresholds(i), *sum.mutable_fixed_thresholds(i));
  }
}

std::optional<double> SlowdownFromPrevious(const v1::Row& row) {
  if (row.trend().empty() || !row.head().has_value() ||
      row.direction() == v1::DIRECTION_UNSPECIFIED) {
    return std::nullopt;
  }
  double from = *row.trend().rbegin();
  double to = row.head().value();
  if (row.direction() == v1::DIRECTION_HIGHER_IS_BETTER) std::swap(from, to);
  const double slowdown = (to - from) / std::abs(from);
  return std::isfinite(slowdown) ? std::optional(slowdown) : std::nullopt;
}

}  // namespace benchwatch::backtest
