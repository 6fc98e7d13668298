#include "core/formats/hints.h"

#include <cstddef>
#include <cstdint>
#include <iterator>
#include <limits>
#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "core/formats/syntax/match.h"

namespace benchwatch::formats {
namespace {

struct UnreadReport {
  absl::string_view tool;
  // How a typical line of its text starts, as a regular expression without
  // capturing groups. Every line of
  // a log is tried, so it should fail within the first word or two.
  absl::string_view line;
  // The keys that its JSON document has, or the first item of that.
  absl::string_view keys;
  absl::string_view remedy;
};

// For the tools that write no format that is read.
constexpr absl::string_view kConvertRemedy =
    "convert it to a CSV with the columns benchmark, value and unit";

// Where several match, the first wins, so the most general come last.
constexpr UnreadReport kUnreadReports[] = {
    {"JMH", R"re(Benchmark .* Score |"Benchmark","Mode".*Score)re", "",
     "run it with `-rf json`"},
    {"Google Benchmark", R"(Benchmark .* CPU\(|name,iterations,real_time)", "",
     "run it with `--benchmark_format=json`"},
    {"pytest-benchmark", R"(Name \(time in |name,min,max,mean,stddev,)", "",
     "run it with `--benchmark-json FILE`"},
    {"hyperfine",
     R"(Time \(mean .*\[User: |command,mean,stddev|\| Command \|.*Relative)"
     R"(|Benchmark #?1: )",
     "", "run it with `--export-json FILE`"},
    {"BenchmarkDotNet",
     R"(\|.* Method \||\| Method .* Mean |Method,Job,.*Mean)", "",
     "run it with `--exporters json`"},
    {"perf stat", "Performance counter stats for ", "counter-value event",
     "run it with `-x,`"},
    {"pyperf", R"((?:\S+: )?Mean \+- std dev: )", "",
     "run it with `-o FILE.json`"},
    {"asv", R"(\S+ Running \d+ total benchmarks|\[ *[\d.]+%\] ··· )", "",
     "submit the file that it writes to its results folder; with "
     "`--python=same`, that takes `--set-commit-hash HASH`"},
    {"Vitest", "name +hz +min +max +mean ", "",
     "run it with `--outputJson FILE`, or from version 5 with "
     "`--reporter=json --outputFile=FILE`"},
    {"BenchmarkTools",
     R"(BenchmarkTools\.Trial|\d+-element BenchmarkTools\.)"
     R"(|[\d.]+ \S?s \(\d+ allocations?: )",
     "",
     R"(write the results with `BenchmarkTools.save("FILE.json", results)`)"},
    {"Benchmark.js", "", "0 length running",
     "print each result with `console.log(String(event.target))`"},
    {"Criterion", R"(\{"reason":"benchmark-complete")",
     "mean median median_abs_dev", "submit what `cargo bench 2>&1` prints"},
    {"libtest", R"(\{ "type": "bench", )", "",
     "run `cargo bench` without `--format json`"},
    {"Gungraun or iai-callgrind", "", "benchmark_exe module_path",
     "submit what it prints with `--output-format=default`"},
    {"Divan", R"(\S+ +fastest +\S+ slowest )", "",
     "save its output as UTF-8, which keeps the lines of its table"},
    {"Catch2", "", "metadata test-run", "run it with `--reporter xml`"},
    {"CodSpeed",
     R"((?:Measured|Checked): \S+::|\S+ +Benchmark \S+ +Time \(best\))",
     "creator instrument",
     "run the benchmarks with their own harness: `cargo bench`, `pytest "
     "--benchmark-json FILE` or `vitest bench --outputJson FILE`"},
    {"nanobench", R"(\| +(?:relative \| +)?[mnu]?s/\w+ \| +\w+/s \| +err%)", "",
     "render each benchmark with `ankerl::nanobench::templates::pyperf()`"},
    {"Swift's package-benchmark", R"(│ Metric +│ +p0 │ +p25 │)", "",
     "run it with `--format jmh`"},
    {"Luau's bench.py", R"(SUCCESS: .* \+/- )", "",
     R"(pass `--pattern 'SUCCESS: +(?P<name>\S+) +: +(?P<value>\S+)'`)"},
    {"Folly", R"(\S+ +relative +time/iter +iters/s)", "",
     R"(pass `--pattern '^(?P<name>\S+) +(?:\S+% +)?(?P<value>[\d.]+[pnum]?s) '`)"},
    {"Deno's bench", R"(\|? ?benchmark +\|? ?time/iter \(avg\))",
     "runtime benches", kConvertRemedy},
    {"mitata", R"(benchmark +(?:avg \(min|time \(avg\)))", "layout benchmarks",
     kConvertRemedy},
    {"Tinybench", R"(│ \(index\) │ +Task [Nn]ame)", "",
     "run the benchmarks with `vitest bench --outputJson FILE`"},
    {"Haskell's criterion", R"(time +[\d.]+ \S?s +\([\d.]+ \S?s \.\. )", "",
     "run it with `--junit FILE`"},
    {"PHPBench", R"(PHPBench \(|<phpbench )", "", kConvertRemedy},
    {"k6", R"(http_req_duration\.+: )", "metrics root_group", kConvertRemedy},
    {"wrk", "Thread Stats +Avg +Stdev", "",
     R"(pass `--pattern 'Requests/sec: +(?P<value>\S+)' --unit 1/s`)"},
    {"fio", R"(fio-\d+\.\d+$)", "disk_util jobs", kConvertRemedy},
    {"iperf3", R"(\[ ID\] Interval +Transfer)", "start intervals end",
     kConvertRemedy},
    {"dotnet test",
     R"((?:Passed|Failed)! +- Failed: |<test-run |<assemblies[ >])", "",
     "run it with `--logger trx`"},
    {"GoogleTest", R"(\[=+\] Running \d+ tests? )", "tests testsuites",
     "run it with `--gtest_output=xml:FILE`"},
    {"CTest", R"(Total Test time \(real\))", "",
     "run it with `--output-junit FILE`"},
    {"Jest or Vitest", "", "numTotalTests testResults",
     "run it with `--reporters=jest-junit` or `--reporter=junit`"},
    {"pytest", "=+ test session starts =", "",
     "run it with `--junitxml FILE`, or `--benchmark-json FILE` for "
     "benchmarks"},
    {"go test", R"(ok +\t\S+\t(?:[\d.]+s|\(cached\)))", "",
     "run it with `-bench .` for benchmarks, or `-json` for the tests' times"},
    {"the shell's time", R"(real\s+\d+m[\d.,]+s$)", "",
     "use `/usr/bin/time -v`"},
    {"console.time", R"(\w+(?: \w+)?: \d+\.\d{1,3}ms$)", "",
     R"(pass `--pattern '^(?P<name>.+): (?P<value>[\d.]+m?s)$'`)"},
};

// Each alternative is a group, whose number is its report's index plus one.
const RE2& UnreadLines() {
  static const RE2& pattern = *new RE2(absl::StrJoin(
      kUnreadReports, "|", [](std::string* all, const UnreadReport& report) {
        // No line that is looked at is empty.
        absl::StrAppend(all, "(", report.line.empty() ? "$" : report.line, ")");
      }));
  return pattern;
}

void HintAtReport(size_t index, int64_t line, Collector& out) {
  const UnreadReport& report = kUnreadReports[index];
  out.Hint(line,
           absl::StrCat("this report of ", report.tool, " is not read, so ",
                        report.remedy),
           std::numeric_limits<int64_t>::max() - static_cast<int64_t>(index));
}

}  // namespace

void HintAtToolFlag(const Line& line, Collector& out) {
  const re2::StringPiece text = Piece(line.trimmed);
  const auto match = [text](re2::StringPiece* groups, int count) {
    return UnreadLines().Match(text, 0, text.size(), RE2::ANCHOR_START, groups,
                               count);
  };
  // Matching is much quicker without groups.
  if (text.empty() || !match(nullptr, 0)) return;
  std::vector<re2::StringPiece> groups(std::size(kUnreadReports) + 1);
  match(groups.data(), static_cast<int>(groups.size()));
  for (size_t i = 1; i < groups.size(); ++i) {
    if (!groups[i].empty()) return HintAtReport(i - 1, line.number, out);
  }
}

void HintAtToolFlag(const Json& root, Collector& out) {
  const Json& object = root.is_array() ? root.first() : root;
  for (size_t i = 0; i < std::size(kUnreadReports); ++i) {
    bool has_all = !kUnreadReports[i].keys.empty();
    for (const absl::string_view key :
         absl::StrSplit(kUnreadReports[i].keys, ' ')) {
      has_all = has_all && object.Has(key);
    }
    if (has_all) return HintAtReport(i, root.line(), out);
  }
}

}  // namespace benchwatch::formats
