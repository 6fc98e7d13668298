// go test -bench. The lines that -count repeats are samples of one process.
#include <cmath>
#include <optional>
#include <string>
#include <vector>

#include "absl/algorithm/container.h"
#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "core/formats/match.h"
#include "core/formats/numbers.h"
#include "core/formats/registry.h"

namespace benchwatch::formats {
namespace {

bool IsAllDigits(absl::string_view text) {
  return !text.empty() && absl::c_all_of(text, absl::ascii_isdigit);
}

bool IsGoNumber(absl::string_view text) {
  return !std::isnan(ToDouble(text)) || text == "NaN";
}

// Where the pairs of value and unit start, after the number of iterations.
// They are sought from the end, as the benchmark may have printed before them.
std::optional<size_t> FindGoPairs(const std::vector<absl::string_view>& words) {
  size_t start = words.size();
  while (start >= 3 && IsGoNumber(words[start - 2]) &&
         !IsGoNumber(words[start - 1])) {
    start -= 2;
  }
  if (start == words.size() || !IsAllDigits(words[start - 1])) return {};
  return start;
}

// The "-8" of "BenchmarkSort-8", or nothing.
absl::string_view TrailingNumber(absl::string_view name) {
  const size_t dash = name.rfind('-');
  return dash != name.npos && IsAllDigits(name.substr(dash + 1))
             ? name.substr(dash)
             : "";
}

Name GoMetric(const Name& time, absl::string_view unit) {
  if (unit == "ns/op") return time;
  if (unit == "MB/s") return time.Auxiliary("throughput", unit);
  if (unit == "B/op") return time.Auxiliary("allocated_bytes", unit);
  return time.Auxiliary(unit == "allocs/op" ? "allocations" : unit, unit);
}

class GoBenchReader : public Reader {
 public:
  using Reader::Reader;

  void Read(const Line& line) override {
    absl::string_view text = line.trimmed;
    const bool named = absl::StartsWith(text, "Benchmark") && text.size() > 9 &&
                       text[9] != ' ' && !absl::ascii_islower(text[9]);
    if (named)
      running_ = std::string(text.substr(0, text.find_first_of(" \t")));
    if ((named || absl::StartsWith(text, "--- ")) && ReadOutcome(text)) return;
    if (named || (!running_.empty() && absl::StrContains(text, " ns/op"))) {
      ReadNumbers(line, named);
    } else if (absl::ConsumePrefix(&text, "pkg: ")) {
      package_ = std::string(text);
      out().EndTrials();
    } else if (!running_.empty()) {
      ReadEnd(text);
    }
  }

  // Go appends the number of processors unless it is 1, and a name can end in
  // a number too. Only an ending that all names share is taken for the former.
  void Finish() override {
    if (!shared_ending_) return;
    for (v1::Run& run : out().runs()) {
      for (v1::Measurement& measurement : *run.mutable_measurements()) {
        measurement.set_benchmark(std::string(
            absl::StripSuffix(measurement.benchmark(), *shared_ending_)));
      }
    }
  }

 private:
  Name TimeOf(const std::string& benchmark) const {
    return {.suite = package_,
            .benchmark = benchmark,
            .metric = "time",
            .unit = "ns/op"};
  }

  void NoteEnding() {
    const absl::string_view ending = TrailingNumber(running_);
    if (!shared_ending_) shared_ending_ = std::string(ending);
    if (*shared_ending_ != ending) shared_ending_->clear();
  }

  void ReadNumbers(const Line& line, bool named) {
    const std::vector<absl::string_view> words =
        absl::StrSplit(line.trimmed, absl::ByAnyChar(" \t"), absl::SkipEmpty());
    const std::optional<size_t> start = FindGoPairs(words);
    const bool has_time = absl::c_linear_search(words, "ns/op");
    if (!start || !(has_time || (named && *start == 2))) {
      if (has_time)
        out().Warn(line.number, "skipped a garbled result", running_);
      return;
    }
    const Name time = TimeOf(running_);
    for (size_t i = *start; i < words.size(); i += 2) {
      out().AddSample(GoMetric(time, words[i + 1]),
                      {ToDouble(words[i]), line.number});
    }
    NoteEnding();
    running_.clear();
  }

  bool ReadOutcome(absl::string_view text) {
    static const LazyRE2 kOutcome = {R"(--- (FAIL|SKIP): (Benchmark\S*))"};
    std::string outcome;
    std::string benchmark;
    if (!absl::StrContains(text, "--- ") ||
        !Holds(text, kOutcome, &outcome, &benchmark)) {
      return false;
    }
    out().AddOutcome(TimeOf(benchmark), outcome == "FAIL" ? v1::STATUS_FAILED
                                                          : v1::STATUS_SKIPPED);
    running_.clear();
    return true;
  }

  void ReadEnd(absl::string_view text) {
    if (absl::StartsWith(text, "panic: ") ||
        absl::StartsWith(text, "*** Test killed")) {
      const bool late = absl::StartsWith(text, "panic: test timed out") ||
                        absl::StrContains(text, "ran too long");
      out().AddOutcome(TimeOf(running_),
                       late ? v1::STATUS_TIMED_OUT : v1::STATUS_FAILED, text);
      running_.clear();
    } else if (text == "PASS" || text == "FAIL") {
      running_.clear();
    }
  }

  std::string package_;
  // The benchmark whose name has been printed, and whose numbers have not.
  std::string running_;
  std::optional<std::string> shared_ending_;
};

}  // namespace

const LogFormat kGoBench = {"go-bench", MakeReader<GoBenchReader>};

}  // namespace benchwatch::formats
