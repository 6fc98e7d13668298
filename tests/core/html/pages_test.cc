#include <string>
#include <vector>

#include "core/html/pages/comparison_page.h"
#include "core/html/pages/incident_page.h"
#include "core/html/pages/project_page.h"
#include "core/html/pages/results_page.h"
#include "core/html/pages/series_page.h"
#include "tests/core/html/drawing.h"
#include "tests/support/matchers.h"

namespace benchwatch::html {
namespace {

using ::testing::HasSubstr;
using ::testing::Not;

// "parse" goes from 1 s to 2 s at c2.
Overview OverviewWithIncident() {
  Overview overview{.lists_series = true};
  *overview.histories.list.add_series() = SeriesWith({1, 1, 2, 2});
  *overview.queue.incidents[IncidentList::kOpen].add_incidents() =
      test::FromText<v1::Incident>(R"(
        id: 7 state: STATE_OPEN commit: "c2" finding_count: 1
        findings { benchmark: "parse" unit: "s" commit: "c2" kind: KIND_STEP
                   effect: EFFECT_REGRESSION before: 1 after: 2 change: 1 })");
  overview.incident_histories[7] = overview.histories.list.series();
  return overview;
}

TEST(PagesTest, AServedPageLinksToUrls) {
  const std::string page =
      ProjectPage({.project = "demo", .branch = "v1/x", .served = true},
                  OverviewWithIncident());
  EXPECT_THAT(page, HasSubstr("● 1 open incident<"));
  EXPECT_THAT(
      page,
      HasSubstr("href=\"incident?project=demo&amp;id=7&amp;branch=v1%2Fx\""));
  EXPECT_THAT(page,
              HasSubstr("href=\"series?project=demo&amp;benchmark=parse"));
}

TEST(PagesTest, AReportFileLinksOnlyToPagesInsideItself) {
  const std::string file =
      ProjectFile({.project = "demo"}, OverviewWithIncident());
  EXPECT_EQ(Occurrences(file, "<a href=\""), Occurrences(file, "<a href=\"#"));
  for (const std::string& anchor :
       {std::string("incident-7"), AnchorOf(SeriesWith({}))}) {
    EXPECT_THAT(file, HasSubstr("href=\"#" + anchor + "\""));
    EXPECT_EQ(Occurrences(file, "id=\"" + anchor + "\""), 1);
  }
  EXPECT_THAT(file, HasSubstr("1 benchmark got worse at c2"));
  EXPECT_THAT(file, HasSubstr("over 4 commits, with 1 change"));
}

TEST(PagesTest, AnUnexaminedBranchIsNotCalledHealthy) {
  const std::string page =
      ProjectPage({}, {.histories = {.caveat = "It is not tracked."}});
  EXPECT_THAT(page, HasSubstr("Not examined"));
  EXPECT_THAT(page, Not(HasSubstr("No open incidents")));
}

TEST(PagesTest, AFindingIsDrawnWithFiftyCommitsOnEachSideOrItsWholeDrift) {
  const v1::Series series = SeriesWith(std::vector<double>(300, 1));
  auto finding = test::FromText<v1::Finding>(
      R"(commit: "c100" kind: KIND_STEP points_after: 120)");
  const v1::Series step = PointsAround(series, finding);
  ASSERT_EQ(step.points_size(), 100);
  EXPECT_EQ(step.points(0).commit(), "c50");
  finding.set_kind(v1::KIND_DRIFT);
  EXPECT_EQ(PointsAround(series, finding).points().rbegin()->commit(), "c219");
}

TEST(PagesTest, OtherBenchmarksAreDrawnBeforeVariantsOfTheLargest) {
  const auto incident = test::FromText<v1::Incident>(R"(
    findings { benchmark: "sort/1" } findings { benchmark: "sort/2" }
    findings { benchmark: "parse" })");
  EXPECT_THAT(
      FindingsToDraw(incident, 2),
      testing::ElementsAre(&incident.findings(0), &incident.findings(2)));
}

TEST(PagesTest, UsersTextIsTextOnEveryPage) {
  const std::string name = "\"><script>";
  const Site site{.project = name, .branch = name, .served = true};
  Overview overview = OverviewWithIncident();
  overview.find = name;
  v1::Series& series = *overview.histories.list.mutable_series(0);
  series.set_benchmark(name);
  series.set_unit(name);
  series.mutable_points(0)->set_commit(name);
  v1::Incident& incident =
      *overview.queue.incidents[IncidentList::kOpen].mutable_incidents(0);
  incident.set_commit_subject(name);
  incident.mutable_findings(0)->set_benchmark(name);
  v1::Comparison comparison;
  comparison.add_rows()->set_benchmark(name);
  comparison.add_notes(name);
  model::Runs runs;
  runs.Add()->add_measurements()->set_benchmark(name);
  for (const std::string& page :
       {ProjectPage(site, overview), SeriesPage(site, overview.histories),
        IncidentPage(site, {incident, overview.histories.list.series()}),
        ComparisonPage(site, comparison, 10), ResultsPage(site, runs, 10)}) {
    EXPECT_THAT(page, HasSubstr("&quot;&gt;&lt;script&gt;"));
    EXPECT_THAT(page, Not(HasSubstr("<script")));
  }
}

}  // namespace
}  // namespace benchwatch::html
