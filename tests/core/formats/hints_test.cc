// A report that is not read is refused with its tool's name, and the remedy.
#include <string>

#include "absl/strings/str_cat.h"
#include "core/formats/syntax/match.h"
#include "gmock/gmock.h"
#include "tests/core/formats/reading.h"

namespace benchwatch::formats {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;

TEST(HintsTest, NameTheToolAndItsFlag) {
  const std::string cases[][3] = {
      {"Benchmark  Mode  Cnt  Score  Error  Units", "JMH", "-rf json"},
      {"name,iterations,real_time,cpu_time", "Google Benchmark", "=json"},
      {"=== test session starts ===\nName (time in us)  Min",
       "pytest-benchmark", "--benchmark-json"},
      {"Benchmark 1: sleep 1", "hyperfine", "--export-json"},
      {"| Method | Mean |", "BenchmarkDotNet", "--exporters json"},
      {R"({"counter-value" : "1", "event" : "cycles"})", "perf stat", "-x,"},
      {"sum: Mean +- std dev: 149 ns +- 22 ns", "pyperf", "-o FILE"},
      {"[60.00%] ··· b.time_sort  1.2±0.1ms", "asv", "results folder"},
      {"  name  hz  min  max  mean  p75", "Vitest", "--outputJson"},
      {"BenchmarkTools.Trial: 10000 samples", "BenchmarkTools",
       "BenchmarkTools.save"},
      {"  1.2 μs (3 allocations: 96 bytes)", "BenchmarkTools",
       "BenchmarkTools.save"},
      {R"({"0": {"hz": 5}, "length": 1, "running": false})", "Benchmark.js",
       "event.target"},
      {R"({"reason":"benchmark-complete","id":"f"})", "Criterion",
       "cargo bench"},
      {R"({ "type": "bench", "name": "f", "median": 5 })", "libtest",
       "without `--format json`"},
      {R"({"benchmark_exe": "b", "module_path": "b::f"})",
       "Gungraun or iai-callgrind", "--output-format"},
      {R"({"metadata": {}, "test-run": {}})", "Catch2", "--reporter xml"},
      {R"({"creator": {}, "instrument": {}, "benchmarks": [{"stats": {}}]})",
       "CodSpeed", "own harness"},
      {"|   ns/op |   op/s |    err% |  total | benchmark", "nanobench",
       "pyperf()"},
      {"│ Metric   │   p0 │   p25 │", "Swift's package-benchmark",
       "--format jmh"},
      {R"({"runtime": "Deno", "benches": []})", "Deno's bench", "CSV"},
      {"benchmark   avg (min … max) p75 / p99", "mitata", "CSV"},
      {"│ (index) │ Task name │", "Tinybench", "vitest bench"},
      {"time    23.9 ns   (23.8 ns .. 24.1 ns)", "Haskell's criterion",
       "--junit"},
      {"PHPBench (1.2.0) running benchmarks...", "PHPBench", "CSV"},
      {"  http_req_duration.......: avg=1ms", "k6", "CSV"},
      {"b  fastest Γöé slowest Γöé median", "Divan", "UTF-8"},
      {"fio-3.33", "fio", "CSV"},
      {"[ ID] Interval    Transfer", "iperf3", "CSV"},
      {"<test-run id='1'>", "dotnet test", "--logger trx"},
      {"[==========] Running 2 tests from 1 test suite.", "GoogleTest",
       "--gtest_output"},
      {"Total Test time (real) = 1.00 sec", "CTest", "--output-junit"},
      {R"({"numTotalTests": 1, "testResults": [{"name": "a.test.js"}]})",
       "Jest or Vitest", "junit"},
      {"=== test session starts ===", "pytest", "--junitxml"},
      {"ok  \tdemo\t0.1s", "go test", "-json"},
      {"real\t0m1.002s", "the shell's time", "/usr/bin/time"},
  };
  for (const auto& [text, tool, remedy] : cases) {
    EXPECT_THAT(
        Values(text + "\n"),
        AllOf(HasSubstr(absl::StrCat("report of ", tool, " is not read")),
              HasSubstr(remedy)));
  }
}

TEST(HintsTest, ThePatternsThatTheyGiveWork) {
  static const LazyRE2 kPattern = {"--pattern '([^']+)'"};
  const std::string cases[][2] = {
      {"SUCCESS:   sieve :   12.5ms +/-  0.5% on luau\n", "sieve=0.0125 s"},
      {"a.cpp   relative  time/iter  iters/s\nfast   200.0%   2.50ns  400M\n",
       "fast=2.5e-09 s"},
      {"  Thread Stats   Avg   Stdev\nRequests/sec:  748.5\n", "log=748.5"},
      {"parse: 1.250ms\n", "parse=0.00125 s"},
  };
  for (const auto& [log, values] : cases) {
    ReadOptions options;
    ASSERT_TRUE(Holds(Values(log), kPattern, &options.pattern)) << Values(log);
    EXPECT_EQ(Values(log, options), values);
  }
}

}  // namespace
}  // namespace benchwatch::formats
