#include "storage/database/fair_pool.h"

#include <deque>
#include <string>
#include <thread>
#include <vector>

#include "core/model/reason.h"
#include "tests/support/matchers.h"

namespace benchwatch::storage {
namespace {

// Takes shares of one until the pool refuses, and returns how many it got.
int TakeAll(FairPool& pool, const std::string& project,
            std::deque<FairPool::Share>& shares) {
  int count = 0;
  while (shares.emplace_back(pool, project).TryResize(1).ok()) ++count;
  return count;
}

TEST(FairPoolTest, BusyProjectsLeaveRoomForOthersAndForTheServer) {
  FairPool pool({.capacity = 16, .reserved = 1});
  std::deque<FairPool::Share> shares;
  EXPECT_EQ(TakeAll(pool, "a", shares), 8);
  EXPECT_EQ(TakeAll(pool, "b", shares), 3);
  EXPECT_EQ(TakeAll(pool, "c", shares), 2);
  EXPECT_EQ(TakeAll(pool, "d", shares), 2);
  EXPECT_EQ(TakeAll(pool, "e", shares), 0);
  EXPECT_EQ(TakeAll(pool, "", shares), 1);
  shares.clear();
  EXPECT_EQ(TakeAll(pool, "e", shares), 8);
}

TEST(FairPoolTest, ProjectsThatWaitTakeTurns) {
  FairPool pool({.capacity = 1});
  FairPool::Share first(pool, "a");
  ASSERT_OK(first.Resize(1));
  std::string order;
  std::vector<std::jthread> calls;
  for (const char* project : {"a", "a", "a", "b", "b", "c"}) {
    calls.emplace_back([&, project] {
      FairPool::Share share(pool, project);
      ASSERT_OK(share.Resize(1));
      order += project;
    });
    while (pool.waiting_count() < std::ssize(calls)) std::this_thread::yield();
  }
  first.Release();
  calls.clear();
  EXPECT_EQ(order, "bcabaa");
}

TEST(FairPoolTest, ACancelledCallStopsWaiting) {
  FairPool pool({.capacity = 1, .longest_wait = absl::InfiniteDuration()});
  CurrentCall().is_cancelled = [] { return true; };
  EXPECT_EQ(model::ReasonOf(FairPool::Share(pool).Resize(2)), "SERVER_BUSY");
  CurrentCall() = {};
  EXPECT_EQ(pool.waiting_count(), 0);
}

}  // namespace
}  // namespace benchwatch::storage
