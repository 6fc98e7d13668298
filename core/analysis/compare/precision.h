// How finely a series measures: exactly, or in the ticks of a coarse timer.
#ifndef CORE_ANALYSIS_COMPARE_PRECISION_H_
#define CORE_ANALYSIS_COMPARE_PRECISION_H_

#include <string>

#include "absl/container/flat_hash_map.h"
#include "absl/types/span.h"
#include "core/analysis/compare/pair.h"

namespace benchwatch::analysis::comparison {

// Whether the series is timed. Equal values may then come from a coarse timer,
// and do not show that it is exact.
bool IsTimed(const v1::Row& row);

// Whether repeats have shown that the series has almost no noise, like a
// binary's size. One value then decides.
bool IsExact(const Pair& pair, const Scale& scale, double min_change);

// The ticks of a comparison's coarse timers. A series that has always shown the
// same reading cannot reveal its tick, but its neighbours can.
class Ticks {
 public:
  explicit Ticks(absl::Span<const Pair> pairs);

  // In the series' unit; 0 if it is not rounded to any known tick.
  double Of(const Pair& pair) const;

 private:
  absl::flat_hash_map<std::string, double> finest_by_unit_;
};

}  // namespace benchwatch::analysis::comparison

#endif  // CORE_ANALYSIS_COMPARE_PRECISION_H_
