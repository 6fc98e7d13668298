#include "storage/queues/outbox.h"

#include "benchwatch/v1/run.pb.h"
#include "tests/database/fixture.h"

namespace benchwatch::storage {
namespace {

class OutboxTest : public test::DatabaseTest {
 protected:
  void Add(const std::string& subject, const std::string& note = "") {
    v1::Commit payload;
    payload.set_subject(note);
    ASSERT_OK(Call(Enqueue, project_.id, queue_, subject, payload));
  }

  std::optional<Claim> Next(absl::Duration lease = absl::Hours(1)) {
    const auto claim = Call(ClaimTask, queue_, lease);
    EXPECT_OK(claim);
    return claim.value_or(std::nullopt);
  }

  const Queue queue_{"topic", "lane"};
  const absl::Status error_ = absl::InternalError("broken");
};

TEST_F(OutboxTest, OneHolderAtATimeInOrder) {
  Add("first");
  Add("second");
  EXPECT_EQ(Next().value().subject, "first");
  EXPECT_EQ(Next().value().subject, "second");
  EXPECT_FALSE(Next());
}

TEST_F(OutboxTest, NewerWorkWaitsForTheHolderAndIsNotLost) {
  Add("subject", "old");
  const Claim old = Next().value();
  Add("subject", "overtaken");
  Add("subject", "new");
  EXPECT_FALSE(Next());
  ASSERT_OK(Call(CompleteTask, old));

  const Claim next = Next().value();
  v1::Commit payload;
  ASSERT_OK(next.ParsePayload(&payload));
  EXPECT_EQ(payload.subject(), "new");
  ASSERT_OK(Call(CompleteTask, next));
  EXPECT_EQ(Sql("SELECT count(*) FROM outbox"), "0");
}

TEST_F(OutboxTest, AnExpiredHolderCannotTouchTheNextOnesTask) {
  Add("subject");
  const Claim expired = Next(absl::ZeroDuration()).value();
  EXPECT_EQ(Next().value().attempts, 2);
  ASSERT_OK(Call(FailTask, expired, error_, absl::ZeroDuration()));
  ASSERT_OK(Call(CompleteTask, expired));
  EXPECT_FALSE(Next());
  EXPECT_EQ(Sql("SELECT count(*) FROM outbox"), "1");
}

TEST_F(OutboxTest, ADelayedTaskWaitsForItsReplacementButDelaysNoDueOne) {
  const auto add_delayed = [&] {
    ASSERT_OK(Call(EnqueueAfter, project_.id, queue_, "subject", v1::Commit(),
                   absl::Hours(1)));
  };
  add_delayed();
  add_delayed();
  EXPECT_FALSE(Next());
  Add("subject");
  add_delayed();
  EXPECT_TRUE(Next());
}

TEST_F(OutboxTest, ARenewedLeaseHolds) {
  Add("subject");
  ASSERT_OK(
      Call(RenewLease, Next(absl::ZeroDuration()).value(), absl::Hours(1)));
  EXPECT_FALSE(Next());
}

TEST_F(OutboxTest, AParkedTaskIsVisibleBlocksNoOtherAndCanBeRetried) {
  Add("bad");
  Add("slow");
  Add("good");
  ASSERT_OK(Call(FailTask, Next().value(), error_, std::nullopt));
  ASSERT_OK(Call(FailTask, Next().value(), error_, absl::Hours(1)));
  EXPECT_EQ(Next().value().subject, "good");
  ASSERT_OK_AND_ASSIGN(const auto tasks,
                       Call(ListTasks, project_.id, "", 0, 9));
  EXPECT_TRUE(tasks[0].parked);
  EXPECT_EQ(tasks[0].last_error, "broken");
  EXPECT_FALSE(tasks[1].parked);
  ASSERT_OK_AND_ASSIGN(const auto backlog, Call(MeasureBacklog));
  EXPECT_EQ(backlog[0].waiting, 2);
  EXPECT_EQ(backlog[0].parked, 1);

  ASSERT_OK(Call(RetryTasks, project_.id, tasks[0].id));
  EXPECT_EQ(Next().value().subject, "bad");
  EXPECT_FALSE(Next());
}

TEST_F(OutboxTest, AFailureDoesNotParkItsReplacement) {
  Add("subject");
  const Claim old = Next().value();
  Add("subject");
  ASSERT_OK(Call(FailTask, old, error_, std::nullopt));
  EXPECT_EQ(Next().value().attempts, 1);
}

}  // namespace
}  // namespace benchwatch::storage
