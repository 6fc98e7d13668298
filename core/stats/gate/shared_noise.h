// What the series of one run have in common: a slow machine moves them all,
// and a restless one scatters them all.
#ifndef CORE_STATS_GATE_SHARED_NOISE_H_
#define CORE_STATS_GATE_SHARED_NOISE_H_

#include <optional>
#include <vector>

#include "absl/types/span.h"
#include "core/stats/gate/series.h"

namespace benchwatch::stats {

// A smaller group cannot tell its machine from its code.
inline constexpr int kMinGroupSize = 5;

// For each slot, the median of the series' readings in it. A slot that holds
// under half of the series has none: it may be a rerun of just the slow ones.
class SlotMedians {
 public:
  explicit SlotMedians(absl::Span<const std::vector<RunValue>* const> series);

  std::optional<double> At(int slot) const;
  // Those that exist, in slot order.
  const std::vector<RunValue>& readings() const { return readings_; }

 private:
  std::vector<RunValue> readings_;
  std::vector<std::optional<double>> by_slot_;
};

// How far a series moves when its group moves by one.
struct Loading {
  double overall = 1;
  // Its standard error.
  double error = 0;
  // For each past reading, as the others tell it. A head is not in its own
  // fit either, so only this makes the past a fair yardstick.
  std::vector<double> held_out;
  // A standard deviation of what the group does not explain.
  double leftover = 0;
};

// A robust regression (iteratively reweighted least squares), shrunk towards 1
// where the past says little.
Loading FitLoading(const std::vector<RunValue>& past,
                   const SlotMedians& shared);

// A series' readings, with its loading for each.
struct SeriesLoadings {
  const std::vector<RunValue>* readings = nullptr;
  std::vector<double> loadings;
  double leftover = 0;
};

// For each reading of `shared`, the slope of the series' readings against their
// loadings. A slow machine hits some series harder than others, always the same
// ones, which gives a positive slope. Code that slows everything alike gives
// none.
std::vector<double> LoadingSlopes(absl::Span<const SeriesLoadings> series,
                                  const SlotMedians& shared);

}  // namespace benchwatch::stats

#endif  // CORE_STATS_GATE_SHARED_NOISE_H_
