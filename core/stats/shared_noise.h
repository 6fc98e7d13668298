// What the series of one run have in common: a slow machine moves them all,
// and a restless one scatters them all.
#ifndef CORE_STATS_SHARED_NOISE_H_
#define CORE_STATS_SHARED_NOISE_H_

#include <optional>
#include <vector>

#include "absl/types/span.h"
#include "core/stats/track.h"

namespace benchwatch::stats {

// A smaller group cannot tell its machine from its code.
inline constexpr int kMinGroupSize = 5;

// For each slot, the median of the series' readings in it. A slot that holds
// under half of the series has none: it may be a rerun of just the slow ones.
class SlotMedians {
 public:
  explicit SlotMedians(absl::Span<const std::vector<Reading>* const> series);

  std::optional<double> At(int slot) const;
  // Those that exist, in slot order.
  const std::vector<Reading>& readings() const { return readings_; }

 private:
  std::vector<Reading> readings_;
  std::vector<std::optional<double>> by_slot_;
};

// How far a series moves when its group moves by one: a regression that spikes
// do not sway, drawn towards 1 where the past says little.
double Loading(const std::vector<Reading>& past, const SlotMedians& shared);

}  // namespace benchwatch::stats

#endif  // CORE_STATS_SHARED_NOISE_H_
