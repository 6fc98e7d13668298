#include <string>
#include <vector>

#include "core/html/pages/finding_parts.h"
#include "core/html/plots/history_plot.h"
#include "core/html/plots/overlay.h"
#include "tests/core/html/drawing.h"
#include "tests/support/matchers.h"

namespace benchwatch::html {
namespace {

using ::testing::HasSubstr;

v1::Series SeriesWithRuns(const std::vector<double>& values) {
  v1::Series series = SeriesWith(values);
  for (int i = 0; i < series.points_size(); ++i)
    series.mutable_points(i)->add_run_ids(i + 1);
  return series;
}

Site ServedSite() { return {.project = "p", .served = true}; }

TEST(PickerTest, EachOfAThousandDotsHasItsOwnValueCommitAndRun) {
  std::vector<double> values(1000, 855.1e-6);
  values[403] = 1.53e-3;
  const std::string plot =
      PlotHistory(ServedSite(), SeriesWithRuns(values), {}, 100).markup();
  EXPECT_EQ(Occurrences(plot, "type=\"radio\""), 1000);
  EXPECT_THAT(plot, HasSubstr("id=404\">1.530 ms · c403</a>"));
  EXPECT_EQ(Occurrences(plot, " lone\""), 1);
  EXPECT_LT(plot.size(), 150'000);
}

TEST(PickerTest, ALongerHistoryHasBarsThatLeadToTheirStretches) {
  std::vector<double> values(10'000, 1);
  values[45] = 3;
  const std::string plot =
      PlotHistory(ServedSite(), SeriesWithRuns(values), {}, 100).markup();
  EXPECT_THAT(
      plot, HasSubstr("from=c40&amp;to=c79\">1.000 s to 3.000 s · 40 commits"));
  EXPECT_LT(plot.size(), 80'000);
}

TEST(PickerTest, ADistributionsDotsKeepTheirCommits) {
  const auto step = test::FromText<v1::Finding>(
      "kind: KIND_STEP points_before: 2 points_after: 1");
  const std::string plot =
      PlotBeforeAndAfter(ServedSite(), SeriesWithRuns({2, 1, 5}), step, 2)
          .markup();
  EXPECT_THAT(plot, HasSubstr("id=2\">1.000 s · c1</a>"));
  EXPECT_THAT(plot, HasSubstr("id=1\">2.000 s · c0</a>"));
}

// Each letter is a commit, made at that letter's time.
v1::Series SeriesAt(const std::string& letters, int first_run) {
  v1::Series series;
  for (const char letter : letters) {
    v1::Point& point = *series.add_points();
    point.set_commit(std::string(1, letter));
    point.mutable_time()->set_seconds(letter);
    point.set_value(1);
    point.add_run_ids(first_run + letter);
  }
  return series;
}

std::string Measured(const v1::Series& series) {
  std::string letters;
  for (const v1::Point& point : series.points())
    letters += point.has_value() ? point.commit() : "-";
  return letters;
}

TEST(OverlayTest, EnvironmentsMeetAtTheirCommitsWhateverTheTimes) {
  v1::Series series = SeriesAt("azce", 0);
  std::vector<Overlay> overlays = {{"arm", SeriesAt("bcdef", 1000)}};
  AlignOverlays(series, overlays);
  EXPECT_EQ(Measured(series), "a-zc-e-");
  EXPECT_EQ(Measured(overlays[0].series), "-b-cdef");
}

TEST(OverlayTest, ABranchShowsOnlyAfterItParts) {
  v1::Series series = SeriesAt("abdf", 0);
  std::vector<Overlay> overlays = {{"topic", SeriesAt("abce", 0)}};
  AlignOverlays(series, overlays);
  EXPECT_EQ(Measured(series), "ab-d-f");
  EXPECT_EQ(Measured(overlays[0].series), "--c-e-");
}

}  // namespace
}  // namespace benchwatch::html
