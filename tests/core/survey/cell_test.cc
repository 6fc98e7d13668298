#include "core/survey/cell.h"

#include <cmath>
#include <vector>

#include "tests/core/survey/runs.h"
#include "tests/support/matchers.h"

namespace benchwatch::survey {
namespace {

// A matrix of one row, with these trials in its columns.
v1::MatrixRow SummarizedRow(
    const std::vector<std::vector<double>>& columns,
    v1::Direction direction = v1::DIRECTION_LOWER_IS_BETTER) {
  v1::Matrix matrix;
  v1::MatrixRow& row = *matrix.add_rows();
  row.set_direction(direction);
  for (const std::vector<double>& values : columns) {
    matrix.add_columns();
    row.add_cells()->mutable_values()->Add(values.begin(), values.end());
  }
  Summarize("", matrix);
  return row;
}

TEST(CellTest, HasTheMedianAndTheSampleDeviationOverTheMean) {
  // The mean is 5, and the squares add up to 16 + 9 + 1 + 16 + 16 = 58.
  const v1::Cell cell = SummarizedRow({{9, 1, 4, 2, 9}}).cells(0);
  EXPECT_EQ(cell.value(), 4);
  EXPECT_THAT(cell.values(), testing::ElementsAre(1, 2, 4, 9, 9));
  EXPECT_NEAR(cell.relative_deviation(), std::sqrt(58.0 / 4) / 5, 1e-12);
}

TEST(CellTest, SlowMeansOneAndAHalfTimesWorseThanTheMedian) {
  const std::vector<double> values = {2, 6, 6, 9, 12};
  EXPECT_EQ(SummarizedRow({values}).cells(0).slow_share(), 0.4);
  EXPECT_EQ(SummarizedRow({values}, v1::DIRECTION_HIGHER_IS_BETTER)
                .cells(0)
                .slow_share(),
            0.2);
  EXPECT_FALSE(SummarizedRow({values}, v1::DIRECTION_UNSPECIFIED)
                   .cells(0)
                   .has_slow_share());
}

TEST(CellTest, ARatioHasAWelchIntervalOnTheLogarithmicScale) {
  // Each median's logarithm has the variance ln(1.1)² / 2, and Student's t for
  // 2 degrees of freedom is 4.3027. So the margin is 1.1^4.3027 = 1.5069.
  const v1::Cell cell = SummarizedRow({{1, 1.1}, {2, 2.2}}).cells(1);
  EXPECT_DOUBLE_EQ(cell.ratio(), 2);
  EXPECT_NEAR(cell.ratio_interval().low(), 2 / 1.5069, 1e-3);
  EXPECT_NEAR(cell.ratio_interval().high(), 2 * 1.5069, 1e-3);
}

TEST(CellTest, OneTrialGivesNoIntervalAndZeroGivesNoRatio) {
  const v1::Cell single = SummarizedRow({{2, 2}, {3}}).cells(1);
  EXPECT_EQ(single.ratio(), 1.5);
  EXPECT_FALSE(single.has_ratio_interval());
  EXPECT_FALSE(single.has_relative_deviation());
  EXPECT_FALSE(SummarizedRow({{0}, {3}}).cells(1).has_ratio());
}

TEST(CellTest, FailedTrialsAreCountedAndTheirValuesAreNot) {
  v1::Run run;
  v1::Measurement& measurement = AddTime(run, "a", {1, 2, 99});
  measurement.mutable_trials(2)->set_status(v1::STATUS_FAILED);
  AddTimeOut(measurement, 30);
  v1::Cell cell;
  AddTrials(Normalized({run})[0].measurements(0), cell);
  EXPECT_EQ(
      test::Diff(cell, test::FromText<v1::Cell>(
                           "values: [1, 2] failed_trials: 1 timed_out_trials: "
                           "1 time_limit { seconds: 30 }")),
      "");
}

}  // namespace
}  // namespace benchwatch::survey
