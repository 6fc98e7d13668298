#include "core/analysis/compare/verdict.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <set>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

#include "absl/types/span.h"
#include "core/model/metrics.h"
#include "core/model/natural_order.h"
#include "core/model/series.h"

namespace benchwatch::analysis::comparison {
namespace {

// Any gating row can make the report fail. A passing verdict needs at least one
// benchmark whose main metric was judged.
v1::Verdict ReportVerdict(const v1::Comparison& report) {
  std::set<v1::Verdict> of_main;
  for (const v1::Row* row : model::MainRows(report)) {
    of_main.insert(row->verdict());
  }
  const bool none_gates =
      std::ranges::all_of(report.rows(), &v1::Row::auxiliary);
  std::set<v1::Verdict> present;
  for (const v1::Row& row : report.rows()) {
    if (none_gates || !row.auxiliary()) present.insert(row.verdict());
  }
  for (const v1::SuiteRow& row : report.suite_rows()) {
    present.insert(row.verdict());
  }
  for (const v1::Verdict verdict :
       {v1::VERDICT_FAILED, v1::VERDICT_REGRESSION, v1::VERDICT_SUSPECT}) {
    if (present.contains(verdict)) return verdict;
  }
  constexpr std::array kPassing = {v1::VERDICT_CHANGED, v1::VERDICT_IMPROVEMENT,
                                   v1::VERDICT_UNCHANGED};
  if (std::ranges::find_first_of(kPassing, of_main) != kPassing.end()) {
    return *std::ranges::find_first_of(kPassing, present);
  }
  return of_main.contains(v1::VERDICT_NOT_COMPARABLE) &&
                 !of_main.contains(v1::VERDICT_INCONCLUSIVE)
             ? v1::VERDICT_NOT_COMPARABLE
             : v1::VERDICT_INCONCLUSIVE;
}

// Rows without a verdict, as between two profiles, are sorted by the seconds
// that they added. A tiny method that tripled matters less than a large one
// that grew a little.
double UnjudgedGrowth(const v1::Row& row) {
  const bool unjudged = row.verdict() == v1::VERDICT_INCONCLUSIVE ||
                        row.verdict() == v1::VERDICT_NEW;
  return unjudged && row.unit() == "s" && row.head().has_value()
             ? row.head().value() - row.base().value()
             : 0;
}

// Rows come in the order of their names' bytes, which puts 1024 before 16. No
// one reads a very long list in order, so that is spared the time.
void SortByName(absl::Span<v1::Row*> rows) {
  if (rows.size() < 2 || rows.size() > 5000) return;
  std::vector<std::pair<std::string, v1::Row*>> named;
  named.reserve(rows.size());
  for (v1::Row* row : rows) {
    named.emplace_back(row->environment() + '\0' + model::SeriesKey(*row), row);
  }
  std::ranges::stable_sort(named, [](const auto& a, const auto& b) {
    return model::NaturallyBefore(a.first, b.first);
  });
  for (size_t i = 0; i < rows.size(); ++i) rows[i] = named[i].second;
}

void SortWorstFirst(v1::Comparison& report) {
  // Rounding keeps equal changes in the order of their names.
  const auto size = [](double change) { return -std::round(change * 1e6); };
  const auto rank = [&](const v1::Row* row) {
    return std::tuple(row->verdict(), row->auxiliary(), -UnjudgedGrowth(*row),
                      size(std::abs(row->change())));
  };
  // Each row is read once, as those of a large report do not fit in the cache.
  auto& rows = *report.mutable_rows();
  std::vector<std::pair<decltype(rank(nullptr)), v1::Row*>> ranked;
  ranked.reserve(rows.size());
  for (v1::Row& row : rows) ranked.emplace_back(rank(&row), &row);
  std::ranges::stable_sort(ranked, {},
                           [](const auto& entry) { return entry.first; });
  std::vector<v1::Row*> sorted(ranked.size());
  std::ranges::transform(ranked, sorted.begin(),
                         [](const auto& entry) { return entry.second; });
  for (size_t begin = 0, end = 0; begin < ranked.size(); begin = end) {
    while (end < ranked.size() && ranked[end].first == ranked[begin].first)
      ++end;
    SortByName(absl::MakeSpan(sorted).subspan(begin, end - begin));
  }
  std::copy(sorted.begin(), sorted.end(), rows.pointer_begin());
  std::stable_sort(report.mutable_suite_rows()->pointer_begin(),
                   report.mutable_suite_rows()->pointer_end(),
                   [](const v1::SuiteRow* a, const v1::SuiteRow* b) {
                     return a->verdict() < b->verdict();
                   });
}

}  // namespace

void SetOverallVerdict(v1::Comparison& report) {
  SortWorstFirst(report);
  report.set_verdict(ReportVerdict(report));
}

}  // namespace benchwatch::analysis::comparison
