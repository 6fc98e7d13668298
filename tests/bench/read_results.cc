// Shows that logs are streamed, in linear time and little memory, and how fast
// a history is read. Exits with 1 if a log falls short.
#include <sys/resource.h>

#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <ctime>
#include <iostream>
#include <sstream>
#include <streambuf>
#include <string>
#include <utility>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "core/formats/read.h"

namespace benchwatch::formats {
namespace {

constexpr int64_t kGigabyte = 1'000'000'000;
constexpr double kMaxMegabytes = 100;
// Ten times the bytes may take this many times as long.
constexpr double kMaxGrowth = 13;

// `block` over and over, and then one result, without holding it all.
class GeneratedLog : public std::streambuf {
 public:
  GeneratedLog(std::string block, int64_t bytes)
      : block_(std::move(block)), repeats_(bytes / block_.size()) {}

 private:
  int_type underflow() override {
    if (repeats_ < 0) return traits_type::eof();
    if (repeats_-- == 0) block_ = "\nBenchmarkLast-2 \t 10\t 5 ns/op\n";
    setg(block_.data(), block_.data(), block_.data() + block_.size());
    return traits_type::to_int_type(block_[0]);
  }

  std::string block_;
  int64_t repeats_;
};

// A build's output as a CI system keeps it, with a result every 100 lines.
std::string BuildOutput() {
  std::string block;
  for (int i = 0; i < 1000; ++i) {
    absl::StrAppend(&block, "2024-01-15T10:00:00.1234567Z ");
    if (i % 100 == 0) {
      absl::StrAppend(&block, "BenchmarkCase", i, "-2 \t 10\t ", i + 5,
                      " ns/op\n");
    } else if (i % 10 == 0) {
      absl::StrAppend(&block, "\x1B[33mwarning:\x1B[0m unused {", i, "}\n");
    } else {
      absl::StrAppend(&block, "[", i, "/1000] Building CXX object src/part", i,
                      "/CMakeFiles/part.dir/file.cc.o\n");
    }
  }
  return block;
}

double CpuSecondsToRead(std::istream& input, const ReadOptions& options) {
  const std::clock_t start = std::clock();
  const absl::StatusOr<v1::Results> results =
      ReadResults(input, "generated", options);
  if (!results.ok()) {
    std::cerr << results.status() << "\n";
    std::exit(2);
  }
  return static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC;
}

bool StreamsLog(absl::string_view title, const std::string& block,
                const ReadOptions& options) {
  const auto seconds_for = [&](int64_t bytes) {
    GeneratedLog log(block, bytes);
    std::istream input(&log);
    return CpuSecondsToRead(input, options);
  };
  const double tenth = seconds_for(kGigabyte / 10);
  const double whole = seconds_for(kGigabyte);
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  const double megabytes = usage.ru_maxrss * 1024 / 1e6;
  absl::PrintF(
      "%-20s 1 GB in %4.1f s, %4.1f times 0.1 GB; peak so far %.0f MB\n", title,
      whole, whole / tenth, megabytes);
  return megabytes < kMaxMegabytes && whole / tenth < kMaxGrowth;
}

void TimeHistory(int benchmarks, int commits) {
  std::string table = "commit";
  for (int b = 0; b < benchmarks; ++b) {
    absl::StrAppend(&table, ",bench_core.Suite.time_case_", b, " [us]");
  }
  for (int c = 0; c < commits; ++c) {
    absl::StrAppend(&table, "\nc", c);
    for (int b = 0; b < benchmarks; ++b) {
      absl::StrAppend(&table, ",", 1 + b + c / 997.0);
    }
  }
  std::istringstream input(table);
  absl::PrintF("CSV of %d benchmarks and %d commits in %.2f s\n", benchmarks,
               commits, CpuSecondsToRead(input, {}));
}

bool RunReadBenchmarks() {
  const bool streamed[] = {
      StreamsLog("CI log", BuildOutput(), {}),
      StreamsLog("CI log, by pattern", BuildOutput(),
                 {.pattern = R"((?P<name>Benchmark\w+).* (?P<value>\d+) ns)"}),
      StreamsLog("one line", std::string(1 << 16, '.'), {}),
  };
  TimeHistory(150, 800);
  return std::ranges::count(streamed, false) == 0;
}

}  // namespace
}  // namespace benchwatch::formats

int main() { return benchwatch::formats::RunReadBenchmarks() ? 0 : 1; }
