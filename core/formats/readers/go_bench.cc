// go test -bench. The lines that -count repeats are samples of one process.
#include <cmath>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "absl/algorithm/container.h"
#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "core/formats/readers/go_names.h"
#include "core/formats/registry.h"
#include "core/formats/syntax/affixes.h"
#include "core/formats/syntax/match.h"
#include "core/formats/syntax/numbers.h"
#include "core/model/validate.h"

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

// A function's name has no dot, which the rows of JMH's table have.
bool StartsWithGoName(absl::string_view text) {
  static const LazyRE2 kName = {
      R"(^Benchmark(?:[A-Z\d_\x{80}-\x{10FFFF}][\w\x{80}-\x{10FFFF}]*(?:[-/\s]|$)|/|-\d))"};
  return HasPrefix(text, "Benchmark") && Holds(text, kName);
}

class GoBenchReader : public Reader {
 public:
  using Reader::Reader;

  void Read(const Line& line) override {
    absl::string_view text = line.trimmed;
    const bool named = StartsWithGoName(text);
    if (named) {
      running_ = std::string(text.substr(0, text.find_first_of(" \t")));
      // Go prints the name first, so that a panic lands on the same line.
      text = absl::StripLeadingAsciiWhitespace(text.substr(running_.size()));
    }
    if ((named || HasPrefix(text, "--- ")) && ReadOutcome(text)) return;
    if (ReadCrash(text)) return;
    if (named || (!running_.empty() && absl::StrContains(text, " ns/op"))) {
      ReadNumbers(line, named);
    } else if (absl::ConsumePrefix(&text, "pkg: ")) {
      EndPackageWithoutVerdict();
      package_ = std::string(text);
      in_package_ = true;
      out().EndTrials();
    } else if (HasPrefix(text, "FAIL")) {
      ReadFailedPackage(text);
    } else if (text == "PASS" || HasPrefix(text, "ok  ")) {
      EndPackage();
    } else {
      ReadMachine(text);
    }
  }

  void Finish() override {
    EndPackageWithoutVerdict();
    // Go leaves the number of processors out of most failures and skips.
    const std::string ending = endings_.size() == 1 ? *endings_.begin() : "";
    for (const auto& [package, printed, status, output] : outcomes_) {
      out().AddOutcome(
          GoTime(package,
                 absl::EndsWith(printed, ending) ? printed : printed + ending),
          status, output);
    }
    out().GateWhereNothingDoes();
  }

 private:
  struct Outcome {
    std::string package;
    std::string printed;
    v1::Status status;
    std::string output;
  };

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
    const Name time = GoTime(package_, running_);
    for (size_t i = *start; i < words.size(); i += 2) {
      out().AddSample(GoMetric(time, words[i + 1]),
                      {ToDouble(words[i]), line.number});
    }
    endings_.insert(running_.substr(time.benchmark.size()));
    crash_.clear();
    running_.clear();
  }

  void ReadMachine(absl::string_view text) {
    v1::Hardware& hardware = out().hardware();
    if (absl::ConsumePrefix(&text, "goos: ")) {
      std::string system(text);
      system[0] = absl::ascii_toupper(system[0]);
      hardware.set_kernel(system);
    } else if (absl::ConsumePrefix(&text, "goarch: ")) {
      hardware.set_architecture(std::string(text));
    } else if (!hardware.kernel().empty() && hardware.cpu_model().empty() &&
               absl::ConsumePrefix(&text, "cpu: ")) {
      hardware.set_cpu_model(std::string(text));
    }
  }

  bool ReadOutcome(absl::string_view text) {
    static const LazyRE2 kOutcome = {R"(--- (FAIL|SKIP): (Benchmark\S*))"};
    std::string outcome;
    std::string benchmark;
    if (!absl::StrContains(text, "--- ") ||
        !Holds(text, kOutcome, &outcome, &benchmark)) {
      return false;
    }
    AddOutcome(benchmark,
               outcome == "FAIL" ? v1::STATUS_FAILED : v1::STATUS_SKIPPED, "");
    return true;
  }

  bool ReadCrash(absl::string_view text) {
    // As Go's runtime and the shell tell of a signal.
    static const LazyRE2 kSignal = {
        R"(SIG[A-Z]+: .*|(?:Killed|Aborted|Segmentation fault|Terminated)(?: \(core dumped\))?)"};
    if (!HasPrefix(text, "panic: ") && !HasPrefix(text, "fatal error: ") &&
        !HasPrefix(text, "signal: ") && !Matches(text, kSignal) &&
        !HasPrefix(text, "exit status ") &&
        !HasPrefix(text, "*** Test killed")) {
      return false;
    }
    if (crash_.empty()) crash_ = std::string(text);
    // Anything but a panic may be the benchmark's own output, until Go agrees.
    if (!running_.empty() && HasPrefix(text, "panic: ")) {
      AddOutcome(running_, StatusOfCrash(), crash_);
    }
    return true;
  }

  v1::Status StatusOfCrash() const {
    const bool late = HasPrefix(crash_, "panic: test timed out") ||
                      absl::StrContains(crash_, "ran too long");
    return late ? v1::STATUS_TIMED_OUT : v1::STATUS_FAILED;
  }

  void ReadFailedPackage(absl::string_view text) {
    static const LazyRE2 kFailed = {
        R"(FAIL\s+(\S+)\s+(?:\[\w+ failed\]|\d+\.\d+s))"};
    std::string package;
    if (Matches(text, kFailed, &package)) {
      FailPackage(package, text);
    } else if (text == "FAIL" && in_package_) {
      running_.clear();
      if (crash_.empty()) crash_ = "FAIL";
    }
  }

  // Blames the benchmark that was running, else "go test", unless one of the
  // package's benchmarks has failed already.
  void FailPackage(const std::string& package, absl::string_view text) {
    const std::string output = crash_.empty() ? std::string(text) : crash_;
    if (!running_.empty()) {
      AddOutcome(running_, StatusOfCrash(), output);
    } else if (!failed_) {
      out().AddOutcome(GoTime(package, "go test"), StatusOfCrash(), output);
    }
    EndPackage();
  }

  // Only `go test` prints a verdict after a crash; a test program does not.
  void EndPackageWithoutVerdict() {
    const bool in_output =
        in_package_ || (!running_.empty() && !crash_.empty());
    if (in_output && (!running_.empty() || !crash_.empty())) {
      FailPackage(package_, "the log ends before the benchmark does");
    }
    EndPackage();
  }

  void EndPackage() {
    running_.clear();
    crash_.clear();
    in_package_ = failed_ = false;
  }

  void AddOutcome(const std::string& printed, v1::Status status,
                  const std::string& output) {
    outcomes_.push_back({package_, printed, status, output});
    if (outcomes_.size() > model::kMaxMeasurements) {
      out().Refuse(0, "failed and skipped benchmarks", model::kMaxMeasurements);
    }
    failed_ |= status != v1::STATUS_SKIPPED;
    running_.clear();
  }

  std::string package_;
  // True from a package's "pkg:" to its verdict.
  bool in_package_ = false;
  bool failed_ = false;
  // The first line that tells of a crash.
  std::string crash_;
  // The benchmark whose name has been printed, and whose numbers have not.
  std::string running_;
  // The "-8" of the results so far; empty for one processor.
  std::set<std::string> endings_;
  std::vector<Outcome> outcomes_;
};

}  // namespace

const LogFormat kGoBench = {"go-bench", MakeReader<GoBenchReader>};

}  // namespace benchwatch::formats
