// Benchmark.js: the line that String(event.target) gives for each benchmark.
#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/match.h"
#include "core/formats/readers/crash_watch.h"
#include "core/formats/registry.h"
#include "core/formats/syntax/affixes.h"
#include "core/formats/syntax/match.h"
#include "core/formats/syntax/numbers.h"

namespace benchwatch::formats {
namespace {

class BenchmarkJsReader : public Reader {
 public:
  using Reader::Reader;

  void Read(const Line& line) override {
    if (HasSuffix(line.trimmed, " sampled)") && ReadResult(line)) return;
    if (crash_.Sees(line)) {
      Fail(out().NameOr("node"), line.trimmed);
    } else if (!ReadError(line)) {
      early_errors_.clear();
      if (line.number == last_result_line_ + 1 &&
          absl::StrContains(line.trimmed, ':')) {
        doubtful_ = std::string(line.trimmed);
      }
    }
  }

 private:
  Name TakeName(const std::string& benchmark) {
    return names_.Take(
        {.benchmark = benchmark, .metric = "throughput", .unit = "ops/s"});
  }

  void Fail(const std::string& benchmark, absl::string_view output) {
    out().AddOutcome(TakeName(benchmark), v1::STATUS_FAILED, output);
  }

  bool ReadResult(const Line& line) {
    static const LazyRE2 kResult = {
        R"((.+?) +x +([\d,.]+|Infinity|NaN) ops/sec \S+% \((\d+) runs? sampled\))"};
    std::string benchmark, rate, samples;
    if (!Matches(line.trimmed, kResult, &benchmark, &rate, &samples)) {
      return false;
    }
    for (const auto& [name, output] : std::exchange(early_errors_, {})) {
      Fail(name, output);
    }
    if (!doubtful_.empty() && line.number == last_result_line_ + 2) {
      out().Warn(line.number - 1, "skipped what may be a benchmark's error",
                 doubtful_);
    }
    if (samples == "0") {
      Fail(benchmark, line.trimmed);
    } else {
      out().AddSummary(TakeName(benchmark),
                       {GroupedToDouble(rate), line.number});
    }
    doubtful_.clear();
    last_result_line_ = line.number;
    crash_.NoteReport(line);
    return true;
  }

  // An error is printed as "name: " and the error's properties, of which there
  // are mostly none. Other programs print such lines too, so they count only
  // next to a result.
  bool ReadError(const Line& line) {
    static const LazyRE2 kError = {
        R"( *(\S.*?): (?:(?:name|message|code|errno|generatedMessage): .*|\w*Error\b.*)?)"};
    constexpr size_t kMostEarlyErrors = 1000;
    const bool follows = line.number == last_result_line_ + 1;
    std::string benchmark;
    if (!(follows || HasSuffix(line.text, ": ")) ||
        !Matches(line.text, kError, &benchmark)) {
      return false;
    }
    if (follows) {
      Fail(benchmark, line.trimmed);
      last_result_line_ = line.number;
    } else if (early_errors_.size() < kMostEarlyErrors) {
      early_errors_.emplace_back(benchmark, line.trimmed);
    }
    return true;
  }

  DistinctNames names_;
  int64_t last_result_line_ = -1;
  // The errors on the last lines, if no result came before them.
  std::vector<std::pair<std::string, std::string>> early_errors_;
  // The line after the last result, which may be an error or a heading.
  std::string doubtful_;
  CrashWatch crash_;
};

}  // namespace

const LogFormat kBenchmarkJs = {"benchmarkjs", MakeReader<BenchmarkJsReader>};

}  // namespace benchwatch::formats
