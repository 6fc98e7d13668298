#include "core/model/metrics.h"

#include <algorithm>
#include <array>

#include "absl/strings/match.h"

namespace benchwatch::model {
namespace {

struct KnownResource {
  absl::string_view metric;
  absl::string_view unit;
  Resource resource;
};

constexpr KnownResource kKnownResources[] = {
    {"allocated_bytes", "B", Resource::kAllocations},
    {"allocations", "count", Resource::kAllocations},
    {"gc.alloc.rate.norm", "B", Resource::kAllocations},
    // The counters of Google Benchmark's memory manager, which have no unit.
    {"allocs_per_iter", "", Resource::kAllocations},
    {"peak_memory", "B", Resource::kPeakMemory},
    {"max_bytes_used", "", Resource::kPeakMemory},
    {"cpu_time", "s", Resource::kCpuTime},
    {"user_time", "s", Resource::kCpuTime},
    {"system_time", "s", Resource::kCpuTime},
    {"task-clock", "s", Resource::kCpuTime},
    {"cpu-clock", "s", Resource::kCpuTime},
};

// perf writes "task-clock:u" where it counts user space only.
absl::string_view WithoutModifiers(absl::string_view metric) {
  return metric.substr(0, metric.find(':'));
}

}  // namespace

bool IsInstructionCount(absl::string_view metric) {
  return metric == kHardwareInstructions || metric == kValgrindInstructions;
}

Resource ResourceOf(absl::string_view metric, absl::string_view unit) {
  for (const KnownResource& known : kKnownResources) {
    if (absl::StartsWith(metric, known.metric) &&
        WithoutModifiers(metric) == known.metric &&
        (known.unit.empty() || known.unit == unit)) {
      return known.resource;
    }
  }
  return Resource::kNone;
}

bool IsWallTime(absl::string_view metric, absl::string_view unit) {
  const std::array<absl::string_view, 4> names = {kWallTime, "real_time",
                                                  "duration_time", "time"};
  return unit == "s" && std::ranges::count(names, WithoutModifiers(metric)) > 0;
}

std::vector<const v1::Row*> MainRows(const v1::Comparison& comparison) {
  const auto& all = comparison.rows();
  const bool none_gates = std::ranges::all_of(all, &v1::Row::auxiliary);
  std::vector<const v1::Row*> rows;
  for (const v1::Row& row : all) {
    if (none_gates || !row.auxiliary()) rows.push_back(&row);
  }
  KeepMainMetrics(rows);
  return rows;
}

}  // namespace benchwatch::model
