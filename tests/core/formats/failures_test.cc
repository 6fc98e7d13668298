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
