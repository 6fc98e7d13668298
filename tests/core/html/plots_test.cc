#include <numeric>
#include <string>
#include <vector>

#include "core/html/plots/distribution_plot.h"
#include "core/html/plots/history_plot.h"
#include "core/html/plots/svg.h"
#include "core/html/plots/sweep_plot.h"
#include "tests/core/html/drawing.h"
#include "tests/support/matchers.h"

namespace benchwatch::html {
namespace {

using ::testing::HasSubstr;
using ::testing::Not;

TEST(SvgTest, YRisesAndWhatLiesOutsideIsDrawnAtTheEdge) {
  EXPECT_EQ(Segment({0.25, 0.1}, {7, -3}, "c").markup(),
            R"(<line class="c" x1="25%" y1="90%" x2="100%" y2="100%"/>)");
}

TEST(HistoryPlotTest, EachCommitIsDrawnInTheMiddleOfItsColumn) {
  // The axis runs from 9.4 to 20.6, so 10 is 0.6 / 11.2 = 5.36% up.
  const std::string plot =
      PlotHistory({}, SeriesWith({10, 20, 15, 10}), {}, 100).markup();
  EXPECT_THAT(plot, HasSubstr("d=\"M1250 9464 3750 536 6250 5000 8750 9464\""));
  EXPECT_THAT(plot, HasSubstr("<span>20.00 s · c1</span>"));
}

TEST(HistoryPlotTest, AFailureIsACrossAndNoZero) {
  v1::Series series = SeriesWith({10, 0, 20, 10});
  series.mutable_points(1)->clear_value();
  series.mutable_points(1)->set_status(v1::STATUS_FAILED);
  const std::string plot = PlotHistory({}, series, {}, 100).markup();
  EXPECT_THAT(plot, HasSubstr("d=\"M1250 9464 6250 536 8750 9464\""));
  EXPECT_THAT(plot, HasSubstr(R"(<svg class="bad" x="37.5%" y="100%">)"));
  EXPECT_THAT(plot, HasSubstr("failed or timed out at 1 commit"));
}

TEST(HistoryPlotTest, AStepIsMarkedBeforeItsCommitWithBothLevels) {
  const auto step = test::FromText<v1::Finding>(
      "kind: KIND_STEP effect: EFFECT_REGRESSION before: 10 after: 20 "
      "change: 1 points_before: 2 points_after: 2");
  const std::string plot =
      PlotHistory({}, SeriesWith({10, 10, 20, 20}), {{2, &step}}, 100).markup();
  EXPECT_THAT(plot, HasSubstr(R"(class="guide bad" x1="50%")"));
  EXPECT_THAT(plot, HasSubstr(R"(x1="0%" y1="94.64%" x2="50%" y2="94.64%")"));
  EXPECT_THAT(plot, HasSubstr(R"(x1="50%" y1="5.36%" x2="100%" y2="5.36%")"));
}

TEST(HistoryPlotTest, ARareOutlierDoesNotFlattenTheRest) {
  std::vector<double> values(100, 1);
  values[40] = 500;
  const std::string plot =
      PlotHistory({}, SeriesWith(values), {}, 100).markup();
  EXPECT_THAT(plot, HasSubstr("1 value beyond the scale"));
  EXPECT_THAT(plot, Not(HasSubstr("logarithmic")));
}

TEST(HistoryPlotTest, TheAxisReachesTheBudget) {
  v1::Series series = SeriesWith({10, 10});
  series.set_budget(20);
  EXPECT_THAT(PlotHistory({}, series, {}, 100).markup(),
              HasSubstr(R"(class="guide caution" x1="0%" y1="5.36%")"));
}

TEST(HistoryPlotTest, TheAxisNamesEachDayOnce) {
  v1::Series series = SeriesWith({1, 1, 1, 1, 1});
  for (int hour = 21; v1::Point & point : *series.mutable_points()) {
    point.mutable_time()->set_seconds(int64_t{3600} * hour++);
  }
  const std::string plot = PlotHistory({}, series, {}, 100).markup();
  for (const char* label : {"1970-01-01", "c1", "c2", "1970-01-02", "c4"}) {
    EXPECT_EQ(Occurrences(plot, absl::StrCat(">", label, "</text>")), 1)
        << label;
  }
}

TEST(TrendTest, ShowsTheNewestSixtyCommitsAndNeedsTwo) {
  std::vector<double> values(100);
  std::iota(values.begin(), values.end(), 1);
  EXPECT_THAT(PlotTrend(SeriesWith(values), 80).markup(),
              HasSubstr("From 41.00 s to 100.0 s in 60 commits"));
  EXPECT_TRUE(PlotTrend(SeriesWith({1}), 80).empty());
}

TEST(DistributionPlotTest, GivesTheMedianTheQuartilesAndADotForEachValue) {
  const std::string plot =
      PlotDistributions(
          {{.name = "head", .values = {9, 1, 8, 2, 7, 3, 6, 4, 5}}}, "")
          .markup();
  EXPECT_THAT(plot, HasSubstr("head</span> 5<"));
  EXPECT_THAT(plot, HasSubstr("head: from 1 to 9, the middle half 3 to 7"));
  EXPECT_EQ(Occurrences(plot, "h.1"), 9);
}

TEST(DistributionPlotTest, DrawsAtMostAHundredDots) {
  std::vector<double> values(5000);
  std::iota(values.begin(), values.end(), 1000);
  const std::string plot = PlotDistributions({{.values = values}}, "").markup();
  EXPECT_EQ(Occurrences(plot, "h.1"), 100);
  EXPECT_THAT(plot, HasSubstr("5,000 values"));
}

std::vector<SweepPoint> PointsNamed(const std::vector<std::string>& names) {
  std::vector<SweepPoint> points;
  for (const std::string& name : names) {
    SweepPoint& point = points.emplace_back();
    point.series.set_benchmark(name);
    point.value = 10.0 * static_cast<double>(points.size());
  }
  return points;
}

TEST(SweepPlotTest, NeedsThreeValuesOfANumber) {
  EXPECT_TRUE(SweepSection(PointsNamed({"s/1", "s/2"}), 9).empty());
  EXPECT_TRUE(SweepSection(PointsNamed({"s/a", "s/b", "s/c"}), 9).empty());
}

TEST(SweepPlotTest, OrdersByNumberOnALogarithmicAxis) {
  const std::string plot =
      SweepSection(PointsNamed({"s/8", "s/512", "s/64"}), 9).markup();
  EXPECT_THAT(plot, HasSubstr("value against argument (logarithmic)"));
  // 64 lies halfway, and has the highest value.
  EXPECT_THAT(plot, HasSubstr("d=\"M536 9464 5000 536 9464 5000\""));
}

TEST(SweepPlotTest, SaysHowManyPlotsItLeftOut) {
  const auto points = PointsNamed({"a/1", "a/2", "a/3", "b/1", "b/2", "b/3"});
  EXPECT_THAT(SweepSection(points, 1).markup(),
              HasSubstr("Not shown: 1 more plot."));
}

}  // namespace
}  // namespace benchwatch::html
