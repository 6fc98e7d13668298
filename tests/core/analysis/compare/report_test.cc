// Whole reports: suites, shards, environments, machines and properties.
#include <algorithm>
#include <map>
#include <random>
#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "tests/core/analysis/compare/fixtures.h"
#include "tests/support/matchers.h"

namespace benchwatch::analysis::comparison {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using enum v1::Verdict;

TEST(CompareReport, PutsTheWorstRowFirstAndTakesItsVerdict) {
  const v1::Comparison report = Judge(
      SuiteOf({}), With("commit: 'h'",
                        SuiteOf({1, true, 12, /*slowed=*/1, /*factor=*/1.5})));
  EXPECT_EQ(report.verdict(), VERDICT_REGRESSION);
  ASSERT_EQ(report.rows_size(), 12);
  EXPECT_EQ(report.rows(0).benchmark(), "s0");
  EXPECT_EQ(report.rows(1).verdict(), VERDICT_UNCHANGED);
  ASSERT_EQ(report.suite_rows_size(), 1);
  EXPECT_EQ(report.suite_rows(0).verdict(), VERDICT_UNCHANGED);
  EXPECT_EQ(report.base_commit(), "c29");
  EXPECT_EQ(report.head_commit(), "h");
  EXPECT_EQ(report.baseline_commit_count(), 30);
  EXPECT_EQ(report.head_run_count(), 1);
}

TEST(CompareReport, CatchesASlowdownOfTheWholeSuite) {
  const v1::Comparison report = Judge(
      SuiteOf({}),
      SuiteOf({.runs = 1, .repeats = true, .slowed = 12, .factor = 1.25}));
  const v1::SuiteRow& suite = report.suite_rows().at(0);
  EXPECT_EQ(suite.verdict(), VERDICT_REGRESSION);
  EXPECT_NEAR(suite.change(), 0.25, 0.03);
  EXPECT_EQ(suite.series_count(), 12);
  for (const v1::Row& row : report.rows()) {
    EXPECT_EQ(row.verdict(), VERDICT_REGRESSION);
    EXPECT_GT(row.interval().low(), 0.1);
  }
}

TEST(CompareReport, ASpeedUpOfMostLeavesTheRestUnchanged) {
  const v1::Comparison report =
      Judge(SuiteOf({}),
            SuiteOf({.runs = 1, .repeats = true, .slowed = 9, .factor = 0.5}));
  EXPECT_EQ(report.verdict(), VERDICT_IMPROVEMENT);
  EXPECT_EQ(RowOf(report, "s11").verdict(), VERDICT_UNCHANGED);
}

TEST(CompareReport, AWholeSuiteStepOnTheBaseIsNotTheHeadsFault) {
  for (const int since : {1, 2, 3}) {
    model::Runs base = SuiteOf({});
    for (int i = base.size() - since; i < base.size(); ++i) {
      for (v1::Measurement& measurement : *base[i].mutable_measurements()) {
        measurement.mutable_trials(0)->set_value(measurement.value() * 1.5);
      }
    }
    const model::Runs head =
        SuiteOf({.runs = 3, .repeats = true, .slowed = 12, .factor = 1.5});
    const v1::Comparison report = Judge(base, head);
    EXPECT_EQ(report.verdict(), VERDICT_UNCHANGED) << report.DebugString();
  }
}

TEST(CompareReport, CatchesASlowdownOfOneWholeShard) {
  const model::Runs whole = SuiteOf(
      {.runs = 1, .repeats = true, .series = 18, .slowed = 6, .factor = 1.3});
  model::Runs head;
  for (int i = 0; i < 18; ++i) {
    v1::Run& run = i % 6 == 0 ? *head.Add() : head[i / 6];
    run.set_shard(i / 6 + 1);
    run.set_shard_count(3);
    *run.add_measurements() = whole[0].measurements(i);
  }
  const v1::Comparison report = Judge(SuiteOf({.series = 18}), head);
  EXPECT_EQ(report.pending_shard_count(), 0);
  ASSERT_EQ(report.suite_rows_size(), 1);
  EXPECT_EQ(report.suite_rows(0).verdict(), VERDICT_REGRESSION);
  EXPECT_EQ(report.suite_rows(0).reason(), "in shard 1");
}

TEST(CompareReport, AShardOrAnEnvironmentSpendsOnlyItsShare) {
  const model::Runs base = HistoryOf(Around(1, 30, 0.1));
  const model::Runs head = RepeatsOf({1});
  const double alone = RowOf(Judge(base, head)).detectable_change();
  const v1::Comparison half =
      Judge(base, With("shard: 1 shard_count: 2", head));
  EXPECT_EQ(half.pending_shard_count(), 1);
  EXPECT_GT(RowOf(half).detectable_change(), alone);

  const auto twice = [](const model::Runs& runs) {
    return Joined(With("environment: 'x86'", runs),
                  With("environment: 'arm'", runs));
  };
  const v1::Comparison both = Judge(twice(base), twice(head));
  ASSERT_EQ(both.rows_size(), 2);
  EXPECT_EQ(both.rows(0).environment(), "arm");
  EXPECT_EQ(both.rows(0).detectable_change(), RowOf(half).detectable_change());
}

TEST(CompareReport, AuxiliarySeriesNeitherGateNorSpendTheLimit) {
  model::Runs base = HistoryOf(Around(1, 30, 0.1));
  model::Runs head = RepeatsOf({1});
  const double alone = RowOf(Judge(base, head)).detectable_change();
  AddToHistory(base, Around(1, 30), "benchmark: 'cpu' auxiliary: true");
  AddToRepeats(head, {2}, "benchmark: 'cpu' auxiliary: true");
  const v1::Comparison report = Judge(base, head);
  EXPECT_EQ(report.verdict(), VERDICT_UNCHANGED);
  EXPECT_EQ(RowOf(report, "cpu").verdict(), VERDICT_CHANGED);
  EXPECT_NEAR(RowOf(report, "cpu").change(), 1, 0.02);
  EXPECT_EQ(RowOf(report).detectable_change(), alone);
}

TEST(CompareReport, WithoutABaselineIsInconclusive) {
  const v1::Comparison report = Judge({}, RepeatsOf({1}));
  EXPECT_EQ(report.verdict(), VERDICT_INCONCLUSIVE);
  EXPECT_EQ(RowOf(report).reason(), "no baseline");
  EXPECT_THAT(report.notes(), ElementsAre(HasSubstr("no baseline")));
  EXPECT_EQ(Compare({}, {}).verdict(), VERDICT_INCONCLUSIVE);
}

TEST(CompareReport, NewAndMissingRowsDecideNothing) {
  model::Runs base = HistoryOf(Around(1, 10));
  AddToHistory(base, Around(1, 10), "benchmark: 'gone'");
  AddToHistory(base, Around(1, 9), "benchmark: 'removed earlier'");
  model::Runs head = RepeatsOf({1}, "benchmark: 'added'");
  EXPECT_EQ(Judge(base, head).verdict(), VERDICT_INCONCLUSIVE);
  AddToRepeats(head, {1});
  const v1::Comparison report = Judge(base, head);
  EXPECT_EQ(report.verdict(), VERDICT_UNCHANGED);
  EXPECT_EQ(report.rows_size(), 3);
  EXPECT_EQ(RowOf(report, "added").verdict(), VERDICT_NEW);
  EXPECT_EQ(RowOf(report, "gone").verdict(), VERDICT_MISSING);
  EXPECT_EQ(Judge(base, With("shard: 1 shard_count: 2", head)).rows_size(), 2);
}

TEST(CompareReport, ASkippedBenchmarkIsMissing) {
  const v1::Row row = RowOf(Judge(HistoryOf(Around(1, 10)),
                                  TrialsFile({}, "status: STATUS_SKIPPED")));
  EXPECT_EQ(row.verdict(), VERDICT_MISSING);
  EXPECT_EQ(row.reason(), "skipped");
}

TEST(CompareReport, AnotherJobsSeriesAreNotMissing) {
  const model::Runs base = Joined(
      With("job: 'quick'", HistoryOf(Around(1, 8))),
      With("job: 'nightly'", HistoryOf(Around(1, 10), "benchmark: 'n'")));
  EXPECT_EQ(Judge(base, With("job: 'quick'", RepeatsOf({1}))).rows_size(), 1);
  const v1::Comparison renamed =
      Judge(base, With("job: 'quick'", RepeatsOf({1}, "benchmark: 'new'")));
  EXPECT_EQ(RowOf(renamed).verdict(), VERDICT_MISSING);
}

model::Runs OnModel(const std::string& name, const model::Runs& runs) {
  return With(absl::StrCat("hardware { cpu_model: '", name, "' }"), runs);
}

TEST(CompareHardware, OnlyAModelNeverSeenIsNotComparable) {
  const model::Runs past = HistoryOf(Around(1, 20));
  const model::Runs slow = RepeatsOf({2});
  const v1::Comparison report = Judge(OnModel("A", past), OnModel("B", slow));
  EXPECT_EQ(report.verdict(), VERDICT_NOT_COMPARABLE);
  EXPECT_EQ(test::Diff(report.differences().at(0),
                       test::FromText<v1::Difference>(
                           "name: 'cpu_model' before: 'A' after: 'B'")),
            "");
  EXPECT_EQ(Judge(past, OnModel("B", slow)).verdict(), VERDICT_REGRESSION);
  EXPECT_EQ(Judge(OnModel("A", past), slow).verdict(), VERDICT_REGRESSION);

  const v1::Row rerun =
      RowOf(Judge(OnModel("A", past),
                  Joined(OnModel("B", slow), OnModel("A", RepeatsOf({1})))));
  EXPECT_EQ(rerun.verdict(), VERDICT_UNCHANGED);
  EXPECT_THAT(rerun.reason(), HasSubstr("leaves out runs"));
}

TEST(CompareHardware, ASizeIsComparableAnywhere) {
  EXPECT_EQ(Judge(OnModel("A", HistoryOf({100, 100}, "unit: 'B'")),
                  OnModel("B", RepeatsOf({105}, "unit: 'B'")))
                .verdict(),
            VERDICT_REGRESSION);
}

TEST(CompareHardware, EachModelIsHeldToItsOwnLevel) {
  for (const int period : {2, 3, 30}) {
    SCOPED_TRACE(period);
    std::vector<double> values = Then(Around(2, 20), Around(1, 20));
    for (int i = 1; i < 40; i += period) values[i] *= 1.25;
    model::Runs base = OnModel("fast", HistoryOf(values));
    for (int i = 1; i < 40; i += period) {
      base[i].mutable_hardware()->set_cpu_model("slow");
    }
    const v1::Row row = RowOf(Judge(base, OnModel("slow", RepeatsOf({1.25}))));
    EXPECT_EQ(row.verdict(), VERDICT_UNCHANGED);
    EXPECT_NEAR(row.base().value(), 1.25, 0.02);
    EXPECT_EQ(Judge(base, OnModel("fast", RepeatsOf({1.15}))).verdict(),
              VERDICT_REGRESSION);
  }
}

TEST(CompareHardware, ListsWhatDiffers) {
  const v1::Comparison report =
      Judge(With(R"(hardware { cores: 2 kernel: "6.1" }
              labels { key: "compiler" value: "gcc" })",
                 RepeatsOf({1})),
            With(R"(hardware { cores: 4 }
              labels { key: "compiler" value: "clang" }
              variables { key: "CFLAGS" value: "-O3" })",
                 RepeatsOf({1})));
  std::vector<std::string> listed;
  for (const v1::Difference& one : report.differences()) {
    listed.push_back(
        absl::StrCat(one.name(), " ", one.before(), ">", one.after()));
  }
  EXPECT_THAT(listed,
              ElementsAre("cores 2>4", "compiler gcc>clang", "CFLAGS >-O3"));
}

