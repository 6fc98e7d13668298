#include "core/analysis/compare/acceptance.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <map>
#include <string>
#include <utility>

#include "core/analysis/compare/limits.h"
#include "core/analysis/compare/pair.h"
#include "core/analysis/compare/row.h"
#include "core/analysis/compare/values.h"
#include "core/analysis/compare/verdict.h"
#include "core/model/series.h"
#include "core/model/unicode.h"

namespace benchwatch::analysis {
namespace {

// Where the noise is unknown, a slowdown must grow by this much to count as
// having grown.
constexpr double kClearGrowth = 0.1;

using comparison::IsAlarming;

// A failure that comes and goes is suspect too.
bool IsSlowdown(const v1::Row& row) {
  return IsAlarming(row.verdict()) && row.method() != comparison::kByStatus;
}

bool IsPastLimit(const v1::Row& row) {
  return row.method() == kByBudget || row.method() == kByRatio;
}

// A relative change as a logarithm, so that changes add up in either direction.
double LogOfChange(double change) {
  return change > -1 ? std::abs(std::log1p(change))
                     : std::numeric_limits<double>::infinity();
}

// The largest loss that a row or a suite row may have stood for.
template <typename Judged>
double LargestLoss(const Judged& row) {
  const double far =
      row.change() > 0 ? row.interval().high() : row.interval().low();
  return std::max(LogOfChange(row.change()), LogOfChange(far));
}

// Growth is clear once it would be a regression by itself.
template <typename Judged>
double ClearGrowth(const Judged& row) {
  return std::log1p(row.has_detectable_change() ? row.detectable_change()
                                                : kClearGrowth);
}

bool RowCovers(const v1::Row& old, const v1::Row& row) {
  if (IsPastLimit(row) && row.method() != old.method()) return false;
  if (old.has_change() && row.has_change() && !IsPastLimit(old)) {
    return LogOfChange(row.change()) <= LargestLoss(old) + ClearGrowth(row);
  }
  const double before = old.head().value();
  const double sign =
      row.direction() == v1::DIRECTION_HIGHER_IS_BETTER ? -1 : 1;
  return sign * (row.head().value() - before) <=
         std::abs(before) * std::expm1(ClearGrowth(row));
}

// Whether the row got worse along with a whole suite that `covered` has, even
// if its own noise hides that so far. A suite without a name stands for all
// that are too small to be judged alone.
bool FollowsSuite(const v1::Comparison& covered, const v1::Row& row) {
  const bool worse = row.direction() == v1::DIRECTION_HIGHER_IS_BETTER
                         ? row.change() < 0
                         : row.change() > 0;
  return worse && comparison::Gates(row) &&
         std::ranges::any_of(covered.suite_rows(), [&](const auto& suite) {
           return suite.environment() == row.environment() &&
                  (suite.suite().empty() || suite.suite() == row.suite());
         });
}

bool SuiteCovers(const v1::SuiteRow& old, const v1::SuiteRow& row) {
  return old.environment() == row.environment() && old.suite() == row.suite() &&
         LogOfChange(row.change()) <= LargestLoss(old) + ClearGrowth(row);
}

template <typename Named>
std::pair<std::string, std::string> CoverKey(const Named& named) {
  return {named.environment(), model::ToNfc(model::SeriesKey(named))};
}

template <typename Judged>
void MarkAccepted(Judged& row) {
  // A suspect's reason asks for a rerun, which is no longer needed.
  if (row.verdict() == v1::VERDICT_SUSPECT) row.set_reason("only suspect");
  row.set_verdict(v1::VERDICT_CHANGED);
  row.set_accepted(true);
}

}  // namespace

int CountSlowdowns(const v1::Comparison& report) {
  return static_cast<int>(std::ranges::count_if(report.rows(), IsSlowdown) +
                          std::ranges::count_if(report.suite_rows(), IsAlarming,
                                                &v1::SuiteRow::verdict));
}

v1::Comparison SlowdownsOf(const v1::Comparison& report) {
  v1::Comparison covered;
  covered.set_head_commit(report.head_commit());
  for (const v1::SuiteRow& row : report.suite_rows()) {
    if (IsAlarming(row.verdict())) *covered.add_suite_rows() = row;
  }
  for (const v1::Row& row : report.rows()) {
    if (!IsSlowdown(row) && !FollowsSuite(covered, row)) continue;
    v1::Row& copy = *covered.add_rows() = row;
    copy.clear_trend();
    copy.clear_regains();
  }
  return covered;
}

void AcceptSlowdowns(const v1::Comparison& covered, v1::Comparison& report) {
  if (covered.rows().empty() && covered.suite_rows().empty()) return;
  std::multimap<std::pair<std::string, std::string>, const v1::Row*> by_series;
  for (const v1::Row& old : covered.rows()) {
    by_series.emplace(CoverKey(old), &old);
  }
  for (v1::Row& row : *report.mutable_rows()) {
    if (!IsSlowdown(row)) continue;
    const auto [first, last] = by_series.equal_range(CoverKey(row));
    if (std::any_of(first, last, [&](const auto& old) {
          return RowCovers(*old.second, row);
        })) {
      MarkAccepted(row);
    } else if (first != last) {
      comparison::AddReason("worse than what was accepted", row);
    }
  }
  for (v1::SuiteRow& row : *report.mutable_suite_rows()) {
    if (IsAlarming(row.verdict()) &&
        std::ranges::any_of(covered.suite_rows(), [&](const auto& old) {
          return SuiteCovers(old, row);
        })) {
      MarkAccepted(row);
    }
  }
  comparison::SetOverallVerdict(report);
}

bool RepeatsSlowdowns(const v1::Comparison& covered,
                      const v1::Comparison& report) {
  std::map<std::pair<std::string, std::string>, const v1::Row*> rows;
  for (const v1::Row& row : report.rows()) rows[CoverKey(row)] = &row;
  int repeated = 0;
  for (const v1::Row& old : covered.rows()) {
    const auto found = rows.find(CoverKey(old));
    if (old.verdict() != v1::VERDICT_REGRESSION || found == rows.end())
      continue;
    const v1::Row& row = *found->second;
    const double size = std::abs(old.head().value() - old.base().value());
    if (std::abs(row.base().value() - old.base().value()) > size / 3 ||
        std::abs(row.head().value() - old.head().value()) > size / 3) {
      return false;
    }
    ++repeated;
  }
  return repeated > 0;
}

bool CoversFinding(const v1::Comparison& covered, const v1::Finding& finding) {
  if (finding.kind() != v1::KIND_STEP || !finding.has_change()) return false;
  const auto key = CoverKey(finding);
  const double loss = LogOfChange(finding.change());
  return std::ranges::any_of(covered.rows(), [&](const v1::Row& old) {
    return old.benchmark() == finding.benchmark() && CoverKey(old) == key &&
           loss <= LargestLoss(old) + ClearGrowth(old);
  });
}

}  // namespace benchwatch::analysis
