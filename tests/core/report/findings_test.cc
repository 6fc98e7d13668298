#include "core/report/findings.h"

#include <algorithm>
#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "core/report/characters.h"
#include "core/report/chart.h"
#include "core/report/finding_rows.h"
#include "core/report/history.h"
#include "core/report/incident.h"
#include "tests/support/matchers.h"

namespace benchwatch::report {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

v1::Finding MakeStep(const std::string& benchmark, double change) {
  v1::Finding finding = test::FromText<v1::Finding>(R"pb(
    kind: KIND_STEP
    effect: EFFECT_REGRESSION
    commit: "c5"
    unit: "s"
    before: 1)pb");
  finding.set_benchmark(benchmark);
  finding.set_after(1 + change);
  finding.set_change(change);
  return finding;
}

void AddIncidentOf(const std::vector<v1::Finding>& findings,
                   const std::string& fields, v1::Detection& detection) {
  v1::Incident& incident = *detection.add_incidents() =
      test::FromText<v1::Incident>(fields);
  incident.mutable_findings()->Add(findings.begin(), findings.end());
  detection.mutable_changes()->Add(findings.begin(), findings.end());
}

std::string FindingsText(const v1::Detection& detection, bool all = false) {
  Page page({});
  RenderFindings(detection, {.scope = "main", .all = all}, page);
  return page.text();
}

std::string Explained(const std::string& fields) {
  return ExplainFinding(test::FromText<v1::Finding>(fields));
}

v1::Series MakeSeries(const std::vector<double>& values) {
  v1::Series series = test::FromText<v1::Series>(R"pb(benchmark: "sort"
                                                      unit: "s")pb");
  for (const double value : values) {
    v1::Point& point = *series.add_points();
    point.set_commit(absl::StrCat("c", series.points_size() - 1));
    point.set_value(value);
  }
  return series;
}

std::string ChartText(const v1::Series& series, int columns = 80) {
  Page page({.columns = columns});
  RenderChart(series, {{series.points_size() - 1, "A", Tone::kBad}}, page);
  return page.text();
}

TEST(RenderFindingsTest, SaysAllThatIsKnownOfAnIncidentAndFoldsASweep) {
  v1::Detection detection;
  AddIncidentOf(
      {MakeStep("sort/64", 0.5), MakeStep("hash", 0.3), MakeStep("sort/8", 0.2),
       MakeStep("sort/1", 0.1)},
      R"pb(id: 3
           state: STATE_OPEN
           commit: "c5"
           commit_subject: "Use a list"
           last_good_commit: "c2"
           first_bad_commit: "c5"
           commit_count: 3
           recovery { share: 0.4 }
           environments: "linux-arm64"
           unaffected_environments: "linux-x86_64"
           hardware_changes { name: "cores" before: "4" after: "2" })pb",
      detection);
  EXPECT_EQ(FindingsText(detection), R"(1 incident: 1 open
main

● open  c5  incident 3  Use a list
  The cause is one of 3 commits, c2..c5. 40% of it has been won back.
  Only on linux-arm64; linux-x86_64 did not move.
  Most of the suite moved just as the hardware changed, so the code may not be the cause: cores: 4 → 2
  sort/64  1.000 s  → 1.500 s  +50.0%  and 2 variants, from +10.0%
  hash     1.000 s  → 1.300 s  +30.0%

--all lists all 4 findings; --commit REV or --benchmark NAME picks some.
)");
  EXPECT_THAT(FindingsText(detection, /*all=*/true), HasSubstr("sort/8"));
}

TEST(RenderFindingsTest, TellsARelapseFromTheFirstChange) {
  v1::Finding first = MakeStep("sort", 0.5);
  first.mutable_recovery()->set_commit("c7");
  v1::Finding relapse = first;
  relapse.set_commit("c9");
  relapse.set_relapse_of("c5");
  v1::Detection detection;
  AddIncidentOf({first, relapse}, "state: STATE_RECOVERED commit: 'c5'",
                detection);
  EXPECT_THAT(FindingsText(detection), HasSubstr("+50.0%  relapse at c9\n"));
}

TEST(RenderFindingsTest, StaysShortAndKeepsALargeOldIncidentInView) {
  v1::Detection detection;
  for (int i = 0; i < 200; ++i) {
    AddIncidentOf({MakeStep(absl::StrCat("bench", i), i == 150 ? 3 : 0.1)},
                  "state: STATE_OPEN commit: 'c5'", detection);
  }
  const std::string text = FindingsText(detection);
  EXPECT_LT(std::ranges::count(text, '\n'), 40);
  EXPECT_THAT(text,
              AllOf(HasSubstr("bench150"), HasSubstr("--all lists all 200")));
}

TEST(RenderFindingsTest, BlamesNoCommitForAChangeBetweenTwoRunsOfOne) {
  v1::Detection detection;
  AddIncidentOf({MakeStep("sort", 0.5)},
                "state: STATE_OPEN commit: 'c5' commit_subject: 'Fix a typo' "
                "rerun_time { seconds: 90000 }",
                detection);
  EXPECT_THAT(
      FindingsText(detection),
      AllOf(HasSubstr("● open  no commit  1970-01-02"),
            HasSubstr("between two runs of c5, at 1970-01-02 01:00 UTC"),
            Not(HasSubstr("Fix a typo"))));
}

