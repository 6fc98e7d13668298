#include "storage/runs/points.h"

#include <algorithm>
#include <cmath>
#include <random>
#include <string>
#include <tuple>
#include <vector>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "core/model/normalize.h"
#include "core/model/request_id.h"
#include "core/model/series.h"
#include "core/query/file_store.h"
#include "storage/runs/blocks.h"
#include "storage/runs/index_cache.h"
#include "storage/runs/postgres_store.h"
#include "storage/runs/runs.h"
#include "storage/runs/series.h"
#include "tests/database/fixture.h"

namespace benchwatch::storage {
namespace {

// Four commits, each with a shuffled choice of 300 series: three blocks.
class PointsTest : public test::DatabaseTest {
 protected:
  void SetUp() override {
    DatabaseTest::SetUp();
    for (int commit = 0; commit < 4; ++commit) {
      v1::Run& run = *runs_.Add();
      run.set_environment("e");
      run.set_commit(absl::StrCat("c", commit));
      run.mutable_start_time()->set_seconds(commit);
      for (int series = 0; series < 300; ++series) {
        if (Below(5) > 0) MakeUp(series, *run.add_measurements());
      }
      std::shuffle(run.mutable_measurements()->pointer_begin(),
                   run.mutable_measurements()->pointer_end(), random_);
      model::NormalizeRun(&run);
    }
    model::AssignRequestIds(&runs_);
    ASSERT_OK(Call(StoreRuns, project_, &runs_, nullptr,
                   absl::Span<const Arrival>()));
  }

  int Below(int limit) { return static_cast<int>(random_() % limit); }

  void MakeUp(int series, v1::Measurement& measurement) {
    measurement.set_benchmark(absl::StrCat("b", 1000 + series));
    measurement.set_direction(static_cast<v1::Direction>(Below(3)));
    measurement.set_auxiliary(Below(2) == 0);
    if (Below(2) == 0) measurement.set_value(Below(100));
    for (int i = Below(4); i > 0; --i) {
      v1::Trial& trial = Below(5) == 0 ? *measurement.add_base_trials()
                                       : *measurement.add_trials();
      for (int j = Below(4); j > 0; --j) trial.add_samples(Below(1000) / 7.0);
      if (Below(4) == 0) trial.set_seed(Below(2));
      if (Below(6) > 0) continue;
      trial.set_status(v1::STATUS_FAILED);
      trial.set_signal(Below(12));
    }
  }

  // The observations of the series that `only` names, or of all.
  static absl::StatusOr<std::vector<std::string>> Lines(
      query::RunStore& store, int sampled_commits,
      const std::vector<std::string>& only = {}) {
    const query::Index& index = store.index();
    const model::Timeline timeline = index.Branch("")->timelines.front();
    std::vector<int64_t> ids =
        query::SeriesOf(index.runs(), timeline.runs).ids();
    std::erase_if(ids, [&](int64_t id) {
      return !only.empty() &&
             std::ranges::none_of(only, [&](const std::string& name) {
               return absl::StrContains(index.catalog()[id]->key, name);
             });
    });
    ASSIGN_OR_RETURN(const auto found,
                     store.LoadObservations(timeline, query::IdSet::Of(ids),
                                            sampled_commits));
    std::vector<std::string> lines;
    for (const auto& [id, observations] : found) {
      std::string& line = lines.emplace_back(index.catalog()[id]->key);
      for (const model::Observation& seen : observations) {
        line += testing::PrintToString(std::tuple(
            seen.run, seen.status, seen.failure_code, seen.failed_trials,
            seen.direction, seen.auxiliary, seen.value, seen.trials.ToVector(),
            seen.samples.ToVector()));
      }
    }
    std::ranges::sort(lines);
    return lines;
  }

  std::vector<std::string> FileLines(
      int sampled_commits, const std::vector<std::string>& only = {}) {
    query::FileStore store(runs_);
    return Lines(store, sampled_commits, only).value();
  }

  absl::StatusOr<std::vector<std::string>> StoredLines(
      int sampled_commits, const std::vector<std::string>& only = {}) {
    return Call([&](Transaction& transaction) {
      PostgresStore store = PostgresStore::Open(transaction, project_).value();
      return Lines(store, sampled_commits, only);
    });
  }

