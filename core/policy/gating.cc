#include "core/policy/gating.h"

#include <algorithm>

#include "absl/strings/match.h"
#include "core/model/metrics.h"

namespace benchwatch::policy {
namespace {

using model::Resource;

constexpr double kMemoryThreshold = 0.1;

// What a resource can move by with no change in the code.
double JitterOf(const v1::Series& series, bool is_command) {
  // Kernels charge a process's time in ticks of up to 10 ms.
  constexpr double kOverTwoTicks = 0.025;
  // They count resident pages in batches, and map libraries at random places.
  constexpr double kResidentBytes = 1 << 20;
  // A harness spreads its own few allocations over the iterations.
  constexpr double kStrayBytes = 4;
  constexpr double kStrayAllocations = 0.5;
  switch (model::ResourceOf(series)) {
    case Resource::kAllocations:
      return series.unit() == "B" ? kStrayBytes : kStrayAllocations;
    case Resource::kPeakMemory:
      return series.metric() == "peak_memory" ? kResidentBytes : 0;
    case Resource::kCpuTime:
      return is_command ? kOverTwoTicks : 0;
    case Resource::kNone:
      break;
  }
  return 0;
}

// Google Benchmark names a benchmark so if it times the work itself, as on a
// GPU. The CPU time is then that of waiting for it.
bool IsBesideManualTime(const v1::Series& series) {
  return series.metric() == "cpu_time" &&
         absl::StrContains(series.benchmark(), "/manual_time");
}

}  // namespace

double Gating::MinChange(double size) const {
  return size > 0 ? std::max(threshold, min_difference / size) : threshold;
}

double ThresholdOf(const Settings& settings, const v1::Series& series,
                   double usual, double of_counts) {
  if (settings.threshold != nullptr) return settings.threshold->threshold();
  if (model::IsInstructionCount(series.metric())) return of_counts;
  const Resource resource = model::ResourceOf(series);
  const bool coarse = resource == Resource::kCpuTime
                          ? series.metric() == "system_time"
                          : resource != Resource::kNone;
  return coarse ? std::max(usual, kMemoryThreshold) : usual;
}

bool YieldsToWallTime(const Settings& settings, const v1::Series& series) {
  return settings.gate == nullptr &&
         model::ResourceOf(series) == Resource::kCpuTime;
}

void GatingRules::Add(const v1::Series& series) {
  if (series.metric() != model::kWallTime) return;
  is_harness_[model::BenchmarkKey(series)] |=
      series.auxiliary() && SettingsFor(policy_, series).gate == nullptr;
}

void GatingRules::Add(const model::History& history) {
  for (const model::SeriesHistory& entry : history.series) Add(entry.series);
}

Gating GatingRules::For(const Settings& settings,
                        const v1::Series& series) const {
  Gating gating{.threshold = ThresholdOf(settings, series, usual_threshold_,
                                         count_threshold_)};
  if (model::ResourceOf(series) == Resource::kNone) return gating;
  const auto command = is_harness_.find(model::BenchmarkKey(series));
  const bool is_command = command != is_harness_.end();
  gating.promoted = series.auxiliary() && settings.gate == nullptr &&
                    !(is_command && command->second) &&
                    !IsBesideManualTime(series);
  if (!NamesMetric(settings.threshold)) {
    gating.min_difference = JitterOf(series, is_command);
  }
  return gating;
}

}  // namespace benchwatch::policy
