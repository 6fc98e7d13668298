#include "core/survey/matrix.h"

#include <string>
#include <vector>

#include "tests/core/survey/runs.h"
#include "tests/support/matchers.h"

namespace benchwatch::survey {
namespace {

using ::testing::ElementsAre;

v1::Measurement& AddVariant(v1::Run& run, const std::string& benchmark,
                            const std::string& threads,
                            const std::vector<double>& trials) {
  v1::Measurement& measurement = AddTime(run, benchmark, trials);
  (*measurement.mutable_parameters())["threads"] = threads;
  return measurement;
}

std::vector<std::string> ColumnNames(const v1::Matrix& matrix) {
  std::vector<std::string> names;
  for (const v1::MatrixColumn& column : matrix.columns())
    names.push_back(column.name());
  return names;
}

// With 16 threads, "a" takes twice as long as with 2, and "b" eight times.
v1::Run TwoByTwo() {
  v1::Run run;
  AddVariant(run, "a", "16", {2});
  AddVariant(run, "a", "2", {1});
  AddVariant(run, "b", "16", {80});
  AddVariant(run, "b", "2", {10});
  return run;
}

TEST(MatrixTest, OrdersColumnsByNumberAndTakesTheGeometricMeanOfRatios) {
  ASSERT_OK_AND_ASSIGN(
      const v1::Matrix matrix,
      MakeMatrix(Normalized({TwoByTwo()}), {.key = "threads"}));
  ASSERT_THAT(ColumnNames(matrix), ElementsAre("2", "16"));
  EXPECT_EQ(matrix.rows(1).cells(1).ratio(), 8);
  EXPECT_EQ(matrix.columns(0).geometric_mean(), 1);
  EXPECT_NEAR(matrix.columns(1).geometric_mean(), 4, 1e-12);
}

TEST(MatrixTest, AChosenBaselineComesFirst) {
  ASSERT_OK_AND_ASSIGN(const v1::Matrix matrix,
                       MakeMatrix(Normalized({TwoByTwo()}),
                                  {.key = "threads", .baseline = "16"}));
  ASSERT_THAT(ColumnNames(matrix), ElementsAre("16", "2"));
  EXPECT_NEAR(matrix.columns(1).geometric_mean(), 0.25, 1e-12);
}

TEST(MatrixTest, TheMeanLeavesOutRowsWithAGapAndTotals) {
  v1::Run run = TwoByTwo();
  AddVariant(run, "c", "2", {5});
  AddVariant(run, "all", "2", {20}).set_metric("wall_time");
  AddVariant(run, "all", "16", {2000}).set_metric("wall_time");
  ASSERT_OK_AND_ASSIGN(const v1::Matrix matrix,
                       MakeMatrix(Normalized({run}), {.key = "threads"}));
  EXPECT_EQ(matrix.rows_size(), 4);
  EXPECT_EQ(matrix.mean_row_count(), 2);
  EXPECT_NEAR(matrix.columns(1).geometric_mean(), 4, 1e-12);
}

TEST(MatrixTest, AmongTimesTheRatioOfAScoreIsInvertedInTheMean) {
  v1::Run run = TwoByTwo();
  for (const int i : {2, 3})
    run.mutable_measurements(i)->set_direction(v1::DIRECTION_HIGHER_IS_BETTER);
  ASSERT_OK_AND_ASSIGN(const v1::Matrix matrix,
                       MakeMatrix(Normalized({run}), {.key = "threads"}));
  // The square root of 2 / 8.
  EXPECT_NEAR(matrix.columns(1).geometric_mean(), 0.5, 1e-12);
  EXPECT_EQ(matrix.mean_direction(), v1::DIRECTION_LOWER_IS_BETTER);
}

TEST(MatrixTest, RerunsAreMoreTrials) {
  v1::Run rerun;
  AddVariant(rerun, "a", "16", {3, 7});
  ASSERT_OK_AND_ASSIGN(
      const v1::Matrix matrix,
      MakeMatrix(Normalized({TwoByTwo(), rerun}), {.key = "threads"}));
  EXPECT_THAT(matrix.rows(0).cells(1).values(), ElementsAre(2, 3, 7));
  EXPECT_EQ(matrix.rows(0).cells(1).ratio(), 3);
}

TEST(MatrixTest, AColumnThatOnlyTimedOutIsNotTheBaseline) {
  v1::Run run = TwoByTwo();
  AddTimeOut(AddVariant(run, "a", "1", {}), 60);
  ASSERT_OK_AND_ASSIGN(const v1::Matrix matrix,
                       MakeMatrix(Normalized({run}), {.key = "threads"}));
  ASSERT_THAT(ColumnNames(matrix), ElementsAre("2", "1", "16"));
  EXPECT_EQ(matrix.rows(0).cells(1).status(), v1::STATUS_TIMED_OUT);
  EXPECT_FALSE(matrix.columns(1).has_geometric_mean());
  EXPECT_NEAR(matrix.columns(2).geometric_mean(), 4, 1e-12);
}

TEST(MatrixTest, AnUnknownKeyOrBaselineIsAnsweredWithTheChoices) {
  const model::Runs runs = Normalized({TwoByTwo()});
  EXPECT_THAT(MakeMatrix(runs, {.key = "cores"}).status(),
              test::IsError(absl::StatusCode::kInvalidArgument, "threads"));
  EXPECT_THAT(MakeMatrix(runs, {.key = "threads", .baseline = "3"}).status(),
              test::IsError(absl::StatusCode::kInvalidArgument, "16"));
}

}  // namespace
}  // namespace benchwatch::survey
