// A series is one thing, whatever else its file holds.
#include <string>

#include "absl/strings/str_cat.h"
#include "tests/core/formats/reading.h"
#include "tests/support/matchers.h"

namespace benchwatch::formats {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;
using ::testing::Not;

TEST(IdentityTest, GoNamesDependOnTheirLineAlone) {
  EXPECT_EQ(Values("BenchmarkA/n-5000 1 1 ns/op\n"),
            "BenchmarkA/n-5000=1e-09 s");
  EXPECT_EQ(Values("BenchmarkA-2 1 1 ns/op\n"), "BenchmarkA {procs=2}=1e-09 s");
  EXPECT_EQ(Values("BenchmarkA 1 2 ns/op\nBenchmarkA-2 1 1 ns/op\n"),
            "BenchmarkA=2e-09 s; BenchmarkA {procs=2}=1e-09 s");
}

TEST(IdentityTest, CargoTargetsAreSuitesAndTheirRerunsAreTrials) {
  const auto target = [](const std::string& name, int time) {
    return absl::StrCat("Running benches/b.rs (target/release/deps/", name,
                        "-0123456789abcdef)\ntest f ... bench: ", time,
                        " s/iter (+/- 0)\ntest unit ... ignored\n");
  };
  EXPECT_EQ(Values(target("a", 1) + target("b", 7) + target("a", 3)),
            "a/f=2 s; b/f=7 s");
}

TEST(IdentityTest, NamesakesAreNumbered) {
  for (
      const char* text :
      {"test f ... bench: 1 s/iter\ntest f ... bench: 2 s/iter\n",
       "f time: [1 ms 1000 ms 1 ms]\nf time: [2 s 2 s 2 s]\n",
       R"([{"name": "f", "value": 1000, "unit": "ms"}, {"name": "f", "value": 2, "unit": "s"}])",
       R"({"results": [{"command": "f", "times": [1]}, {"command": "f", "times": [2]}]})",
       R"({"benchmarks": [{"name": "f", "family_index": 0, "real_time": 1e9},
                              {"name": "f", "family_index": 1, "real_time": 2e9}]})",
       R"({"benchmarks": [{"name": "f", "repetition_index": 0, "real_time": 1e9},
                              {"name": "f", "repetition_index": 0, "real_time": 2e9}]})"}) {
    EXPECT_EQ(Values(text), "f=1 s; f #2=2 s") << text;
  }
}

TEST(IdentityTest, ALongCsvKeepsSizesApart) {
  EXPECT_EQ(Values("benchmark,size,value\nf,8,1\nf,64,2\n"),
            "f {size=8}=1; f {size=64}=2");
}

TEST(IdentityTest, SummariesGiveTheMedian) {
  for (
      const char* text :
      {R"({"benchmarks": [{"name": "f", "stats": {"mean": 3, "median": 2}}]})",
       R"({"results": [{"command": "f", "mean": 3, "median": 2}]})",
       R"({"Benchmarks": [{"FullName": "f", "Statistics": {"Mean": 3e9, "Median": 2e9}}]})",
       R"({"benchmarks": [{"name": "f_mean", "real_time": 3e9}, {"name": "f_median", "real_time": 2e9}]})"}) {
    EXPECT_THAT(Describe(text), HasSubstr("| s lower | 2\n")) << text;
  }
}

TEST(IdentityTest, WhatGatesDoesNotDependOnOrder) {
  EXPECT_THAT(Describe(R"({"f": [{"parameters": {"n": 1}, "measures":
                  {"instructions": {"value": 5}, "latency": {"value": 1e9}}}]})"),
              AllOf(HasSubstr("f | n=1 | instructions |  lower | 5"),
                    Not(HasSubstr("auxiliary"))));
  EXPECT_THAT(Describe("5,,cycles,9,100.00\n7,ns,duration_time,9,100.00\n"),
              Not(HasSubstr("auxiliary")));
}

TEST(IdentityTest, ABenchmarkWithoutItsMainMetricStillGates) {
  EXPECT_THAT(Describe("BenchmarkA 1 5 cycles/op\n"),
              HasSubstr("| cycles/op lower | [5]"));
  EXPECT_THAT(Describe("5,,page-faults,9,100.00\n"),
              HasSubstr("| count lower | 5"));
}

