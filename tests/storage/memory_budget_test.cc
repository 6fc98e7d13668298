#include "storage/database/memory_budget.h"

#include <optional>
#include <thread>
#include <vector>

#include "tests/support/matchers.h"

namespace benchwatch::storage {
namespace {

TEST(MemoryBudgetTest, OnlyOneShareMayExceedIt) {
  MemoryBudget budget(100);
  std::optional<MemoryBudget::Share> huge(std::in_place, budget);
  MemoryBudget::Share first(budget);
  MemoryBudget::Share second(budget);
  EXPECT_OK(huge->TryResize(1000));
  EXPECT_OK(first.TryResize(30));
  EXPECT_OK(second.TryResize(20));
  EXPECT_FALSE(second.TryResize(21).ok());
  EXPECT_OK(huge->TryResize(2000));
  huge.reset();
  EXPECT_OK(second.TryResize(500));
  EXPECT_OK(first.TryResize(50));
  EXPECT_FALSE(first.TryResize(51).ok());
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
