#include "core/stats/change_points/partition.h"

#include <algorithm>
#include <cstring>

namespace benchwatch::stats {
namespace {

// One SSE2 or NEON register: the scores of eight neighbouring levels.
constexpr int kLanes = 8;
using Lanes = int16_t __attribute__((vector_size(kLanes * sizeof(int16_t))));

Lanes LoadLanes(const int16_t* from) {
  Lanes lanes;
  std::memcpy(&lanes, from, sizeof(lanes));
  return lanes;
}

void StoreLanes(Lanes lanes, int16_t* to) {
  std::memcpy(to, &lanes, sizeof(lanes));
}

Lanes AllLanes(int value) { return Lanes{} + static_cast<int16_t>(value); }

Lanes MaxLanes(Lanes a, Lanes b) { return a > b ? a : b; }

int LargestLane(Lanes v) {
  v = MaxLanes(v, __builtin_shufflevector(v, v, 4, 5, 6, 7, 0, 1, 2, 3));
  v = MaxLanes(v, __builtin_shufflevector(v, v, 2, 3, 0, 1, 4, 5, 6, 7));
  v = MaxLanes(v, __builtin_shufflevector(v, v, 1, 0, 2, 3, 4, 5, 6, 7));
  return v[0];
}

// Levels are numbered so that a point in cell c earns gains from level c up.
class LevelGains {
 public:
  explicit LevelGains(const GainTable& table)
      : width_((static_cast<int>(table.gains.size()) / kLanes + 2) * kLanes),
        padded_(3 * width_) {
    std::ranges::reverse_copy(table.gains, padded_.begin() + width_);
  }

  // How many levels hold all of a point's gains, from FirstLevel on.
  int width() const { return width_; }
  // Aligned, so that a load never straddles two of the last point's stores.
  static int FirstLevel(int cell) { return cell / kLanes * kLanes; }
  // The gains of a point in `cell` for width() levels from `level` on.
  const int16_t* From(int level, int cell) const {
    return &padded_[width_ + std::clamp(level - cell, -width_, width_)];
  }

 private:
  int width_;
  std::vector<int16_t> padded_;
};

// The best total of the first i points, for each i. Gains are never negative,
// so the total to which a change resets a level only grows, and levels out of a
// point's reach can wait to be brought up to date.
std::vector<int64_t> BestTotals(absl::Span<const int> cells,
                                const LevelGains& table, int penalty) {
  constexpr int kRebaseAbove = 30000;
  const int width = table.width();
  std::vector<int16_t> scores(std::ranges::max(cells) + width);
  std::vector<int64_t> totals(cells.size() + 1);
  int64_t base = 0;
  int best = 0;
  for (size_t i = 0; i < cells.size(); ++i) {
    if (best > kRebaseAbove) {
      const int shift = best - penalty;
      for (int16_t& score : scores) {
        score = static_cast<int16_t>(std::max(0, score - shift));
      }
      base += shift;
      best = penalty;
    }
    const int first = LevelGains::FirstLevel(cells[i]);
    const int16_t* gains = table.From(first, cells[i]);
    int16_t* reached = &scores[first];
    const Lanes after_change = AllLanes(best - penalty);
    Lanes top = AllLanes(best);
    for (int level = 0; level < width; level += kLanes) {
      const Lanes score = MaxLanes(LoadLanes(reached + level), after_change) +
                          LoadLanes(gains + level);
      StoreLanes(score, reached + level);
      top = MaxLanes(top, score);
    }
    best = LargestLane(top);
    totals[i + 1] = base + best;
  }
  return totals;
}

// Where the last level of the best partition of the first `end` points starts:
// as far back as it takes for some level to have earned its penalty.
int LastStart(absl::Span<const int> cells, const LevelGains& table,
              absl::Span<const int64_t> totals, int penalty, int end) {
  while (end > 0 && totals[end] == totals[end - 1]) --end;
  if (end == 0) return 0;
  const int width = table.width();
  const int first = LevelGains::FirstLevel(cells[end - 1]);
  // A level that has once fallen behind can never earn a whole penalty.
  const Lanes hopeless = AllLanes(-1);
  std::vector<int16_t> leads(width);
  for (int start = end - 1; start > 0; --start) {
    const int16_t* gains = table.From(first, cells[start]);
    const Lanes par =
        AllLanes(static_cast<int>(totals[start + 1] - totals[start]));
    Lanes top = hopeless;
    for (int level = 0; level < width; level += kLanes) {
      const Lanes lead = MaxLanes(
          LoadLanes(&leads[level]) + LoadLanes(gains + level) - par, hopeless);
      StoreLanes(lead, &leads[level]);
      top = MaxLanes(top, lead);
    }
    if (LargestLane(top) >= penalty) return start;
  }
  return 0;
}

}  // namespace

std::vector<int> BestPartition(absl::Span<const int> cells,
                               const GainTable& table, int penalty) {
  if (cells.empty()) return {};
  const LevelGains gains(table);
  const std::vector<int64_t> totals = BestTotals(cells, gains, penalty);
  std::vector<int> starts;
  for (int end = static_cast<int>(cells.size()); end > 0;) {
    end = LastStart(cells, gains, totals, penalty, end);
    starts.push_back(end);
  }
  std::ranges::reverse(starts);
  return starts;
}

Level BestLevel(absl::Span<const int> cells, const GainTable& table) {
  const auto [low, high] = std::ranges::minmax(cells);
  const int width = static_cast<int>(table.gains.size());
  std::vector<int> counts(high - low + 1);
  for (const int cell : cells) ++counts[cell - low];
  // From the highest level that any point reaches, downwards.
  std::vector<int> totals(counts.size() + width);
  for (int cell = low; cell <= high; ++cell) {
    const int count = counts[cell - low];
    if (count == 0) continue;
    int* reached = &totals[high - cell];
    for (int i = 0; i < width; ++i) reached[i] += count * table.gains[i];
  }
  const auto best = std::max_element(totals.begin(), totals.end());
  return {high - table.lowest - static_cast<int>(best - totals.begin()), *best};
}

}  // namespace benchwatch::stats
