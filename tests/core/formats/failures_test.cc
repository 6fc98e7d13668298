// Every crash and failed build that a log shows is a failure, and only one.
#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "core/model/normalize.h"
#include "core/model/series.h"
#include "tests/core/formats/reading.h"
#include "tests/support/matchers.h"

namespace benchwatch::formats {
namespace {

std::string FailedNames(const std::string& log) {
  const absl::StatusOr<v1::Results> results = ReadBytes(log);
  if (!results.ok()) return results.status().ToString();
  std::vector<std::string> names;
  for (const v1::Measurement& measurement : results->runs(0).measurements()) {
    if (model::IsFailure(measurement.status())) {
      names.push_back(model::BenchmarkName(measurement));
    }
  }
  return absl::StrJoin(names, "; ");
}

TEST(FailuresTest, Go) {
  const std::string start = "pkg: p\nBenchmarkA-4 \t1\t1 ns/op\n";
  const std::string end = "exit status 2\nFAIL\tp\t0.1s\nFAIL\n";
  for (const char* crash :
       {"BenchmarkB-4 \tpanic: no\n",
        "BenchmarkB-4 \tfatal error: out of memory\n", "BenchmarkB-4 \t",
        "--- FAIL: BenchmarkB\nFAIL\n"}) {
    EXPECT_EQ(FailedNames(absl::StrCat(start, crash, end)),
              "p/BenchmarkB {procs=4}");
    EXPECT_EQ(FailedNames(start + crash), "p/BenchmarkB {procs=4}");
  }
  EXPECT_EQ(FailedNames(start + end), "p/go test");
  EXPECT_EQ(FailedNames("FAIL\tq [build failed]\n"), "q/go test");
  EXPECT_EQ(FailedNames(start + "exit status 1 was expected\nPASS\n"), "");
}

TEST(FailuresTest, Cargo) {
  const std::string start =
      "Running benches/b.rs (target/release/deps/b-0123456789abcdef)\n";
  const std::string end = "error: bench failed, to rerun pass `--bench b`\n";
  for (const char* crash : {"test f ... FAILED\n", "test f ... \n",
                            "Benchmarking f: Warming up for 3 s\n",
                            "Benchmarking f: Warming up for 3 s\nthread 'main' "
                            "panicked at b.rs\n"}) {
    EXPECT_EQ(FailedNames(absl::StrCat(start, crash, end)), "b/f") << crash;
  }
  EXPECT_EQ(FailedNames(start + end), "b/cargo bench");
  EXPECT_EQ(FailedNames("error: could not compile `c` (lib) due to 1 error\n"),
            "c/cargo build");
}

TEST(FailuresTest, GoJson) {
  const auto event = [](const char* rest) {
    return absl::StrCat(R"({"Package":"p","Action":)", rest, "}\n");
  };
  const std::string start =
      event(R"("output","Output":"goos: linux\npkg: p\n")") +
      event(R"("output","Output":"BenchmarkA-4 \t")") +
      event(R"("output","Output":"1\t1 ns/op\n")");
  EXPECT_EQ(FailedNames(start + event(R"("output","Output":"PASS\n")") +
                        event(R"("pass")")),
            "");
  EXPECT_EQ(FailedNames(start), "p/go test");
  EXPECT_EQ(
      FailedNames(start + event(R"("output","Output":"BenchmarkB-4 \t")")),
      "p/BenchmarkB {procs=4}");
  EXPECT_EQ(FailedNames(event(R"("run","Test":"TestA")")), "p/TestA");
}

TEST(FailuresTest, Divan) {
  const std::string heading =
      "b  fastest │ slowest │ median │ mean │ samples │ iters\n";
  const std::string cells = "  1 ns │ 1 ns │ 1 ns │ 1 ns │ 1 │ 1\n";
  const std::string start =
      "Running benches/b.rs (target/release/deps/b-0123456789abcdef)\n" +
      heading;
  const std::string end = "error: bench failed, to rerun pass `--bench b`\n";
  const std::string panic = "├─ f  \nthread 'main' panicked at b.rs\n";
  EXPECT_EQ(FailedNames(start + panic + end), "b/f");
  EXPECT_EQ(FailedNames(start + panic), "b/f");
  EXPECT_EQ(FailedNames(heading + "├─ f  " + heading + "╰─ g" + cells), "b/f");
  EXPECT_EQ(FailedNames(start + "├─ f" + cells), "b/cargo bench");
  EXPECT_EQ(FailedNames(start + "╰─ f" + cells + "\n" + end), "b/cargo bench");
  EXPECT_EQ(FailedNames(start + "╰─ f" + cells + "\n├─ a tree of files\n"), "");
}

TEST(FailuresTest, IaiCallgrind) {
  const std::string running =
      "     Running benches/b.rs (target/release/deps/b-0123456789abcdef)\n";
  const std::string start =
      running + "b::g::e\n  Instructions:    5|N/A    (*********)\n";
  const std::string error =
      "gungraun_runner: Error: Error running 'callgrind'\n";
  const std::string end = "error: bench failed, to rerun pass `--bench b`\n";
  EXPECT_EQ(FailedNames(start), "");
  EXPECT_EQ(FailedNames(start + "b::g::f big:(9)\n" + error + end),
            "b/g::f big");
  EXPECT_EQ(FailedNames(running + "b::g::f\n" + error + end), "b/g::f");
  EXPECT_EQ(FailedNames(start + "b::g::f\n"), "b/g::f");
  EXPECT_EQ(FailedNames(start + error + end), "b/cargo bench");
  EXPECT_EQ(FailedNames(start + error), "cargo bench");
  EXPECT_EQ(FailedNames("b::g::f\n  Instructions:  0|5  (-100.000%)\n"),
            "b/g::f");
}

TEST(FailuresTest, GoogleBenchmarkConsole) {
  const std::string start =
      "Benchmark  Time  CPU  Iterations\nBM_A  1.00 ns  1.00 ns  9\n";
  for (const char* crash :
       {"Segmentation fault (core dumped)\n", "Killed\n",
        "bash: line 1:  5531 Aborted                 ./bench\n",
        "terminate called after throwing an instance of 'int'\nAborted\n"}) {
    EXPECT_EQ(FailedNames(start + crash), "benchmark program") << crash;
    EXPECT_EQ(FailedNames(start + Repeat("other\n", 40) + crash), "");
  }
  EXPECT_EQ(FailedNames(start + "BM_B  1.00 ns  1.0"), "BM_B");
}

TEST(FailuresTest, BenchmarkJsAndDart) {
  const std::string result = "a x 5.00 ops/sec ±1.00% (9 runs sampled)\n";
  EXPECT_EQ(FailedNames("b: \nc: \n" + result + "d: \ne: \n"), "b; c; d; e");
  EXPECT_EQ(FailedNames("Strings:\n" + result + "Fastest: a\n"), "");
  EXPECT_EQ(FailedNames("b x 0.00 ops/sec ±0.00% (0 runs sampled)\n"), "b");
  EXPECT_EQ(FailedNames(result + "    at f (b.js:1:1)\n\nNode.js v20.1.0\n"),
            "node");
  EXPECT_EQ(FailedNames("A(RunTime): 1.0 us.\nUnhandled exception:\n"), "dart");
}

TEST(FailuresTest, Ruby) {
  const std::string raised = "b.rb:5:in 'block in <main>': no (RuntimeError)\n";
  const std::string row = "a  0.100000   0.000000   0.100000 (  0.100000)\n";
  const std::string in_measure =
      raised + "\tfrom lib/benchmark.rb:305:in 'measure'\n";
  EXPECT_EQ(FailedNames(row + in_measure), "ruby");
  EXPECT_EQ(FailedNames(in_measure + row), "ruby");
  EXPECT_EQ(FailedNames(row + "b:   "), "b");
  EXPECT_EQ(FailedNames(row + "Rehearsal ------\n" + row), "ruby");

  const std::string warm =
      "Warming up ------\n a 5.000 i/100ms\n b 5.000 i/100ms\n";
  const std::string first =
      "Calculating ------\n a 50.000 (± 1.0%) i/s - 250\n";
  EXPECT_EQ(FailedNames(warm), "benchmark-ips");
  EXPECT_EQ(FailedNames(warm + first), "b");
  EXPECT_EQ(FailedNames(warm + first + "Pausing here -- run Ruby again\n"), "");
  EXPECT_EQ(FailedNames(first + raised +
                        "\tfrom lib/benchmark/ips/job.rb:2:in 'run'\n"),
            "benchmark-ips");
}

TEST(FailuresTest, TrxTestHost) {
  const auto report = [](const char* outcome, const char* summary) {
    return absl::StrCat(
        "<TestRun><Results><UnitTestResult testName='t' duration='0:00:01' "
        "outcome='",
        outcome, "'/></Results>", summary, "</TestRun>");
  };
  const char* failed = "<ResultSummary outcome='Failed'/>";
  EXPECT_EQ(FailedNames(report("Passed", failed)), "dotnet test");
  EXPECT_EQ(FailedNames(report("Failed", failed)), "t");
  EXPECT_EQ(FailedNames(
                report("Failed",
                       "<ResultSummary outcome='Failed'><RunInfos><RunInfo "
                       "outcome='Error'><Text>The active test run was "
                       "aborted.</Text></RunInfo></RunInfos></ResultSummary>")),
            "t; dotnet test");
}

TEST(FailuresTest, Catch2TestCase) {
  const std::string rule = std::string(79, '-') + "\n";
  EXPECT_EQ(FailedNames(rule + "heap\n" + rule + "h.cc:1\n" +
                        std::string(79, '.') + "\nh.cc:2: FAILED:\n"),
            "heap");
  EXPECT_EQ(
      FailedNames(
          R"(<Catch2TestRun><TestCase name="heap"><OverallResult success="false"/></TestCase></Catch2TestRun>)"),
      "heap");
}

TEST(FailuresTest, JmhFork) {
  EXPECT_EQ(FailedNames(
                "# Benchmark mode: Average time, time/op\n# Benchmark: a.B.f\n"
                "# Fork: 1 of 1\n<forked VM failed with exit code 134>\n"),
            "a.B.f {mode=avgt}");
}

TEST(FailuresTest, OsuCrashStaysWithItsTable) {
  EXPECT_EQ(FailedNames(
                "# OSU A\n# Size Latency (us)\n1 2.00\nAborted (core dumped)\n"
                "# OSU B\n# Size Latency (us)\n1 2.00\n"),
            "OSU A {size=2}");
}

}  // namespace
}  // namespace benchwatch::formats