model::Runs Multiplied(model::Runs runs, double factor) {
  for (v1::Run& run : runs) {
    for (v1::Measurement& measurement : *run.mutable_measurements()) {
      measurement.set_value(measurement.value() * factor);
      measurement.mutable_trials(0)->set_value(measurement.value());
    }
  }
  return runs;
}

std::map<std::string, v1::Verdict> VerdictsOf(const v1::Comparison& report) {
  std::map<std::string, v1::Verdict> verdicts = {{"", report.verdict()}};
  for (const v1::Row& row : report.rows()) {
    verdicts[row.benchmark()] = row.verdict();
  }
  return verdicts;
}

TEST(CompareProperties, ScalingOrReorderingChangesNoVerdict) {
  for (int seed = 1; seed <= 12; ++seed) {
    SCOPED_TRACE(seed);
    model::Runs base =
        SuiteOf({.runs = 2 * seed, .repeats = seed % 3 == 0, .seed = seed});
    model::Runs head = SuiteOf({.runs = 1 + seed % 4,
                                .repeats = true,
                                .slowed = 4,
                                .factor = 1.07,
                                .seed = -seed});
    AddToRepeats(base, Around(-1, base.size(), 0.04, seed));
    AddToRepeats(head, Around(-0.93, head.size(), 0.04, -seed));
    const v1::Comparison report = Judge(base, head);
    for (const double factor : {1e-9, 3.7e12}) {
      EXPECT_EQ(
          VerdictsOf(Judge(Multiplied(base, factor), Multiplied(head, factor))),
          VerdictsOf(report));
    }
    std::mt19937 random(seed);
    std::shuffle(base.pointer_begin(), base.pointer_end(), random);
    std::shuffle(head.pointer_begin(), head.pointer_end(), random);
    EXPECT_EQ(test::Diff(Judge(base, head), report), "");
  }
}

TEST(CompareProperties, AnyFiniteValuesGiveFiniteNumbers) {
  const std::vector<double> pool = {1,      1,    2,     1e-300, 1.7e308,
                                    5e-324, 1e30, 1e300, 0,      -1.7e308};
  const std::vector<std::string> units = {"s", "B", "1/s", "apples"};
  std::mt19937 random(1);
  for (int i = 0; i < 200; ++i) {
    const size_t choices = 1 + random() % pool.size();
    const int commits = 1 + static_cast<int>(random() % 18);
    const auto draw = [&](int count) {
      std::vector<double> values(count);
      for (double& value : values) value = pool[random() % choices];
      return values;
    };
    model::Runs base;
    model::Runs head;
    for (int s = 0; s < (i % 5 == 0 ? 10 : 1); ++s) {
      const std::string fields =
          absl::StrCat("benchmark: '", s, "' unit: '", units[i % 4], "'");
      AddToHistory(base, draw(commits), fields);
      AddToRepeats(head, draw(1 + i % 3), fields);
    }
    const std::string text = Judge(base, head).DebugString();
    ASSERT_THAT(text, testing::Not(testing::ContainsRegex(": -?(nan|inf)")));
  }
}

}  // namespace
}  // namespace benchwatch::analysis::comparison
