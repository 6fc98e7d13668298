#include <map>
#include <string>

#include "absl/strings/str_cat.h"
#include "core/analysis/compare/paired.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "tests/core/analysis/compare/fixtures.h"
#include "tests/support/matchers.h"

namespace benchwatch::analysis::comparison {
namespace {

using enum v1::Verdict;
using LevelsByName = std::map<std::string, double>;

v1::Comparison JudgeRenamed(const LevelsByName& before,
                            const LevelsByName& after) {
  model::Runs base = HistoryOf(Around(1, 30));
  model::Runs head = RepeatsOf({1});
  for (const auto& [name, level] : before) {
    AddToHistory(base, Around(level, 30),
                 absl::StrCat("benchmark: '", name, "'"));
  }
  for (const auto& [name, level] : after) {
    AddToRepeats(head, {level}, absl::StrCat("benchmark: '", name, "'"));
  }
  return Judge(base, head);
}

TEST(LikelyRenames, ASlowerOneIsARegressionThatSaysWhatToWrite) {
  const v1::Comparison report =
      JudgeRenamed({{"BM_ParseJson", 1}, {"BM_Emit", 2}},
                   {{"parse_json_v2", 1.5}, {"emit", 2}});
  EXPECT_EQ(report.verdict(), VERDICT_REGRESSION);
  EXPECT_EQ(report.rows_size(), 3);
  const v1::Row row = RowOf(report, "parse_json_v2");
  EXPECT_EQ(row.renamed_from(), "BM_ParseJson");
  EXPECT_NEAR(row.change(), 0.5, 0.02);
  EXPECT_THAT(row.reason(),
              testing::EndsWith(
                  R"([[rename]] from = "BM_ParseJson", to = "parse_json_v2")"));
  EXPECT_EQ(RowOf(report, "emit").verdict(), VERDICT_UNCHANGED);
}

TEST(LikelyRenames, ADoubtfulOneIsSuspectAndStillMissing) {
  const v1::Comparison report = JudgeRenamed({{"parse", 1}}, {{"decode", 2}});
  EXPECT_EQ(report.verdict(), VERDICT_SUSPECT);
  EXPECT_EQ(RowOf(report, "parse").verdict(), VERDICT_MISSING);
}

TEST(LikelyRenames, AnotherWorkloadIsNew) {
  const auto verdict = [](const LevelsByName& before, const char* name,
                          double level) {
    return RowOf(JudgeRenamed(before, {{name, level}}), name).verdict();
  };
  EXPECT_EQ(verdict({{"sort/8", 1}}, "sort/64", 8), VERDICT_NEW);
  EXPECT_EQ(verdict({{"sort", 1}}, "sort_small", 0.5), VERDICT_NEW);
  EXPECT_EQ(verdict({{"sort", 1}}, "download", 50), VERDICT_NEW);
  EXPECT_EQ(verdict({{"sort", 1}, {"hash", 1}}, "download", 2), VERDICT_NEW);
}

TEST(LikelyRenames, PairsOfTrialsAreJoinedByAGuessOrByThePolicy) {
  v1::Run run;
  run.set_paired_base("base");
  v1::Measurement& old =
      Measure(run, std::vector(20, 1.0), "benchmark: 'parse'");
  old.mutable_base_trials()->Swap(old.mutable_trials());
  Measure(run, std::vector(20, 2.0), "benchmark: 'parse_json'");
  for (const char* policy :
       {"",
        "renames { from { benchmark: 'parse' } benchmark: 'parse_json' }"}) {
    const v1::Comparison report =
        ComparePaired({&run}, {.policy = test::FromText<v1::Policy>(policy)})
            .comparison;
    EXPECT_EQ(report.verdict(), VERDICT_REGRESSION);
    EXPECT_EQ(report.rows_size(), 1);
  }
}

}  // namespace
}  // namespace benchwatch::analysis::comparison
