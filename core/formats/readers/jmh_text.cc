// JMH's log, which alone shows the benchmarks that failed. The table at its end
// shortens names, so the iterations are read instead.
#include <cmath>
#include <string>
#include <utility>

#include "absl/strings/match.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "core/formats/readers/jmh.h"
#include "core/formats/registry.h"
#include "core/formats/syntax/affixes.h"
#include "core/formats/syntax/match.h"
#include "core/formats/syntax/numbers.h"

namespace benchwatch::formats {
namespace {

std::string JmhMode(absl::string_view description) {
  if (HasPrefix(description, "Throughput")) return "thrpt";
  if (HasPrefix(description, "Average")) return "avgt";
  return HasPrefix(description, "Sampling") ? "sample" : "ss";
}

// JMH writes its locale's decimal mark, and groups no digits.
Number JmhNumber(const std::string& text, int64_t line) {
  return {ToDouble(absl::StrReplaceAll(text, {{",", "."}})), line};
}

class JmhTextReader : public Reader {
 public:
  using Reader::Reader;

  void Read(const Line& line) override {
    absl::string_view text = line.trimmed;
    if (absl::ConsumePrefix(&text, "# ")) return ReadHeading(text);
    if (name_.benchmark.empty()) return;
    if (text == "<failure>" || HasPrefix(text, "<forked VM failed") ||
        HasPrefix(text, "<failed to invoke the VM") ||
        HasSuffix(text, ": <failure>")) {
      Fail(text);
    } else if (HasPrefix(text, "Result ")) {
      running_ = measuring_ = false;
    } else if (HasPrefix(text, "Iteration ") || awaits_score_) {
      ReadScore(line);
    } else if (measuring_ && absl::StrContains(text, kJmhAllocation)) {
      ReadAllocation(line);
    }
  }

  void Finish() override {
    if (running_) Fail("the log ends before the benchmark does");
  }

 private:
  void ReadHeading(absl::string_view text) {
    if (absl::ConsumePrefix(&text, "Benchmark mode: ")) {
      Finish();
      mode_ = JmhMode(text);
    } else if (absl::ConsumePrefix(&text, "Threads: ")) {
      threads_ = std::string(text.substr(0, text.find(' ')));
    } else if (!mode_.empty() && absl::ConsumePrefix(&text, "Benchmark: ")) {
      name_ = {.benchmark = std::string(text),
               .metric = "score",
               .unit = mode_ == "thrpt" ? "ops/s" : "s/op"};
      running_ = failed_ = false;
    } else if (absl::ConsumePrefix(&text, "Parameters: (")) {
      ReadParameters(absl::StripSuffix(text, ")"));
    } else if (HasPrefix(text, "Fork: ") && !name_.benchmark.empty()) {
      StartFork();
    } else if (HasPrefix(text, "Warmup Iteration")) {
      measuring_ = awaits_score_ = false;
      if (running_ && HasSuffix(text, "<failure>")) Fail("<failure>");
    } else if (HasPrefix(text, "Run complete")) {
      Finish();
      name_ = {};
    }
  }

  // A value may hold ", " itself.
  void ReadParameters(absl::string_view text) {
    static const LazyRE2 kParameter = {R"(([\w$]+) = ?(.*))"};
    std::string key;
    std::string value;
    for (const absl::string_view piece : absl::StrSplit(text, ", ")) {
      if (Matches(piece, kParameter, &key, &value)) {
        name_.parameters[key] = value;
      } else if (!key.empty()) {
        name_.parameters[key] += ", " + std::string(piece);
      }
    }
  }

  void StartFork() {
    score_ = name_;
    AddJmhSettings(mode_, threads_, score_);
    running_ = !failed_;
    out().EndTrials();
  }

  // What the benchmark prints comes between "Iteration 1:" and its score.
  void ReadScore(const Line& line) {
    static const LazyRE2 kScore = {
        R"((?:Iteration +\d+: )?(\d+[.,]\d+|≈ \S+)(?: \S+%\) \S+)? (ops/\w+|\w+/op))"};
    std::string value;
    measuring_ = running_;
    awaits_score_ = running_ && !Matches(line.trimmed, kScore, &value, &unit_);
    if (!running_ || awaits_score_) return;
    score_.unit = name_.unit = unit_;
    out().AddSample(score_, JmhNumber(value, line.number));
  }

  // Too small a figure to print, such as "≈ 10⁻⁴", is no allocation.
  void ReadAllocation(const Line& line) {
    static const LazyRE2 kBytes = {R"(norm: +(\d+[.,]\d+)?.* B/op)"};
    std::string value;
    if (!Holds(line.trimmed, kBytes, &value)) return;
    AddJmhAllocation(score_, JmhNumber("0" + value, line.number), out());
  }

  void Fail(absl::string_view output) {
    if (running_) out().AddOutcome(score_, v1::STATUS_FAILED, output);
    running_ = measuring_ = awaits_score_ = false;
    failed_ = true;
  }

  std::string mode_;
  std::string threads_;
  std::string unit_;
  // The benchmark without JMH's settings, and with them.
  Name name_;
  Name score_;
  bool running_ = false;
  bool failed_ = false;
  // Past the warm-up.
  bool measuring_ = false;
  bool awaits_score_ = false;
};

}  // namespace

const LogFormat kJmhText = {"jmh-text", MakeReader<JmhTextReader>};

}  // namespace benchwatch::formats