TEST(IdentityTest, ImportedResultsHaveTheNamesOfTheirTools) {
  const auto imported = [](const std::string& tool, const std::string& bench) {
    return Describe(absl::StrCat(
        R"({"lastUpdate": 1, "entries": {"S": [{"commit": {"id": "a"}, "tool": ")",
        tool, R"(", "benches": [)", bench, "]}]}}"));
  };
  EXPECT_THAT(
      imported(
          "go",
          R"j({"name": "BenchmarkA (x/y) - ns/op", "value": 1e9, "unit": "ns/op", "extra": "5 times\n4 procs"})j"),
      HasSubstr("S/x/y | BenchmarkA | procs=4 | time | s lower | [1]\n"));
  EXPECT_THAT(
      imported("pytest",
               R"({"name": "t.py::f", "value": 4, "unit": "iter/sec"})"),
      HasSubstr("S/t.py | f |  | time | s lower | 0.25\n"));
  EXPECT_THAT(
      imported(
          "jmh",
          R"j({"name": "a.B.f ( {\"n\":\"1\"} )", "value": 4, "unit": "ops/s", "extra": "threads: 2"})j"),
      HasSubstr(
          "S | a.B.f | mode=thrpt,n=1,threads=2 | score | 1/s higher | 4\n"));
  EXPECT_THAT(
      imported(
          "googlecpp",
          R"({"name": "f", "value": 4, "unit": "s/iter", "extra": "cpu: 3 s"})"),
      AllOf(HasSubstr("f |  | real_time | s lower | [4]"),
            HasSubstr("cpu_time | s lower auxiliary | [3]")));
  for (const char* tool : {"cargo", "catch2", "benchmarkdotnet"}) {
    EXPECT_THAT(imported(tool, R"({"name": "f", "value": 1e9, "unit": "ns"})"),
                HasSubstr("S | f |  | time | s lower | 1\n"));
  }
}

TEST(IdentityTest, BitRatesKeepOneUnit) {
  EXPECT_EQ(Values("f time: [1 s 1 s 1 s]\nthrpt: [8 Kb/s 8 Kb/s 8 Kb/s]\n"),
            "f=1 s; f=1000 B/s");
}

TEST(IdentityTest, AnInheritedPeakIsLeftOut) {
  EXPECT_EQ(
      Values(
          R"({"results": [{"command": "a", "times": [1], "memory_usage_byte": [9]},
                                   {"command": "b", "times": [1], "memory_usage_byte": [9]}]})"),
      "a=1 s; a=9 B; b=1 s");
}

TEST(IdentityTest, OtherToolsTablesAreRefusedWithTheRemedy) {
  EXPECT_THAT(Values("Benchmark  Mode  Cnt  Score  Error  Units\nBenchmarkA.f  "
                     "avgt  5  3.5 ± 0.1  ns/op\n"),
              AllOf(HasSubstr("error: "), HasSubstr("-rf json")));
  for (const char* text :
       {"time,label,ms\n1700000000,a,1\n1700000001,b,2\n",
        "commit,query,ms\nc1,a,1\nc1,b,2\nc2,a,1\nc2,b,2\n"}) {
    EXPECT_THAT(Values(text), HasSubstr(R"(head it "benchmark")"));
  }
}

TEST(IdentityTest, ReadsBusyBoxAndTheNonBlockingBarrier) {
  EXPECT_EQ(Values("Command being timed: \"f\"\nElapsed (wall clock) time "
                   "(h:mm:ss or m:ss): 1h 2m 03s\n"),
            "f=3723 s");
  EXPECT_EQ(Values("# OSU Barrier v7.0\n  Overall(us)\n  2.00\n"),
            "OSU Barrier=2e-06 s");
}

TEST(IdentityTest, ATestReportHasATotalThatCountsSubtestsOnce) {
  EXPECT_THAT(Describe(R"(<testsuite><testcase name="TestA" time="3"/>
      <testcase name="TestA/b" time="2"/><testcase name="TestC" time="1"/></testsuite>)"),
              HasSubstr("all tests |  | total_time | s lower | [4]"));
}

}  // namespace
}  // namespace benchwatch::formats
