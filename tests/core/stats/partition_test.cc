#include "core/stats/change_points/partition.h"

#include <algorithm>
#include <random>
#include <vector>

#include "absl/types/span.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"

namespace benchwatch::stats {
namespace {

constexpr int kHighestTestCell = 60;

int PlainBestGain(absl::Span<const int> cells, const GainTable& table) {
  int best = 0;
  for (int level = -30; level <= kHighestTestCell + 30; ++level) {
    int gain = 0;
    for (const int cell : cells) gain += table.At(cell - level);
    best = std::max(best, gain);
  }
  return best;
}

// The textbook recurrence, over every level at every point.
int PlainBestTotal(absl::Span<const int> cells, const GainTable& table,
                   int penalty) {
  std::vector<int> scores(kHighestTestCell + 61);
  int best = 0;
  for (const int cell : cells) {
    for (int level = -30; int& score : scores) {
      score = std::max(score, best - penalty) + table.At(cell - level++);
    }
    best = std::ranges::max(scores);
  }
  return best;
}

TEST(BestPartition, EqualsThePlainSearch) {
  std::mt19937 random(1);
  const auto below = [&](int limit) {
    return static_cast<int>(random() % limit);
  };
  for (int round = 0; round < 60; ++round) {
    // The large gains overflow sixteen bits many times over.
    const int most = round % 2 == 0 ? 50 : 1000;
    GainTable table{-below(20), std::vector<int16_t>(1 + below(25))};
    for (int16_t& gain : table.gains) gain = static_cast<int16_t>(below(most));
    const int penalty = 1 + below(5 * most);
    std::vector<int> cells(1 + below(300));
    for (int level = 0; int& cell : cells) {
      if (below(20) == 0) level = below(kHighestTestCell - 8);
      cell = below(10) == 0 ? below(kHighestTestCell) : level + below(8);
    }

    std::vector<int> starts = BestPartition(cells, table, penalty);
    ASSERT_EQ(starts.front(), 0);
    starts.push_back(static_cast<int>(cells.size()));
    int total = penalty;
    for (size_t i = 1; i < starts.size(); ++i) {
      const auto part = absl::MakeSpan(cells).subspan(
          starts[i - 1], starts[i] - starts[i - 1]);
      const Level level = BestLevel(part, table);
      int gain = 0;
      for (const int cell : part) gain += table.At(cell - level.cell);
      EXPECT_EQ(gain, level.gain);
      EXPECT_EQ(gain, PlainBestGain(part, table));
      total += gain - penalty;
    }
    EXPECT_EQ(total, PlainBestTotal(cells, table, penalty)) << round;
  }
}

}  // namespace
}  // namespace benchwatch::stats
