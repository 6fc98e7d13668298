#include "storage/runs/block_cache.h"

#include <memory>

#include "gtest/gtest.h"

namespace benchwatch::storage {
namespace {

TEST(BlockCacheTest, DropsWhatWasUsedLongestAgo) {
  auto blocks = std::make_shared<RunBlocks>(1);
  blocks->front().second.trials.assign(10'000, 'x');
  BlockCache cache(25'000);
  EXPECT_TRUE(cache.HasRoomFor(2, *blocks));
  EXPECT_FALSE(cache.HasRoomFor(3, *blocks));
  cache.Add({1, 0}, blocks);
  cache.Add({2, 0}, blocks);
  EXPECT_EQ(cache.Find({1, 0}), blocks);
  cache.Add({3, 0}, blocks);
  EXPECT_EQ(cache.Find({2, 0}), nullptr);
  EXPECT_EQ(cache.Find({1, 0}), blocks);
  EXPECT_EQ(cache.Find({3, 0}), blocks);
  EXPECT_EQ(cache.Find({3, 1}), nullptr);
}

}  // namespace

}  // namespace benchwatch::storage
