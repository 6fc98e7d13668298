#include <string>

#include "absl/strings/str_cat.h"
#include "core/report/comparison_markdown.h"
#include "core/report/comparison_view.h"
#include "core/report/markdown.h"
#include "tests/support/matchers.h"

namespace benchwatch::report {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

v1::Comparison MixedComparison() {
  return test::FromText<v1::Comparison>(R"pb(
    verdict: VERDICT_REGRESSION
    head_commit: "h1"
    base_commit: "b1"
    pull_request: 7
    head_run_count: 1
    baseline_commit_count: 50
    rows {
      benchmark: "sort"
      unit: "s"
      verdict: VERDICT_REGRESSION
      base { value: 0.001 }
      head { value: 0.00125 }
      change: 0.25
      interval { low: 0.22 high: 0.28 }
      detectable_change: 0.06
    }
    rows {
      benchmark: "hash"
      unit: "s"
      verdict: VERDICT_SUSPECT
      base { value: 1 }
      head { value: 1.08 }
      change: 0.08
    }
    rows {
      benchmark: "load"
      unit: "s"
      verdict: VERDICT_INCONCLUSIVE
      base { value: 1 }
      head { value: 3 }
      change: 2
      reason: "needs 3 trials"
    }
    rows {
      benchmark: "scan"
      unit: "s"
      verdict: VERDICT_UNCHANGED
      base { value: 1 }
      head { value: 1.013 }
      change: 0.013
      interval { low: -0.02 high: 0.04 }
      detectable_change: 0.1
    }
    differences { name: "kernel" before: "6.1" after: "6.8" }
  )pb");
}

v1::Comparison LongComparison(int unchanged) {
  v1::Comparison comparison = MixedComparison();
  for (int i = 0; i < unchanged; ++i) {
    v1::Row& row = *comparison.add_rows() = comparison.rows(3);
    row.set_benchmark(absl::StrCat("quiet", i));
  }
  return comparison;
}

std::string ComparisonText(const v1::Comparison& comparison, bool all = false) {
  Page page({});
  RenderComparison(comparison, all, page);
  return page.text();
}

TEST(RenderComparisonTest, LeadsWithTheVerdictAndGivesNoiseNoPercentage) {
  EXPECT_EQ(ComparisonText(MixedComparison()),
            R"(✗ Regression: 1 of 4 benchmarks got worse
  pull request 7 · head h1, 1 run · base b1, 50 commits of history

verdict       benchmark      base      head  change    95% interval  detects
regression    sort       1.000 ms  1.250 ms  +25.0%    +22% to +28%     6.0%
suspect       hash        1.000 s   1.080 s  +8.0%?
inconclusive  load        1.000 s   3.000 s  +200%?                           [1]
unchanged     scan        1.000 s   1.013 s       ~  -2.0% to +4.0%      10%

[1] needs 3 trials

Base and head differ in kernel: 6.1 → 6.8
)");
}

TEST(RenderComparisonTest, NeverShowsAStandInAsTheBase) {
  v1::Comparison comparison = MixedComparison();
  comparison.set_unmeasured_base("b4");
  comparison.set_base_distance(3);
  v1::StandIn& older = *comparison.mutable_rows(0)->mutable_stand_in();
  older.set_commit("a9");
  older.set_distance(12);
  for (const std::string& text :
       {ComparisonText(comparison), ComparisonMarkdown(comparison, 1 << 20)}) {
    EXPECT_THAT(text,
                AllOf(HasSubstr("base b4 has no results"),
                      HasSubstr("stand-in b1, 3 commits before the base"),
                      HasSubstr("stand-in a9, 12 commits before the base"),
                      Not(HasSubstr("base b1"))));
  }
}

TEST(RenderComparisonTest, NamesWhatToRerun) {
  v1::Comparison comparison = MixedComparison();
  comparison.mutable_rows()->DeleteSubrange(0, 1);
  comparison.set_verdict(v1::VERDICT_SUSPECT);
  EXPECT_THAT(ComparisonText(comparison), HasSubstr("Rerun to decide: hash\n"));
}

TEST(RenderComparisonTest, FoldsManyUnchangedRowsAndSaysWhatTheyAreWorth) {
  const v1::Comparison comparison = LongComparison(100);
  EXPECT_THAT(ComparisonText(comparison),
              AllOf(HasSubstr("sort"), Not(HasSubstr("quiet")),
                    HasSubstr("Not shown: 101 unchanged"),
                    HasSubstr("a regression of 10% would have been detected")));
  EXPECT_THAT(ComparisonText(comparison, /*all=*/true), HasSubstr("quiet99"));
}

TEST(ViewComparisonTest, LaysOutOnlyTheFoldedRowsThatAreAskedFor) {
  const v1::Comparison comparison = LongComparison(100);
  const ComparisonView view = ViewComparison(comparison, /*fold=*/true, 3);
  EXPECT_EQ(view.folded_rows.rows.size(), 3U);
  EXPECT_EQ(view.folded_sources.size(), 101U);
}

TEST(RenderComparisonTest, NamesAWholeSuiteAndPartialFailures) {
  EXPECT_THAT(
      ComparisonText(test::FromText<v1::Comparison>(R"pb(
        verdict: VERDICT_REGRESSION
        suite_rows {
          suite: "io"
          verdict: VERDICT_REGRESSION
          change: 0.25
          series_count: 30
        }
        rows {
          benchmark: "read"
          verdict: VERDICT_UNCHANGED
          head { value: 1 trial_count: 5 failed_count: 2 }
        }
      )pb")),
      AllOf(HasSubstr("the suite as a whole got worse"),
            HasSubstr("median of all 30 in io"), HasSubstr("2 of 5 failed")));
}

TEST(MarkdownTest, CodeCannotEndItsSpanOrItsCell) {
  EXPECT_EQ(MarkdownCode("@team <b>"), "`@team <b>`");
  EXPECT_EQ(MarkdownCode("a|b\nc"), R"(`a\|b\nc`)");
  EXPECT_EQ(MarkdownCode("a``b`"), "``` a``b` ```");
  EXPECT_EQ(MarkdownCode(R"(a\|b)"), "`a\\\u2060\\|b`");
}

TEST(MarkdownTest, ProseMentionsNoOneAndLinksNowhere) {
  const std::string text =
      MarkdownText("@team #12 [a](https://x.test) www.x.test <img> a|b :+1:");
  for (const char* live :
       {"@team", "#12", " [a]", "https://", "www.x", " <img", "a|b", ":+1:"}) {
    EXPECT_THAT(text, Not(HasSubstr(live)));
  }
  EXPECT_EQ(MarkdownText("/close"), "\u2060/close");
  EXPECT_EQ(MarkdownText("- item"), "\\- item");
  EXPECT_EQ(MarkdownText("1. item"), "1\\. item");
  EXPECT_EQ(MarkdownText("-1.5% to +2%"), "-1.5% to +2%");
}

TEST(MarkdownTest, HasTheVerdictATableAndTheFoldedRows) {
  EXPECT_THAT(ComparisonMarkdown(LongComparison(30), 1 << 20),
              AllOf(testing::StartsWith("### ✗ Regression: 1 of 34 benchmarks"),
                    HasSubstr("| regression +25.0%"),
                    HasSubstr("| `sort` | 1.000\u00a0ms → 1.250\u00a0ms |"),
                    HasSubstr("<details><summary>Also 31 unchanged</summary>"),
                    HasSubstr("`quiet29`"), Not(HasSubstr("did not fit"))));
}

TEST(MarkdownTest, KeepsToAnySizeAndLosesTheWorstRowLast) {
  const v1::Comparison comparison = LongComparison(40);
  for (size_t limit = 0; limit < 3000; limit += 97) {
    const std::string markdown = ComparisonMarkdown(comparison, limit);
    EXPECT_LE(markdown.size(), limit);
    if (limit < 600) continue;
    EXPECT_THAT(markdown, AllOf(HasSubstr("`sort`"), HasSubstr("did not fit")));
    EXPECT_EQ(markdown.find("<details>") == std::string::npos,
              markdown.find("</details>") == std::string::npos);
  }
}

}  // namespace
}  // namespace benchwatch::report
