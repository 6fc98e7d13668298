#include "storage/memory_budget.h"

#include <optional>
#include <thread>
#include <vector>

#include "storage/deadline.h"
#include "tests/support/matchers.h"

namespace benchwatch::storage {
namespace {

bool ResizesAtOnce(MemoryBudget::Share& share, int64_t bytes) {
  SetThreadDeadline(absl::InfinitePast());
  const absl::Status status = share.Resize(bytes);
  SetThreadDeadline(absl::InfiniteFuture());
  return status.ok();
}

TEST(MemoryBudgetTest, OnlyOneShareMayExceedIt) {
  MemoryBudget budget(100);
  std::optional<MemoryBudget::Share> huge(std::in_place, budget);
  MemoryBudget::Share first(budget);
  MemoryBudget::Share second(budget);
  EXPECT_TRUE(ResizesAtOnce(*huge, 1000));
  EXPECT_TRUE(ResizesAtOnce(first, 60));
  EXPECT_TRUE(ResizesAtOnce(second, 40));
  EXPECT_FALSE(ResizesAtOnce(second, 41));
  EXPECT_TRUE(ResizesAtOnce(*huge, 2000));
  huge.reset();
  EXPECT_TRUE(ResizesAtOnce(second, 500));
  EXPECT_TRUE(ResizesAtOnce(first, 100));
  EXPECT_FALSE(ResizesAtOnce(first, 101));
}

TEST(MemoryBudgetTest, SharesThatAllOutgrowItTakeTurns) {
  MemoryBudget budget(100);
  std::vector<std::jthread> uploads(8);
  for (std::jthread& upload : uploads) {
    upload = std::jthread([&] {
      MemoryBudget::Share share(budget);
      for (int bytes = 10; bytes < 300; bytes += 10) {
        EXPECT_OK(share.Resize(bytes));
        std::this_thread::yield();
      }
    });
  }
}

}  // namespace
}  // namespace benchwatch::storage
