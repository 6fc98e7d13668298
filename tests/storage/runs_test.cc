#include "storage/runs/runs.h"

#include <thread>

#include "absl/strings/str_cat.h"
#include "core/model/normalize.h"
#include "core/model/request_id.h"
#include "storage/runs/postgres_store.h"
#include "tests/database/fixture.h"

namespace benchwatch::storage {
namespace {

using ::testing::ElementsAre;

class RunsTest : public test::DatabaseTest {
 protected:
  // One run for each text, with an environment and a request id.
  static model::Runs Prepared(const std::vector<std::string>& texts) {
    model::Runs runs;
    for (const std::string& text : texts) {
      v1::Run& run = *runs.Add();
      run = test::FromText<v1::Run>("environment: 'e' " + text);
      model::NormalizeRun(&run);
    }
    model::AssignRequestIds(&runs);
    return runs;
  }

  absl::StatusOr<std::vector<bool>> Store(
      const std::vector<std::string>& texts) {
    model::Runs runs = Prepared(texts);
    return Call(StoreRuns, project_, &runs, nullptr,
                absl::Span<const Arrival>());
  }

  static constexpr char kRich[] = R"(
    commit: "b" branch: "main" job: "bench" build: "17" attempt: 2
    shard: 1 shard_count: 2 start_time { seconds: 100 nanos: 1 }
    hardware { cpu_model: "X" } labels { key: "k" value: "v" }
    measurements { benchmark: "a\t\\\"" suite: "s" metric: "m" unit: "ms"
      parameters { key: "n\"" value: "\303\251" }
      trials { samples: [1, 2] seed: 18446744073709551615 }
      trials { samples: 3 }
      trials { status: STATUS_FAILED signal: 11 output: "boom" } }
    measurements { benchmark: "b" trials { samples: [4, 5, 9] } }
    measurements { benchmark: "c" value: 0 auxiliary: true }
    measurements { benchmark: "d"
      trials { status: STATUS_TIMED_OUT limit { seconds: 60 } } })";
  static constexpr char kPlain[] =
      "commit: 'a' measurements { benchmark: 'b' trials { samples: [1, 2] } }";
};

TEST_F(RunsTest, ARunComesBackWhole) {
  model::Runs runs = Prepared({kRich});
  ASSERT_OK(
      Call(StoreRuns, project_, &runs, nullptr, absl::Span<const Arrival>()));
  ASSERT_OK_AND_ASSIGN(
      const v1::Run run, Call([&](Transaction& transaction) {
        return PostgresStore::Open(transaction, project_)->LoadRun(0);
      }));
  EXPECT_EQ(test::Diff(run, runs[0]), "");
}

TEST_F(RunsTest, ARepeatIsANoOp) {
  ASSERT_OK(Store({kPlain}));
  ASSERT_OK_AND_ASSIGN(const auto is_new, Store({kPlain, kRich}));
  EXPECT_THAT(is_new, ElementsAre(false, true));
  EXPECT_EQ(Sql("SELECT count(s) FROM measurements, unnest(statuses) s"), "5");
}

TEST_F(RunsTest, AReusedRequestIdStoresNothingOfTheUpload) {
  ASSERT_OK(Store({absl::StrCat(kPlain, "request_id: 'x'")}));
  EXPECT_THAT(Store({kPlain, absl::StrCat(kRich, "request_id: 'x'")}).status(),
              test::IsError(absl::StatusCode::kAlreadyExists, "other content"));
  EXPECT_EQ(Sql("SELECT count(*) FROM runs"), "1");
}

TEST_F(RunsTest, SimultaneousFirstUploadsShareProjectAndSeries) {
  {
    std::vector<std::jthread> clients(8);
    for (int i = 0; i < 8; ++i) {
      clients[i] = std::jthread([this, i] {
        model::Runs runs = Prepared(
            {absl::StrCat(kRich, "default_branch: 'main' request_id: 'r", i / 2,
                          "' ancestry { revision: 'b' parents: 'a' }")});
        EXPECT_OK(
            database_->Write([&](Transaction& transaction) -> absl::Status {
              ASSIGN_OR_RETURN(const Project project,
                               FindOrCreateProject(transaction, "new"));
              return StoreRuns(transaction, project, &runs).status();
            }));
      });
    }
  }
  EXPECT_EQ(Sql("SELECT count(*) FROM runs"), "4");
  EXPECT_EQ(Sql("SELECT count(*) FROM series"), "4");
  EXPECT_EQ(Sql("SELECT count(s) FROM measurements, unnest(statuses) s"), "16");
}

TEST_F(RunsTest, APullRequestSaysNothingOfABranch) {
  const std::string plain = kPlain;
  ASSERT_OK(Store({plain + "ancestry { revision: 'a' parents: 'real' }"}));
  ASSERT_OK(Store({plain + R"(pull_request { number: 1 } default_branch: 'x'
      ancestry { revision: 'a' parents: ['forged', 'x'] }
      ancestry { revision: 'real' parents: 'older' })"}));
  ASSERT_OK(database_->Read([&](Transaction& transaction) -> absl::Status {
    ASSIGN_OR_RETURN(const auto store,
                     PostgresStore::Open(transaction, project_));
    const model::FirstParentHistory line =
        store.index().graph().FirstParentsOf("main");
    EXPECT_EQ(line.commits().size(), 2U);
    EXPECT_EQ(line.Find("real"), 0);
    return absl::OkStatus();
  }));
}

TEST_F(RunsTest, TheIndexShowsWhatItsTransactionSees) {
  const auto count_runs = [&](Transaction& transaction) {
    return PostgresStore::Open(transaction, project_)
        .value()
        .index()
        .runs()
        .size();
  };
  ASSERT_OK(Store({kPlain}));
  ASSERT_OK(database_->Read([&](Transaction& earlier) {
    EXPECT_EQ(count_runs(earlier), 1U);
    EXPECT_OK(Store({kRich}));
    EXPECT_OK(database_->Read([&](Transaction& later) {
      EXPECT_EQ(count_runs(later), 2U);
      return absl::OkStatus();
    }));
    EXPECT_EQ(count_runs(earlier), 1U);
    return absl::OkStatus();
  }));
}

TEST_F(RunsTest, TheIndexNoticesARestoredDatabase) {
  const auto newest_commit =
      [&](Transaction& transaction) -> absl::StatusOr<std::string> {
    ASSIGN_OR_RETURN(const auto store,
                     PostgresStore::Open(transaction, project_));
    return std::string(store.index().runs().back().commit);
  };
  ASSERT_OK(Store({kPlain}));
  EXPECT_EQ(Call(newest_commit).value_or(""), "a");
  Sql("DELETE FROM runs");
  ASSERT_OK(Store({kRich}));
  EXPECT_EQ(Call(newest_commit).value_or(""), "b");
}

}  // namespace
}  // namespace benchwatch::storage
