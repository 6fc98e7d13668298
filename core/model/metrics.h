// A benchmark and its metrics: which series belong together, and what the
// well-known ones measure.
#ifndef CORE_MODEL_METRICS_H_
#define CORE_MODEL_METRICS_H_

#include <algorithm>
#include <string>
#include <vector>

#include "absl/container/flat_hash_set.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/string_view.h"
#include "benchwatch/v1/comparison.pb.h"
#include "core/model/series.h"

namespace benchwatch::model {

// What a benchmark uses up besides the time that it takes.
enum class Resource { kNone, kAllocations, kPeakMemory, kCpuTime };

// The metrics of `--count`. The two instruments count differently.
inline constexpr char kHardwareInstructions[] = "instructions:hardware";
inline constexpr char kValgrindInstructions[] = "instructions:valgrind";
bool IsInstructionCount(absl::string_view metric);

inline constexpr char kLimitsOfCounts[] =
    "A count of instructions does not see waiting, cache misses, contention or "
    "the kernel's work.";

// `unit` is a normalised one.
Resource ResourceOf(absl::string_view metric, absl::string_view unit);

// Whether it is the time that passed, as opposed to the time spent computing.
bool IsWallTime(absl::string_view metric, absl::string_view unit);

template <typename Named>
Resource ResourceOf(const Named& named) {
  return ResourceOf(named.metric(), named.unit());
}

// Equal for all metrics of one benchmark, in any environment.
template <typename Named>
std::string BenchmarkKey(const Named& named) {
  const absl::string_view end("\0", 1);
  std::string key = absl::StrCat(named.suite(), end, named.benchmark());
  for (const auto& [name, value] : SortedEntries(named.parameters())) {
    absl::StrAppend(&key, end, name, end, value);
  }
  return key;
}

// The same within one environment.
template <typename Named>
std::string BenchmarkKeyIn(absl::string_view environment, const Named& named) {
  return absl::StrCat(environment, absl::string_view("\0", 1),
                      BenchmarkKey(named));
}

// Drops the memory and CPU time of each benchmark that has another metric among
// `all`, which points to Row or Finding messages.
template <typename Pointer>
void KeepMainMetrics(std::vector<Pointer>& all) {
  const auto is_resource = [](Pointer named) {
    return ResourceOf(*named) != Resource::kNone;
  };
  if (std::ranges::none_of(all, is_resource)) return;
  absl::flat_hash_set<std::string> have_others;
  for (Pointer named : all) {
    if (!is_resource(named))
      have_others.insert(BenchmarkKeyIn(named->environment(), *named));
  }
  std::erase_if(all, [&](Pointer named) {
    return is_resource(named) &&
           have_others.contains(BenchmarkKeyIn(named->environment(), *named));
  });
}

// The rows that say whether their benchmarks were judged, in order: the main
// metrics among those that gate, or among all if none does.
std::vector<const v1::Row*> MainRows(const v1::Comparison& comparison);

}  // namespace benchwatch::model

#endif  // CORE_MODEL_METRICS_H_
