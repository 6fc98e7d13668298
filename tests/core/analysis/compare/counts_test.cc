#include "core/analysis/compare/counts.h"

#include <string>
#include <vector>

#include "core/analysis/compare/paired.h"
#include "core/model/metrics.h"
#include "gmock/gmock.h"
#include "tests/core/analysis/compare/fixtures.h"

namespace benchwatch::analysis::comparison {
namespace {

constexpr char kCountFields[] = R"(metric: "instructions:valgrind" unit: "count"
                             direction: DIRECTION_LOWER_IS_BETTER)";

v1::Comparison JudgeCountFiles(const std::vector<double>& base,
                               const std::vector<double>& head,
                               const CompareOptions& options = {}) {
  return Judge(TrialsFile(base, kCountFields), TrialsFile(head, kCountFields),
               options);
}

// Adds a series whose nth pair has the nth values.
void AddSides(v1::Run& run, const std::vector<double>& base,
              const std::vector<double>& head, const std::string& fields) {
  run.set_paired_base("base");
  v1::Run other;
  *Measure(run, head, fields).mutable_base_trials() =
      Measure(other, base, fields).trials();
}

PairedReport JudgeCountPairs(const std::vector<double>& base,
                             const std::vector<double>& head) {
  v1::Run run;
  AddSides(run, base, head, kCountFields);
  return ComparePaired({&run}, {});
}

TEST(CountsTest, GateFromHalfAPercentWithoutAHistory) {
  const v1::Comparison report =
      JudgeCountFiles({1e6, 1e6 + 9}, {1.006e6, 1.006e6});
  EXPECT_EQ(report.verdict(), v1::VERDICT_REGRESSION);
  EXPECT_EQ(RowOf(report).method(), kByCounts);
  EXPECT_THAT(report.notes(), testing::ElementsAre(model::kLimitsOfCounts));
  EXPECT_EQ(JudgeCountFiles({1e6}, {1.006e6}).verdict(),
            v1::VERDICT_REGRESSION);
  EXPECT_EQ(JudgeCountFiles({1e6}, {1.004e6}).verdict(), v1::VERDICT_UNCHANGED);
  EXPECT_EQ(JudgeCountFiles({1e6}, {0.99e6}).verdict(),
            v1::VERDICT_IMPROVEMENT);
  EXPECT_EQ(
      JudgeCountFiles({1e6}, {1.01e6}, {.min_count_change = 0.02}).verdict(),
      v1::VERDICT_UNCHANGED);
}

TEST(CountsTest, AreHeldAgainstTheirOwnNoise) {
  EXPECT_EQ(JudgeCountFiles({1000, 1008}, {1009, 1017}).verdict(),
            v1::VERDICT_SUSPECT);
  // A history of single values shows it too.
  EXPECT_NE(JudgeRow(Then(Around(1e6, 30, 0.02), {1e6}), {1.01e6}, kCountFields)
                .verdict(),
            v1::VERDICT_REGRESSION);
}

TEST(CountsTest, AreComparedWithTheBaseHoweverItsHistoryMoved) {
  std::vector<double> counts;
  while (counts.size() < 30) counts.insert(counts.end(), {1.2e6, 1e6});
  const model::Runs history = HistoryOf(counts, kCountFields);
  const auto verdict = [&](double head) {
    return Judge(history, TrialsFile({head, head}, kCountFields)).verdict();
  };
  EXPECT_EQ(verdict(1e6), v1::VERDICT_UNCHANGED);
  EXPECT_EQ(verdict(1.01e6), v1::VERDICT_REGRESSION);
}

TEST(CountsTest, OfValgrindDoNotDependOnTheProcessor) {
  EXPECT_EQ(
      Judge(
          With("hardware { cpu_model: 'A' }", TrialsFile({100}, kCountFields)),
          With("hardware { cpu_model: 'B' }", TrialsFile({101}, kCountFields)))
          .verdict(),
      v1::VERDICT_REGRESSION);
}

TEST(CountsTest, NeedTwoPairsUnlessTheyAreNoisy) {
  EXPECT_FALSE(JudgeCountPairs({1000}, {1010}).settled);
  const PairedReport worse = JudgeCountPairs({1000, 1000}, {1010, 1010});
  EXPECT_TRUE(worse.settled);
  EXPECT_EQ(worse.comparison.verdict(), v1::VERDICT_REGRESSION);
  EXPECT_TRUE(JudgeCountPairs({1000, 1000}, {1001, 1001}).settled);
  EXPECT_FALSE(JudgeCountPairs({1000, 1008}, {1002, 1009}).settled);
}

TEST(OpenBenchmarksTest, CpuTimeDecidesWhereWallTimeIsNoisy) {
  v1::Run run;
  const auto add = [&run](const std::string& name, double cpu_time) {
    const std::string fields = "benchmark: '" + name + "' metric: ";
    AddSides(run, Around(1, 20, 0.3, 1), Around(1.05, 20, 0.3, 2),
             fields + "'real_time'");
    AddSides(run, Around(1, 20, 0.001, 1), Around(cpu_time, 20, 0.001, 2),
             fields + "'cpu_time' auxiliary: true");
  };
  add("slower", 1.03);
  add("same", 1);
  const OpenBenchmarks open = ComparePaired({&run}, {}).open;
  EXPECT_TRUE(open.has_regression);
  EXPECT_THAT(open.all, testing::ElementsAre("same"));
  EXPECT_THAT(open.urgent, testing::IsEmpty());
}

TEST(OpenBenchmarksTest, ARerunKeepsTheSuiteWhereThatHasMoved) {
  v1::Comparison report;
  report.add_rows()->set_verdict(v1::VERDICT_UNCHANGED);
  v1::Row& suspect = *report.add_rows();
  suspect.set_benchmark("b");
  suspect.set_verdict(v1::VERDICT_SUSPECT);
  suspect.set_change(0.1);
  v1::SuiteRow& suite = *report.add_suite_rows();
  suite.set_change(0.01);
  EXPECT_THAT(BenchmarksToRerun(report), testing::ElementsAre("b"));
  suite.set_change(-0.05);
  EXPECT_THAT(BenchmarksToRerun(report), testing::IsEmpty());
}

}  // namespace
}  // namespace benchwatch::analysis::comparison
