// Memory and CPU time gate by their names, in every kind of judgement.
#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "core/analysis/compare/paired.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "tests/core/analysis/compare/fixtures.h"
#include "tests/core/analysis/fake_history.h"
#include "tests/support/matchers.h"

namespace benchwatch::analysis::comparison {
namespace {

using enum v1::Verdict;

constexpr char kWall[] = "metric: 'wall_time'";
constexpr char kCpu[] = "metric: 'cpu_time' auxiliary: true";
constexpr char kAllocated[] =
    "metric: 'allocated_bytes' unit: 'B' auxiliary: true";
constexpr char kAllocations[] =
    "metric: 'allocations' unit: 'count' auxiliary: true";
constexpr char kPeak[] = "metric: 'peak_memory' unit: 'B' auxiliary: true";

// A benchmark that has always taken a second, with one more metric.
struct WithResource {
  std::string metric;
  std::vector<double> past;
  double head = 0;
  double head_time = 1;
  std::string time = kWall;
  std::string policy;

  v1::Comparison Judged() const {
    model::Runs base = HistoryOf(Around(1, std::ssize(past)), time);
    AddToHistory(base, past, metric);
    model::Runs runs = RepeatsOf({head_time}, time);
    AddToRepeats(runs, {head}, metric);
    return Judge(base, runs, {.policy = test::FromText<v1::Policy>(policy)});
  }
  v1::Verdict Verdict() const { return Judged().verdict(); }
};

std::vector<double> Always(double value) { return std::vector(30, value); }

TEST(ResourceVerdicts, MemoryGatesFromTenPercent) {
  for (const char* metric :
       {kAllocated, kAllocations, kPeak,
        "metric: 'gc.alloc.rate.norm' unit: 'B' auxiliary: true"}) {
    SCOPED_TRACE(metric);
    EXPECT_EQ((WithResource{metric, Always(1e8), 1.12e8}.Verdict()),
              VERDICT_REGRESSION);
    EXPECT_EQ((WithResource{metric, Always(1e8), 1.08e8}.Verdict()),
              VERDICT_UNCHANGED);
  }
  EXPECT_EQ((WithResource{kAllocations, Always(0), 1}.Verdict()),
            VERDICT_REGRESSION);
  EXPECT_EQ((WithResource{kAllocated, Always(64), 128, 0.5}.Verdict()),
            VERDICT_REGRESSION);
  EXPECT_EQ((WithResource{"metric: 'load_time' auxiliary: true", Always(1), 2}
                 .Verdict()),
            VERDICT_UNCHANGED);
}

TEST(ResourceVerdicts, JitterIsNoRegression) {
  EXPECT_EQ((WithResource{kPeak, Always(2e6), 2.5e6}.Verdict()),
            VERDICT_UNCHANGED);
  EXPECT_EQ((WithResource{kAllocated, Always(0), 1}.Verdict()),
            VERDICT_UNCHANGED);
  EXPECT_EQ((WithResource{kCpu, Always(0.01), 0.03}.Verdict()),
            VERDICT_UNCHANGED);
  EXPECT_EQ((WithResource{kCpu, Always(0), 0.02}.Verdict()), VERDICT_UNCHANGED);
  const v1::Comparison steady = WithResource{kPeak, Always(1e8), 1e8}.Judged();
  for (const v1::Row& row : steady.rows()) EXPECT_EQ(row.method(), "history");
}

TEST(ResourceVerdicts, CpuTimeGatesUnlessWallTimeImproved) {
  EXPECT_EQ((WithResource{kCpu, Around(1, 30), 2}.Verdict()),
            VERDICT_REGRESSION);
  EXPECT_EQ((WithResource{kCpu, Around(1, 30), 2, 0.6}.Verdict()),
            VERDICT_IMPROVEMENT);
  EXPECT_EQ((WithResource{kCpu, Around(1, 30), 2, 0}.Verdict()),
            VERDICT_REGRESSION);
  // The CPU time of one iteration has no ticks.
  EXPECT_EQ(
      (WithResource{kCpu, Around(1e-6, 30), 2e-6, 1, "metric: 'real_time'"}
           .Verdict()),
      VERDICT_REGRESSION);
}

TEST(ResourceVerdicts, WhatAHarnessUsesDoesNotGate) {
  WithResource harness{kPeak, Always(1e8), 2e8, 1,
                       "metric: 'wall_time' auxiliary: true"};
  EXPECT_EQ(harness.Verdict(), VERDICT_CHANGED);
}

TEST(ResourceVerdicts, ThePolicyWins) {
  const auto under = [](WithResource judged, const std::string& rule) {
    judged.policy = absl::StrCat("rules { ", rule, " }");
    return judged.Verdict();
  };
  const WithResource doubled{kAllocated, Always(100), 200};
  EXPECT_EQ(under(doubled, "selector { metric: 'alloc*' } gate: false"),
            VERDICT_UNCHANGED);
  EXPECT_EQ(under(doubled, "threshold: 1.5"), VERDICT_UNCHANGED);
  EXPECT_EQ(under({kAllocated, Always(1000), 1050}, "threshold: 0.03"),
            VERDICT_REGRESSION);
  EXPECT_EQ(under({kCpu, Around(1, 30), 2, 0.6}, "gate: true"),
            VERDICT_REGRESSION);
  EXPECT_EQ(under({kCpu, Around(4, 30), 4}, "budget { value: 2 }"),
            VERDICT_UNCHANGED);
}

TEST(ResourceVerdicts, AMemoryGainHidesNothing) {
  EXPECT_EQ((WithResource{kAllocated, Always(100), 50, 1.5}.Verdict()),
            VERDICT_REGRESSION);
  EXPECT_EQ((WithResource{kAllocated, {100}, 50, 3}.Verdict()),
            VERDICT_INCONCLUSIVE);
}

TEST(ResourceVerdicts, PairsFollowTheSameRules) {
  const auto verdict = [](double time, const char* metric, double before,
                          double after) {
    v1::Run run;
    run.set_paired_base("base");
    const auto add = [&run](const char* fields, double base, double head) {
      v1::Measurement& added = Measure(run, std::vector(20, head), fields);
      *added.mutable_base_trials() = added.trials();
      for (v1::Trial& trial : *added.mutable_base_trials())
        trial.set_value(base);
    };
    add(kWall, 1, time);
    add(metric, before, after);
    const PairedReport report = ComparePaired({&run}, {});
    EXPECT_TRUE(report.settled);
    return report.comparison.verdict();
  };
  EXPECT_EQ(verdict(1, kPeak, 1e8, 2e8), VERDICT_REGRESSION);
  EXPECT_EQ(verdict(1, kPeak, 1e8, 1.05e8), VERDICT_UNCHANGED);
  EXPECT_EQ(verdict(1, kCpu, 1, 2), VERDICT_REGRESSION);
  EXPECT_EQ(verdict(0.5, kCpu, 1, 2), VERDICT_IMPROVEMENT);
  EXPECT_EQ(verdict(1, kCpu, 0, 0.01), VERDICT_UNCHANGED);
}

TEST(ResourceFindings, OpenIncidentsByTheSameRules) {
  const auto incidents = [](double time, const char* fields, double before,
                            double after) {
    FakeHistory history;
    for (int commit = 0; commit < 40; ++commit) {
      const bool later = commit >= 20;
      history.Measure(commit, "a", (later ? time : 1) * history.Noise(0.01))
          .set_metric("wall_time");
      history
          .Measure(commit, "a", (later ? after : before) * history.Noise(0.005))
          .MergeFrom(test::FromText<v1::Measurement>(fields));
    }
    return history.Detect().incidents_size();
  };
  EXPECT_EQ(incidents(1, kAllocations, 100, 200), 1);
  EXPECT_EQ(incidents(1, kAllocated, 1000, 1060), 0);
  EXPECT_EQ(incidents(1, kPeak, 2e6, 2.5e6), 0);
  EXPECT_EQ(incidents(1, kCpu, 1, 2), 1);
  EXPECT_EQ(incidents(0.5, kCpu, 1, 2), 0);
  EXPECT_EQ(incidents(1, kCpu, 0.001, 0.002), 0);
}

}  // namespace
}  // namespace benchwatch::analysis::comparison