TEST(RenderFindingsTest, CountsBenchmarksThatHaveNotRecovered) {
  std::vector<v1::Finding> findings = {
      MakeStep("gone", 0.9), MakeStep("sort", 0.5), MakeStep("sort", 0.4),
      MakeStep("hash", 0.3)};
  findings[0].mutable_recovery()->set_commit("c7");
  findings[2].set_metric("cpu_time");
  v1::Detection detection;
  AddIncidentOf(findings, "state: STATE_OPEN commit: 'c5'", detection);
  AddIncidentOf({findings[0]}, "state: STATE_RECOVERED commit: 'c2'",
                detection);
  const v1::Incident& open = detection.incidents(0);
  EXPECT_EQ(DescribeExtent(open), "2 benchmarks");
  EXPECT_EQ(DescribeRest(open, {&open.findings(1)}), "and 1 more");
  EXPECT_THAT(FindingsText(detection),
              testing::StartsWith("1 incident: 1 open (1 recovered)\n"));
}

TEST(RenderFindingsTest, GivesAChangeOfSpreadNoLevels) {
  v1::Detection detection;
  v1::Finding& steadier = *detection.add_changes() = MakeStep("sort", 0.05);
  steadier.set_kind(v1::KIND_SPREAD);
  steadier.set_effect(v1::EFFECT_IMPROVEMENT);
  EXPECT_THAT(FindingsText(detection),
              AllOf(HasSubstr("steadier"), Not(HasSubstr("→"))));
}

TEST(RenderFindingsTest, NeverCallsAnUnlistedRegressionNone) {
  v1::Detection detection;
  *detection.add_changes() = MakeStep("sort", 0.5);
  EXPECT_THAT(FindingsText(detection),
              AllOf(HasSubstr("sort"), Not(HasSubstr("No regressions"))));
}

TEST(FoldSweepsTest, TwoChangesOfOneSeriesAreNoSweep) {
  const v1::Finding first = MakeStep("sort/8", 0.5);
  const v1::Finding second = MakeStep("sort/8", 0.2);
  EXPECT_EQ(FoldSweeps({&first, &second}).size(), 2U);
}

TEST(ExplainFindingTest, PutsEachKindInPlainWords) {
  EXPECT_EQ(Explained("kind: KIND_DRIFT drift { change_per_commit: 0.0012 "
                      "end_commit: 'c9' }"),
            "drifts by +0.12% a commit, up to c9");
  EXPECT_EQ(Explained("kind: KIND_SPREAD unit: 's' spread { slow_share_after: "
                      "0.31 slow_factor: 2.02 }"),
            "3 runs in 10 now take twice as long");
  EXPECT_EQ(Explained("kind: KIND_SPREAD unit: '1/s' spread { "
                      "slow_share_after: 0.05 slow_factor: 3 }"),
            "1 run in 20 is now 3.0 times as bad");
  EXPECT_EQ(
      Explained(
          "kind: KIND_SPREAD spread { noise_before: 0.01 noise_after: 0.12 }"),
      "the noise grew from ±1.0% to ±12%");
  EXPECT_EQ(Explained("kind: KIND_SILENCE job: 'nightly'"),
            "stopped reporting from the job nightly");
}

TEST(RenderHistoryTest, MarksOnlyTheSeriesOwnFindings) {
  google::protobuf::RepeatedPtrField<v1::Finding> findings;
  *findings.Add() = MakeStep("sort", 1);
  *findings.Add() = MakeStep("other", 0.7);
  Page page({});
  RenderHistory(MakeSeries({1, 1, 1, 1, 1, 2, 2}), findings, /*all=*/false,
                page);
  EXPECT_THAT(page.text(),
              AllOf(HasSubstr("2.000 s ┤                    ●   ●\n"),
                    HasSubstr("A  c5  1.000 s  → 2.000 s  +100%"),
                    HasSubstr("c5      2.000 s  ← A"), Not(HasSubstr("+70"))));
}

TEST(RenderChartTest, ASpikeDoesNotFlattenTheRest) {
  std::vector<double> values(100, 1.0);
  std::fill(values.begin() + 50, values.end(), 1.2);
  values[20] = 50;
  EXPECT_THAT(ChartText(MakeSeries(values)),
              AllOf(testing::StartsWith("1.300 s"), HasSubstr("↑")));
}

TEST(RenderChartTest, FitsAnyValuesIntoAnyWidth) {
  for (const std::vector<double>& values :
       std::vector<std::vector<double>>{{0, 0},
                                        {-1, 0, 1},
                                        {1e-9, 1e-9, 1e-9, 1, 1},
                                        {-1.7e308, 1.7e308},
                                        {5e-324, 1e-323},
                                        std::vector<double>(3000, 2.0)}) {
    for (const int columns : {30, 41, 80, 400}) {
      const std::string text = ChartText(MakeSeries(values), columns);
      EXPECT_THAT(text, AllOf(HasSubstr("A"), Not(HasSubstr("nan"))));
      for (const absl::string_view line : absl::StrSplit(text, '\n')) {
        EXPECT_LE(CountColumns(line), columns) << line;
      }
    }
    EXPECT_EQ(CountColumns(Sparkline(MakeSeries(values), 2)), 2);
  }
}

}  // namespace
}  // namespace benchwatch::report
