#include "core/analysis/compare_verdict.h"

#include <algorithm>
#include <cmath>
#include <set>
#include <tuple>

namespace benchwatch::analysis::comparison {
namespace {

v1::Verdict ReportVerdict(const v1::Comparison& report) {
  const bool by_auxiliary =
      std::ranges::all_of(report.rows(), &v1::Row::auxiliary);
  std::set<v1::Verdict> present;
  for (const v1::Row& row : report.rows()) {
    if (row.auxiliary() == by_auxiliary) present.insert(row.verdict());
  }
  for (const v1::SuiteRow& row : report.suite_rows()) {
    present.insert(row.verdict());
  }
  for (const v1::Verdict verdict :
       {v1::VERDICT_FAILED, v1::VERDICT_REGRESSION, v1::VERDICT_SUSPECT,
        v1::VERDICT_CHANGED, v1::VERDICT_IMPROVEMENT, v1::VERDICT_UNCHANGED,
        v1::VERDICT_INCONCLUSIVE, v1::VERDICT_NOT_COMPARABLE}) {
    if (present.contains(verdict)) return verdict;
  }
  return v1::VERDICT_INCONCLUSIVE;
}

// Where nothing could be judged, as between two profiles, what matters is where
// the time went: a small method that tripled does not.
double UnjudgedGrowth(const v1::Row& row) {
  const bool unjudged = row.verdict() == v1::VERDICT_INCONCLUSIVE ||
                        row.verdict() == v1::VERDICT_NEW;
  return unjudged && row.unit() == "s" && row.head().has_value()
             ? row.head().value() - row.base().value()
             : 0;
}

void SortWorstFirst(v1::Comparison& report) {
  // Rounding keeps equal changes in the order of their names.
  const auto size = [](double change) { return -std::round(change * 1e6); };
  const auto rank = [&](const v1::Row* row) {
    return std::tuple(row->verdict(), row->auxiliary(), -UnjudgedGrowth(*row),
                      size(std::abs(row->change())));
  };
  std::stable_sort(
      report.mutable_rows()->pointer_begin(),
      report.mutable_rows()->pointer_end(),
      [&](const v1::Row* a, const v1::Row* b) { return rank(a) < rank(b); });
  std::stable_sort(report.mutable_suite_rows()->pointer_begin(),
                   report.mutable_suite_rows()->pointer_end(),
                   [](const v1::SuiteRow* a, const v1::SuiteRow* b) {
                     return a->verdict() < b->verdict();
                   });
}

}  // namespace

void SettleVerdict(v1::Comparison& report) {
  SortWorstFirst(report);
  report.set_verdict(ReportVerdict(report));
}

}  // namespace benchwatch::analysis::comparison
