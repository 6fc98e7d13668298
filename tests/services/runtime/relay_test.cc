#include "services/runtime/relay.h"

#include <latch>
#include <string>
#include <vector>

#include "absl/time/clock.h"
#include "benchwatch/v1/run.pb.h"
#include "tests/database/fixture.h"

namespace benchwatch::runtime {
namespace {

class RelayTest : public test::DatabaseTest {
 protected:
  void Add(const std::string& lane) {
    ASSERT_OK(Call(storage::Enqueue, project_.id, storage::Queue{"topic", lane},
                   "subject", v1::Commit()));
  }

  void WaitUntil(const std::string& sql) {
    const absl::Time deadline = absl::Now() + absl::Minutes(1);
    while (Sql(sql) != "t") ASSERT_LT(absl::Now(), deadline) << sql;
  }

  static constexpr RetryPolicy kAtOnce{.first_delay = absl::ZeroDuration(),
                                       .max_attempts = 3};
  Metrics metrics_;
};

TEST(RetryPolicyTest, BacksOffUpToALimitAndThenParks) {
  const RetryPolicy policy{absl::Seconds(1), absl::Seconds(5), 6, true};
  const absl::Status broken = absl::InternalError("");
  EXPECT_EQ(policy.DelayAfter(1, broken), absl::Seconds(1));
  EXPECT_EQ(policy.DelayAfter(3, broken), absl::Seconds(4));
  EXPECT_EQ(policy.DelayAfter(5, broken), absl::Seconds(5));
  EXPECT_EQ(policy.DelayAfter(6, broken), std::nullopt);
  EXPECT_EQ(policy.DelayAfter(100'000, absl::UnavailableError("")),
            absl::Seconds(5));
}

TEST_F(RelayTest, ParksWhatKeepsFailingAndFinishesWhatRecovers) {
  Add("broken");
  Add("flaky");
  Relay relay(*database_, metrics_);
  for (const auto& [lane, failures] : {std::pair("broken", 99), {"flaky", 2}}) {
    const auto handler = [limit = failures](const storage::Claim& claim,
                                            const std::stop_token&) {
      return claim.attempts <= limit ? absl::InternalError("no")
                                     : absl::OkStatus();
    };
    relay.AddRoute({{"topic", lane}, handler, 2, kAtOnce});
  }
  relay.Start();
  WaitUntil("SELECT bool_and(parked) FROM outbox");
  EXPECT_EQ(Sql("SELECT string_agg(lane || attempts, '') FROM outbox"),
            "broken3");
}

TEST_F(RelayTest, HandlesAsManyTasksAtOnceAsItHasWorkers) {
  for (const char* subject : {"a", "b", "c", "d"}) {
    ASSERT_OK(Call(storage::Enqueue, project_.id, storage::Queue{"topic"},
                   subject, v1::Commit()));
  }
  std::latch released(1);
  Relay relay(*database_, metrics_);
  const auto handler = [&](const storage::Claim&, const std::stop_token&) {
    released.wait();
    return absl::OkStatus();
  };
  relay.AddRoute({{"topic"}, handler, 3});
  relay.Start();
  WaitUntil("SELECT count(lease_end) = 3 FROM outbox");
  released.count_down();
  WaitUntil("SELECT count(*) = 0 FROM outbox");
}

TEST_F(RelayTest, AHangingLaneKeepsItsLeaseAndDelaysNoOther) {
  Add("hanging");
  Add("healthy");
  Relay relay(*database_, metrics_, absl::Milliseconds(100));
  relay.AddRoute({{"topic", "hanging"},
                  [](const storage::Claim&, const std::stop_token& stop) {
                    std::latch stopped(1);
                    const std::stop_callback wake(
                        stop, [&] { stopped.count_down(); });
                    stopped.wait();
                    return absl::CancelledError("stopped");
                  }});
  relay.AddRoute(
      {{"topic", "healthy"}, [](const storage::Claim&, const std::stop_token&) {
         return absl::OkStatus();
       }});
  relay.Start();
  WaitUntil("SELECT count(*) = 1 AND count(lease_end) = 1 FROM outbox");
  const std::string first_end = Sql("SELECT lease_end FROM outbox");
  WaitUntil("SELECT lease_end > '" + first_end +
            "' AND claims = 1 FROM outbox");

  relay.Stop();
  EXPECT_EQ(Sql("SELECT lease_end IS NULL AND NOT parked FROM outbox"), "t");
}

TEST_F(RelayTest, LeavesATaskAloneIfItsClaimWasRolledBack) {
  Add("serial");
  // The first claim fails at COMMIT, and the second try finds the queue paused.
  // A sequence counts the tries, since no rollback undoes it.
  ASSERT_EQ(Sql(R"(DO $do$ BEGIN
      CREATE SEQUENCE tries;
      DROP TABLE outbox_pauses;
      CREATE VIEW outbox_pauses (topic, lane, resume_time) AS
        SELECT 'topic', 'serial',
               CASE nextval('tries') WHEN 2 THEN timestamptz 'infinity' END;
      CREATE FUNCTION collide() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
        IF (SELECT last_value FROM tries) = 1 THEN
          RAISE serialization_failure;
        END IF;
        RETURN NULL;
      END $$;
      CREATE CONSTRAINT TRIGGER collide AFTER UPDATE ON outbox
        INITIALLY DEFERRED FOR EACH ROW EXECUTE FUNCTION collide();
      END $do$)"),
            "");
  std::vector<std::string> handled_at_tries;
  Relay relay(*database_, metrics_);
  relay.AddRoute({.queue = {"topic", "serial"},
                  .handler =
                      [&](const storage::Claim&, const std::stop_token&) {
                        handled_at_tries.push_back(
                            Sql("SELECT last_value FROM tries"));
                        return absl::OkStatus();
                      },
                  .serial = true});
  relay.Start();
  WaitUntil("SELECT count(*) = 0 FROM outbox");
  relay.Stop();
  EXPECT_THAT(handled_at_tries, testing::ElementsAre("3"));
}

}  // namespace
}  // namespace benchwatch::runtime
