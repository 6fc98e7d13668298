#include "core/analysis/compare/resources.h"

#include <algorithm>
#include <string>

#include "absl/container/flat_hash_set.h"
#include "core/analysis/compare/row.h"
#include "core/analysis/compare/values.h"
#include "core/model/metrics.h"
#include "core/policy/gating.h"

namespace benchwatch::analysis::comparison {

void TestCounts::Add(const v1::Row& row, bool is_promoted) {
  if (Gates(row)) ++(is_promoted ? promoted : main);
}

double TestCounts::ShareOfOne(bool is_promoted) const {
  constexpr double kPromotedShare = 0.15;
  const int own = std::max(1, is_promoted ? promoted : main);
  if ((is_promoted ? main : promoted) == 0) return 1.0 / own;
  return (is_promoted ? kPromotedShare : 1 - kPromotedShare) / own;
}

void ExcuseCpuTimes(const v1::Policy& policy, absl::Span<v1::Row* const> rows) {
  absl::flat_hash_set<std::string> faster;
  for (const v1::Row* row : rows) {
    if (row->verdict() == v1::VERDICT_IMPROVEMENT &&
        row->method() != kByStatus &&
        model::IsWallTime(row->metric(), row->unit())) {
      faster.insert(model::BenchmarkKeyIn(row->environment(), *row));
    }
  }
  for (v1::Row* row : rows) {
    if (!IsAlarming(row->verdict()) ||
        !faster.contains(model::BenchmarkKeyIn(row->environment(), *row))) {
      continue;
    }
    v1::Series series;
    model::CopySeriesFields(*row, &series);
    if (!policy::YieldsToWallTime(policy::SettingsFor(policy, series), series))
      continue;
    row->set_auxiliary(true);
    row->set_verdict(v1::VERDICT_CHANGED);
    row->set_reason("more CPU time does not gate where wall time improved");
  }
}

}  // namespace benchwatch::analysis::comparison