  // With its measurements in order of their names.
  static v1::Run ByName(v1::Run run) {
    std::sort(run.mutable_measurements()->pointer_begin(),
              run.mutable_measurements()->pointer_end(),
              [](const v1::Measurement* a, const v1::Measurement* b) {
                return a->benchmark() < b->benchmark();
              });
    return run;
  }

  v1::Run Reloaded(v1::Run run) {
    EXPECT_OK(Call([&](Transaction& transaction) -> absl::Status {
      ASSIGN_OR_RETURN(auto store, PostgresStore::Open(transaction, project_));
      ASSIGN_OR_RETURN(run, store.LoadRun(*store.index().RowOf(run.id())));
      return absl::OkStatus();
    }));
    return ByName(std::move(run));
  }

  std::mt19937 random_{7};
  model::Runs runs_;
};

TEST_F(PointsTest, HistoriesEqualThoseFromFilesAndRunsComeBackWhole) {
  for (const int sampled : {0, 2, 9}) {
    EXPECT_EQ(StoredLines(sampled).value(), FileLines(sampled));
  }
  for (const v1::Run& run : runs_) {
    EXPECT_EQ(test::Diff(Reloaded(run), ByName(run)), "");
  }
  // BlockWriter names each field, and must learn of a new one.
  EXPECT_EQ(v1::Measurement::descriptor()->field_count(), 11);
  EXPECT_EQ(v1::Trial::descriptor()->field_count(), 8);
}

TEST(BlockTest, EachDetailOfATrialIsKept) {
  for (const std::string detail :
       {"seed: 0", "exit_code: 0", "signal: 9", "output: 'o'", "limit {}"}) {
    const auto measurement = test::FromText<v1::Measurement>(
        "status: STATUS_OK value: 1 trials { status: STATUS_OK value: 1 " +
        detail + "}");
    BlockWriter writer;
    writer.Add(0, measurement);
    BlockReader reader(writer.block());
    v1::Measurement restored;
    ASSERT_TRUE(reader.Next() && reader.Restore(&restored));
    EXPECT_EQ(BytesOf(restored), BytesOf(measurement)) << detail;
  }
}

TEST_F(PointsTest, ManyRunsComeBackInTheOrderAskedFor) {
  std::vector<EncodedMeasurements> measurements;
  ASSERT_OK_AND_ASSIGN(model::Runs loaded, Call([&](Transaction& transaction) {
                         return PostgresStore::Open(transaction, project_)
                             ->LoadEncodedRuns({2, 0, 3}, measurements);
                       }));
  for (int i = 0; const int row : {2, 0, 3}) {
    for (const std::string& piece : measurements[i]) {
      ASSERT_TRUE(loaded[i].MergeFromString(piece));
    }
    EXPECT_EQ(test::Diff(loaded[i++], ByName(runs_[row])), "");
  }
}

TEST_F(PointsTest, EncodingKeepsARunAndItsDigest) {
  for (v1::Run& run : runs_) {
    const NewRun encoded(run);
    EXPECT_EQ(test::Diff(encoded.Decode(), run), "");
    EXPECT_EQ(encoded.ContentDigest(), model::ContentDigest(run));
  }
}

TEST_F(PointsTest, TheViewShowsEachPointOnce) {
  std::vector<std::string> expected;
  for (const v1::Run& run : runs_) {
    const v1::Run sorted = ByName(run);
    for (const v1::Measurement& one : sorted.measurements()) {
      const model::Observation seen = model::Observe(one, false);
      expected.push_back(
          absl::StrCat(one.benchmark(), one.auxiliary() ? "t" : "f",
                       seen.status == v1::STATUS_OK && seen.value
                           ? absl::StrCat(std::lround(*seen.value * 28))
                           : ""));
    }
  }
  EXPECT_EQ(
      Sql("SELECT string_agg(concat(benchmark, auxiliary, round(value * 28)),"
          " ' ' ORDER BY run_id, benchmark) FROM reporting.history"),
      absl::StrJoin(expected, " "));
}

TEST(BlockTest, ASingleTrialThatEqualsTheValueCostsNothing) {
  v1::Measurement measurement;
  measurement.set_status(v1::STATUS_OK);
  measurement.set_value(0.0);
  measurement.add_trials()->set_status(v1::STATUS_OK);
  for (const double value : {0.0, -0.0}) {
    measurement.mutable_trials(0)->set_value(value);
    BlockWriter writer;
    writer.Add(5, measurement);
    const Block block = writer.Finish();
    EXPECT_EQ(block.trials, "");
    EXPECT_EQ(block.details.empty(), !std::signbit(value));
    BlockReader reader(block);
    v1::Measurement restored;
    ASSERT_TRUE(reader.Next() && reader.Restore(&restored));
    EXPECT_EQ(BytesOf(restored), BytesOf(measurement));
  }
}

TEST_F(PointsTest, ChosenSeriesComeAlone) {
  const std::vector<std::string> names = {"b1000", "b1127", "b1128", "b1290"};
  ASSERT_EQ(FileLines(2, names).size(), names.size());
  EXPECT_EQ(StoredLines(2, names).value(), FileLines(2, names));
}

TEST_F(PointsTest, TheRunsOfSeveralPartsAreReadOnce) {
  ASSERT_OK(Call([&](Transaction& transaction) -> absl::Status {
    ASSIGN_OR_RETURN(auto store, PostgresStore::Open(transaction, project_));
    EXPECT_EQ(Lines(store, 0, {"b10"}).value(), FileLines(0, {"b10"}));
    RETURN_IF_ERROR(transaction.Execute("DELETE FROM measurements"));
    // Another call pushes everything out of the cache.
    auto huge = std::make_shared<RunBlocks>(1);
    huge->front().second.trials.resize(64 << 20);
    transaction.indexes().blocks().Add({0, 0}, huge);
    EXPECT_EQ(Lines(store, 0, {"b11"}).value(), FileLines(0, {"b11"}));
    return absl::OkStatus();
  }));
}

TEST_F(PointsTest, DroppingSamplesKeepsAllElse) {
  Sql("DELETE FROM samples WHERE run_id <> 2");
  EXPECT_EQ(StoredLines(2).value(), FileLines(0));
  v1::Run bare = ByName(runs_[0]);
  for (v1::Measurement& kept : *bare.mutable_measurements()) {
    for (v1::Trial& trial : *kept.mutable_trials()) trial.clear_samples();
    for (v1::Trial& trial : *kept.mutable_base_trials()) trial.clear_samples();
  }
  EXPECT_EQ(test::Diff(Reloaded(runs_[0]), bare), "");
  EXPECT_EQ(test::Diff(Reloaded(runs_[1]), ByName(runs_[1])), "");
}

TEST_F(PointsTest, AKnownListOfSeriesGivesTheSameIds) {
  const std::vector<NewRun> encoded = EncodeRuns(runs_);
  const std::vector<const NewRun*> runs = {encoded.data(), &encoded[1],
                                           &encoded[2], &encoded[3]};
  ASSERT_OK_AND_ASSIGN(const auto by_list,
                       Call(ResolveSeries, project_.id, runs));
  Sql("DELETE FROM series_lists");
  ASSERT_OK_AND_ASSIGN(const auto by_name,
                       Call(ResolveSeries, project_.id, runs));
  EXPECT_EQ(by_list, by_name);
  EXPECT_EQ(Sql("SELECT count(*) = max(id) FROM series"), "t");
}

TEST_F(PointsTest, ADamagedBlockIsReported) {
  const auto failure = [this](int sampled) {
    // Or the values would come from the block cache.
    ++project_.removal_count;
    return StoredLines(sampled).status();
  };
  Sql("UPDATE samples SET body = substr(body, 1, length(body) - 1)");
  EXPECT_THAT(failure(1), test::IsError(absl::StatusCode::kDataLoss, "run 4"));
  Sql("UPDATE measurements SET details = ''");
  EXPECT_OK(failure(0));
  EXPECT_THAT(failure(9), test::IsError(absl::StatusCode::kDataLoss, "run 1"));
  Sql("UPDATE measurements SET trials = ''");
  EXPECT_THAT(failure(0), test::IsError(absl::StatusCode::kDataLoss, "run 1"));
}

}  // namespace
}  // namespace benchwatch::storage
