#include "core/analysis/compare/open_benchmarks.h"

#include <algorithm>
#include <cmath>

#include "absl/container/flat_hash_map.h"
#include "core/model/metrics.h"

namespace benchwatch::analysis {
namespace {

// The median of fewer pairs says too little about where to look.
constexpr int kPairsForFirstLook = 6;

bool IsProvenRegression(const RowProgress& progress) {
  return progress.settled && progress.row->verdict() == v1::VERDICT_REGRESSION;
}

bool IsUrgent(const RowProgress& progress, bool has_cpu_time) {
  const v1::Row& row = *progress.row;
  if (!row.has_change() || row.head().failed_count() > 0 ||
      std::min(row.base().trial_count(), row.head().trial_count()) <
          kPairsForFirstLook) {
    return true;
  }
  if (has_cpu_time && row.verdict() == v1::VERDICT_INCONCLUSIVE) return false;
  return std::abs(row.change()) >= progress.threshold;
}

}  // namespace

OpenBenchmarks FindOpenBenchmarks(absl::Span<const RowProgress> rows) {
  OpenBenchmarks open;
  // Whether it is proven to be worse, for each benchmark that has a CPU time.
  absl::flat_hash_map<std::string, bool> cpu_times;
  for (const RowProgress& progress : rows) {
    const v1::Row& row = *progress.row;
    open.has_regression |= IsProvenRegression(progress);
    if (model::ResourceOf(row) == model::Resource::kCpuTime) {
      cpu_times[model::BenchmarkKeyIn(row.environment(), row)] |=
          IsProvenRegression(progress);
    }
  }
  for (const RowProgress& progress : rows) {
    if (progress.settled) continue;
    const v1::Row& row = *progress.row;
    const auto cpu_time =
        model::IsWallTime(row.metric(), row.unit())
            ? cpu_times.find(model::BenchmarkKeyIn(row.environment(), row))
            : cpu_times.end();
    const bool has_cpu_time = cpu_time != cpu_times.end();
    if (has_cpu_time && cpu_time->second && row.head().failed_count() == 0) {
      continue;
    }
    open.all.insert(row.benchmark());
    if (IsUrgent(progress, has_cpu_time)) open.urgent.insert(row.benchmark());
  }
  return open;
}

std::set<std::string> BenchmarksToRerun(const v1::Comparison& comparison) {
  // A suite's shift matters from this share of a suspect's change.
  constexpr double kNotableShare = 0.25;
  double shift = 0;
  for (const v1::SuiteRow& suite : comparison.suite_rows()) {
    if (suite.verdict() == v1::VERDICT_SUSPECT) return {};
    shift = std::max(shift, std::abs(suite.change()));
  }
  std::set<std::string> names;
  for (const v1::Row& row : comparison.rows()) {
    if (row.verdict() != v1::VERDICT_SUSPECT) continue;
    if (shift > kNotableShare * std::abs(row.change())) return {};
    names.insert(row.benchmark());
  }
  return names;
}

}  // namespace benchwatch::analysis
