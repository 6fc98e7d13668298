#include "storage/database/waits.h"

#include <atomic>
#include <latch>
#include <thread>

#include "absl/synchronization/notification.h"
#include "tests/database/fixture.h"

namespace benchwatch::storage {
namespace {

// With two connections, of which a project gets one: while "holder" has what
// `take` takes, "waiter" waits for the same and must leave its connection free.
void ExpectWaitWithoutConnection(absl::Status (Database::*run)(Database::Body),
                                 Database::Body take) {
  Database database(test::NewDatabase(), 2);
  std::latch held(1);
  absl::Notification tried;
  std::latch released(1);
  std::atomic<bool> done = false;
  const std::jthread holder([&] {
    CurrentCall().project = "holder";
    EXPECT_OK(database.Write([&](Transaction& transaction) {
      absl::Status status = take(transaction);
      held.count_down();
      released.wait();
      return status;
    }));
  });
  held.wait();
  std::jthread waiter([&] {
    CurrentCall().project = "waiter";
    EXPECT_OK((database.*run)([&](Transaction& transaction) {
      if (!tried.HasBeenNotified()) tried.Notify();
      return take(transaction);
    }));
    done = true;
  });
  tried.WaitForNotification();
  EXPECT_OK(database.Ping());
  EXPECT_FALSE(done);
  released.count_down();
  waiter.join();
}

TEST(WaitsTest, AWaitForMemoryHoldsNoConnection) {
  const auto take = [](Transaction& transaction) {
    return transaction.ExpectMemory(int64_t{1} << 40);
  };
  ExpectWaitWithoutConnection(&Database::ReadRestartable, take);
  ExpectWaitWithoutConnection(&Database::Write, take);
}

TEST(WaitsTest, AWaitForALockHoldsNoConnection) {
  ExpectWaitWithoutConnection(&Database::Write, [](Transaction& transaction) {
    return transaction.Hold(Lock::kAnalysis, 1);
  });
}

}  // namespace
}  // namespace benchwatch::storage
