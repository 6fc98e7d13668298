#include "core/formats/hints.h"

#include <cstdint>
#include <limits>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"

namespace benchwatch::formats {
namespace {

struct UnreadReport {
  // How its heading starts, and what else that holds.
  absl::string_view start;
  absl::string_view word;
  absl::string_view tool;
  absl::string_view flag;
};

constexpr UnreadReport kUnreadReports[] = {
    {"Benchmark ", " Score ", "JMH", "-rf json"},
    {R"("Benchmark","Mode")", "Score", "JMH", "-rf json"},
    {"Benchmark ", " CPU ", "Google Benchmark", "--benchmark_format=json"},
    {"name,iterations,", "real_time", "Google Benchmark",
     "--benchmark_format=json"},
    {"Name (time in ", "", "pytest-benchmark", "--benchmark-json FILE"},
    {"Time (mean ", "[User: ", "hyperfine", "--export-json FILE"},
    {"command,mean,", "stddev", "hyperfine", "--export-json FILE"},
    {"| Command |", "Relative", "hyperfine", "--export-json FILE"},
    {"|", " Method |", "BenchmarkDotNet", "--exporters json"},
    {"| Method ", " Mean ", "BenchmarkDotNet", "--exporters json"},
    {"Method,Job,", "Mean", "BenchmarkDotNet", "--exporters json"},
    {"Performance counter stats for ", "", "perf stat", "-x,"},
};

}  // namespace

void HintAtToolFlag(const Line& line, Collector& out) {
  if (line.trimmed.empty()) return;
  for (const auto& [start, word, tool, flag] : kUnreadReports) {
    if (line.trimmed[0] == start[0] && absl::StartsWith(line.trimmed, start) &&
        absl::StrContains(line.trimmed, word)) {
      return out.Hint(line.number,
                      absl::StrCat("this report of ", tool,
                                   " is not read, so run it with `", flag, "`"),
                      std::numeric_limits<int64_t>::max());
    }
  }
}

}  // namespace benchwatch::formats
