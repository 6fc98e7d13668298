#include "core/stats/change_points/level_at.h"

#include <optional>
#include <vector>

#include "gtest/gtest.h"

namespace benchwatch::stats {
namespace {

// Of point 20, where the points from `begin` up to `end` are 50% higher.
std::optional<LevelAt> LevelWithRaised(int begin, int end, int size = 41) {
  std::vector<double> values(size);
  for (int i = 0; i < size; ++i) {
    values[i] = (i * 7 % 5) * 0.004 + (i >= begin && i < end ? 0.4 : 0);
  }
  return FindLevelAt(values, 20, 0.02);
}

TEST(LevelAtTest, ALevelEndsAtAStepOnEitherSide) {
  EXPECT_EQ(LevelWithRaised(21, 41)->segment.end, 21);
  EXPECT_EQ(LevelWithRaised(20, 41)->segment.begin, 20);
}

TEST(LevelAtTest, OnePointIsASpikeAndTwoAreALevel) {
  EXPECT_TRUE(LevelWithRaised(20, 21)->is_spike);
  EXPECT_LT(LevelWithRaised(20, 21)->segment.level, 0.02);
  EXPECT_GT(LevelWithRaised(19, 21)->segment.level, 0.4);
  EXPECT_GT(LevelWithRaised(19, 21, /*size=*/21)->segment.level, 0.4);
}

TEST(LevelAtTest, TheLastPointAloneMayBeEither) {
  EXPECT_FALSE(LevelWithRaised(20, 21, /*size=*/21));
}

TEST(LevelAtTest, AStepJustAfterItIsNotItsOwn) {
  EXPECT_LT(LevelWithRaised(21, 23, /*size=*/23)->segment.level, 0.02);
}

}  // namespace
}  // namespace benchwatch::stats
