#include "storage/database/database.h"

#include <barrier>
#include <cmath>
#include <limits>
#include <thread>

#include "absl/time/clock.h"
#include "storage/database/deadline.h"
#include "storage/migrations/migrate.h"
#include "tests/database/fixture.h"

namespace benchwatch::storage {
namespace {

using ::benchwatch::test::DatabaseTest;
using ::benchwatch::test::IsError;

TEST_F(DatabaseTest, TextStaysTextInParametersArraysAndCopy) {
  const std::string text = "a'; DROP TABLE runs; --\t\\N\n\"{b},\\ \u00B5 NULL";
  ASSERT_OK(database_->Write([&](Transaction& transaction) -> absl::Status {
    RETURN_IF_ERROR(transaction.Execute("CREATE TABLE t (a text, b text)"));
    RETURN_IF_ERROR(
        transaction.Execute("INSERT INTO t VALUES ($1, $2)", {text, Value()}));
    Batch batch;
    batch.Add({text, Value()});
    RETURN_IF_ERROR(transaction.Execute(
        "INSERT INTO t SELECT * FROM unnest($1::text[], $2::text[])",
        batch.After({})));
    RETURN_IF_ERROR(transaction.Copy(
        "t (a)", [&](Transaction::RowSink write) { write({text}); }));
    ASSIGN_OR_RETURN(const Rows rows, transaction.Query("SELECT a, b FROM t"));
    EXPECT_EQ(rows.size(), 3);
    for (int row = 0; row < rows.size(); ++row) {
      EXPECT_EQ(rows.at(row, 0).Text(), text);
      EXPECT_TRUE(rows.at(row, 1).is_null());
    }
    return absl::OkStatus();
  }));
}

TEST_F(DatabaseTest, NumbersAndBytesComeBackExactly) {
  using Limits = std::numeric_limits<double>;
  const std::string bytes("\0\\x\xff\x9a", 5);
  for (const double number :
       {0.1 + 0.2, -1e-300, Limits::max(), Limits::denorm_min(), 0.0, -0.0}) {
    const std::vector<std::optional<double>> array = {number, std::nullopt, 1};
    ASSERT_OK_AND_ASSIGN(const Rows rows, Call([&](Transaction& transaction) {
                           return transaction.Query(
                               "SELECT $1::float8, array_send($2::float8[]), "
                               "$3::bigint, true, $4::bytea, $5::bytea",
                               {number, Value::Reals(array), INT64_MIN,
                                Value::Bytes(bytes), Value::Binary(bytes)});
                         }));
    EXPECT_EQ(rows.at(0, 0).Real(), number);
    ASSERT_EQ(rows.at(0, 1).SentReals(), array);
    EXPECT_EQ(std::signbit(*rows.at(0, 1).SentReals()[0]),
              std::signbit(number));
    EXPECT_EQ(rows.at(0, 2).Integer(), INT64_MIN);
    EXPECT_TRUE(rows.at(0, 3).Boolean());
    EXPECT_EQ(rows.at(0, 4).Bytes(), bytes);
    EXPECT_EQ(rows.at(0, 5).Bytes(), bytes);
  }
}

TEST_F(DatabaseTest, TimesComeBackWhateverTheDatabasesSettings) {
  Database database(test::NewDatabase() +
                    " options='-c DateStyle=German -c TimeZone=Asia/Kolkata'");
  for (const absl::Time time : {absl::FromUnixMicros(1'700'000'000'123'456),
                                absl::FromUnixSeconds(-4'000'000'000)}) {
    ASSERT_OK(database.Read([&](Transaction& transaction) -> absl::Status {
      ASSIGN_OR_RETURN(const Rows rows,
                       transaction.Query("SELECT $1::timestamptz", {time}));
      EXPECT_EQ(rows.at(0, 0).Time(), time);
      return absl::OkStatus();
    }));
  }
}

TEST_F(DatabaseTest, ARefusedCopyLeavesTheDatabaseUsable) {
  Sql("CREATE TABLE t (a bigint PRIMARY KEY)");
  EXPECT_THAT(database_->Write([](Transaction& transaction) {
    return transaction.Copy("t", [](Transaction::RowSink write) {
      write({1});
      write({1});
    });
  }),
              IsError(absl::StatusCode::kInternal, "duplicate key"));
  EXPECT_EQ(Sql("SELECT count(*) FROM t"), "0");
}

TEST_F(DatabaseTest, AnIgnoredErrorIsNoCommit) {
  EXPECT_THAT(database_->Write([](Transaction& transaction) {
    transaction.Execute("SELECT 1 / 0").IgnoreError();
    return absl::OkStatus();
  }),
              IsError(absl::StatusCode::kInternal, "ignored"));
}

TEST_F(DatabaseTest, AStatementEndsAtTheThreadsDeadline) {
  SetThreadDeadline(absl::Now() + absl::Milliseconds(50));
  const std::string late = Sql("SELECT pg_sleep(200)");
  SetThreadDeadline(absl::InfiniteFuture());
  EXPECT_THAT(late, testing::StartsWith("DEADLINE_EXCEEDED"));
  EXPECT_EQ(Sql("SHOW statement_timeout"), "5min");
}

TEST_F(DatabaseTest, RefusesANulRatherThanCutting) {
  EXPECT_THAT(database_->Read([](Transaction& transaction) {
    return transaction.Execute("SELECT $1::text", {std::string("a\0b", 3)});
  }),
              IsError(absl::StatusCode::kInvalidArgument, "NUL"));
  Sql("CREATE TABLE t (a text)");
  EXPECT_THAT(database_->Write([](Transaction& transaction) {
    return transaction.Copy("t", [](Transaction::RowSink write) {
      write({std::string("a\0b", 3)});
    });
  }),
              IsError(absl::StatusCode::kInvalidArgument, "NUL"));
}

TEST_F(DatabaseTest, AnErrorRollsEverythingBack) {
  EXPECT_FALSE(database_
                   ->Write([](Transaction& transaction) -> absl::Status {
                     RETURN_IF_ERROR(
                         FindOrCreateProject(transaction, "other").status());
                     return absl::InvalidArgumentError("no");
                   })
                   .ok());
  EXPECT_EQ(Sql("SELECT count(*) FROM projects"), "1");
}

TEST_F(DatabaseTest, ALostConnectionIsUnavailableAndIsReplaced) {
  EXPECT_THAT(Sql("SELECT pg_terminate_backend(pg_backend_pid())"),
              testing::StartsWith("UNAVAILABLE"));
  const std::string idle = Sql("SELECT pg_backend_pid()");
  ASSERT_OK(Database(test::NewDatabase()).Write([&](Transaction& transaction) {
    return transaction.Execute("SELECT pg_terminate_backend($1, 60000)",
                               {idle});
  }));
  EXPECT_EQ(Sql("SELECT 1"), "1");
}

TEST_F(DatabaseTest, NothingRunsOutsideATransactionThatWasLost) {
  Sql("CREATE TABLE t (a integer)");
  EXPECT_FALSE(
      database_
          ->Write([](Transaction& transaction) {
            transaction.Execute("SELECT pg_terminate_backend(pg_backend_pid())")
                .IgnoreError();
            return transaction.Execute("INSERT INTO t VALUES ($1)", {1});
          })
          .ok());
  EXPECT_EQ(Sql("SELECT count(*) FROM t"), "0");
}

TEST_F(DatabaseTest, TheLoserOfADeadlockRunsAgain) {
  std::barrier both_hold_one(2);
  const auto lock_both = [&](int first, int second) {
    bool waited = false;
    EXPECT_OK(database_->Write([&](Transaction& transaction) -> absl::Status {
      RETURN_IF_ERROR(transaction.Execute("SET LOCAL deadlock_timeout = 10"));
      RETURN_IF_ERROR(transaction.Hold(Lock::kAnalysis, first));
      if (!std::exchange(waited, true)) both_hold_one.arrive_and_wait();
      return transaction.Hold(Lock::kAnalysis, second);
    }));
  };
  const std::jthread other(lock_both, 1, 2);
  lock_both(2, 1);
}

TEST(ConnectionTest, AMalformedUrlIsNotRepeated) {
  const absl::Status status = Database("postgresql://me:hunter2@[::1").Ping();
  EXPECT_EQ(status.code(), absl::StatusCode::kUnavailable);
  EXPECT_THAT(status.ToString(), testing::Not(testing::HasSubstr("hunter2")));
}

TEST(MigrateTest, ReplicasCanMigrateAtOnce) {
  Database database(test::NewDatabase());
  std::vector<std::jthread> replicas(4);
  for (std::jthread& replica : replicas) {
    replica = std::jthread([&] { EXPECT_OK(Migrate(database)); });
  }
}

TEST_F(DatabaseTest, ANewerSchemaIsRefused) {
  Sql("INSERT INTO migrations VALUES (9999, 'future')");
  EXPECT_THAT(Migrate(*database_),
              IsError(absl::StatusCode::kFailedPrecondition, "version 9999"));
}

}  // namespace
}  // namespace benchwatch::storage
