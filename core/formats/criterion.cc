// Criterion.rs's text. Of "[low estimate high]", the estimate is the result.
#include <string>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/strip.h"
#include "core/formats/match.h"
#include "core/formats/numbers.h"
#include "core/formats/registry.h"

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
    if (absl::ConsumePrefix(&text, "Benchmarking ")) {
      const size_t end = text.rfind(": Warming up for ");
      if (end != text.npos) running_ = std::string(text.substr(0, end));
      // Progress goes to another stream, and may come between name and result.
      return;
    }
    if (!running_.empty() && absl::StrContains(text, " panicked at ")) {
      out().AddOutcome(TimeOf(running_, "s"), v1::STATUS_FAILED, text);
      running_.clear();
    }
    previous_.assign(text.data(), text.size());
  }

 private:
  static Name TimeOf(const std::string& benchmark, const std::string& unit) {
    return {.benchmark = benchmark, .metric = "time", .unit = unit};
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
      if (!last_.empty()) AddThroughput(number, unit);
      return true;
    }
    // A long name stands on a line of its own.
    last_ = benchmark.empty() ? previous_ : benchmark;
    if (last_.empty()) {
      out().Warn(line.number, "skipped a result that has no name");
    } else {
      out().AddSummary(TimeOf(last_, CriterionTimeUnit(unit)), number);
    }
    running_.clear();
    previous_.clear();
    return true;
  }

  void AddThroughput(Number rate, absl::string_view unit) {
    if (absl::ConsumeSuffix(&unit, "elem/s")) {
      rate.value *= unit == "K"   ? 1e3
                    : unit == "M" ? 1e6
                    : unit == "G" ? 1e9
                                  : 1;
      unit = "1/s";
    }
    out().AddSummary(TimeOf(last_, "").Auxiliary("throughput", unit), rate);
  }

  std::string previous_;
  std::string running_;
  std::string last_;
};

}  // namespace

const LogFormat kCriterion = {"criterion", MakeReader<CriterionReader>};

}  // namespace benchwatch::formats
