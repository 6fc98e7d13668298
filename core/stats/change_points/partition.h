// Optimal partitioning: the division of a series into levels with the highest
// penalised likelihood, found exactly by dynamic programming. It keeps one
// running score for each level of a grid, and so needs no pruning such as
// PELT's. It uses integers only, so every processor gives the same answer.
#ifndef CORE_STATS_CHANGE_POINTS_PARTITION_H_
#define CORE_STATS_CHANGE_POINTS_PARTITION_H_

#include <cstdint>
#include <vector>

#include "absl/types/span.h"

namespace benchwatch::stats {

// A point's log-likelihood by its distance from its level: `gains[i]` if it
// lies `lowest + i` cells above the level, and 0 outside the table.
struct GainTable {
  int lowest = 0;
  // Each from 0 to 1,000.
  std::vector<int16_t> gains;

  int At(int residual) const {
    const auto index = static_cast<size_t>(residual - lowest);
    return index < gains.size() ? gains[index] : 0;
  }
};

// Where each level starts, beginning with 0, such that the points' gains less
// `penalty` (1 to 10,000) for each change are greatest. `cells` are the points
// on a grid, from 0 up. Takes time in proportion to points times gains, and
// memory in proportion to the points and the highest cell.
std::vector<int> BestPartition(absl::Span<const int> cells,
                               const GainTable& table, int penalty);

struct Level {
  int cell = 0;
  int gain = 0;
};

// The one level at which the points, of which there must be some, gain most.
Level BestLevel(absl::Span<const int> cells, const GainTable& table);

}  // namespace benchwatch::stats

#endif  // CORE_STATS_CHANGE_POINTS_PARTITION_H_
