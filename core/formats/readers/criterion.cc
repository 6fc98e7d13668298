// Criterion.rs's text. Of "[low estimate high]", the estimate is the result.
#include <string>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/strip.h"
#include "core/formats/readers/cargo_log.h"
#include "core/formats/registry.h"
#include "core/formats/syntax/match.h"
#include "core/formats/syntax/numbers.h"

namespace benchwatch::formats {
namespace {

// Windows consoles garble the micro sign in several ways.
std::string CriterionTimeUnit(const std::string& unit) {
  return absl::ascii_isalpha(unit[0]) || unit.back() != 's' ? unit : "us";
}

class CriterionReader : public Reader {
 public:
  using Reader::Reader;

  void Read(const Line& line) override {
    absl::string_view text = line.trimmed;
    if (text.empty() || (text.back() == ']' && ReadEstimate(line))) return;
    if (!running_.empty() && (absl::StrContains(text, " panicked at ") ||
                              IsCargoBenchFailure(text))) {
      FailRunning(text);
    }
    cargo_.Read(text);
    if (absl::ConsumePrefix(&text, "Benchmarking ")) {
      const size_t end = text.rfind(": Warming up for ");
      if (end != text.npos) running_ = std::string(text.substr(0, end));
      if (absl::EndsWith(text, ": Analyzing")) running_.clear();
      // Progress goes to another stream, and may come between name and result.
      return;
    }
    previous_.assign(text.data(), text.size());
  }

  void Finish() override {
    if (!running_.empty())
      FailRunning("the log ends before the benchmark does");
  }

 private:
  void FailRunning(absl::string_view output) {
    Name name = cargo_.TakeName(std::exchange(running_, {}));
    name.unit = "s";
    out().AddOutcome(name, v1::STATUS_FAILED, output);
    cargo_.NoteFailure();
  }

  bool ReadEstimate(const Line& line) {
    static const LazyRE2 kEstimate = {
        R"((?:(.*?) +)?(time|thrpt): +\[ *\S+ +[^\s%]+ +(\S+) +([^\s%]+) +\S+ +[^\s%]+\])"};
    std::string benchmark;
    std::string kind;
    std::string value;
    std::string unit;
    if (!Matches(line.trimmed, kEstimate, &benchmark, &kind, &value, &unit)) {
      return false;
    }
    const Number number{ToDouble(value), line.number};
    if (kind == "thrpt") {
      if (!last_.benchmark.empty()) AddThroughput(number, unit);
      return true;
    }
    // A long name stands on a line of its own.
    if (benchmark.empty()) benchmark = previous_;
    if (benchmark.empty()) {
      last_ = {};
      out().Warn(line.number, "skipped a result that has no name");
    } else {
      last_ = cargo_.TakeName(benchmark);
      last_.unit = CriterionTimeUnit(unit);
      out().AddSummary(last_, number);
    }
    running_.clear();
    previous_.clear();
    return true;
  }

  void AddThroughput(Number rate, absl::string_view unit) {
    // The prefix changes with the value, which must not split the series.
    const bool bits = absl::ConsumeSuffix(&unit, "b/s");
    if (bits || absl::ConsumeSuffix(&unit, "elem/s")) {
      rate.value *= PrefixFactor(unit);
      if (bits) rate.value /= 8;
      unit = bits ? "B/s" : "1/s";
    }
    out().AddSummary(last_.Auxiliary("throughput", unit), rate);
  }

  CargoLog cargo_{kCriterion, out()};
  std::string previous_;
  std::string running_;
  Name last_;
};

}  // namespace

const LogFormat kCriterion = {"criterion", MakeReader<CriterionReader>};

}  // namespace benchwatch::formats
