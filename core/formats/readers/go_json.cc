// go test -json, which is one event a line. With -bench, it wraps the text that
// go_bench.cc reads. Without, it gives the times of tests.
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "core/formats/input_limits.h"
#include "core/formats/registry.h"
#include "core/formats/syntax/affixes.h"
#include "core/formats/syntax/json.h"
#include "core/formats/syntax/match.h"
#include "core/model/validate.h"

namespace benchwatch::formats {
namespace {

struct GoEvent {
  bool EndsTestOrPackage() const {
    return action == "pass" || action == "fail" || action == "skip";
  }
  // Go prints "goos:" before a package's first benchmark.
  bool ShowsBenchmarks() const {
    return HasPrefix(test, "Benchmark") ||
           (test.empty() && (HasPrefix(output, "goos: ") ||
                             absl::StrContains(output, " ns/op")));
  }

  std::string action;
  std::string package;
  std::string test;
  std::string output;
  Number elapsed;
};

std::optional<GoEvent> ParseGoEvent(const Line& line, Collector& out) {
  if (!HasPrefix(line.trimmed, "{\"") ||
      !absl::StrContains(line.trimmed, "\"Action\":")) {
    return std::nullopt;
  }
  const absl::StatusOr<Json> json = Json::Parse(line.trimmed, line.number);
  // Events about the build have other actions, and so have other programs'
  // logs.
  static const LazyRE2 kAction = {
      "start|run|pause|cont|pass|bench|fail|output|skip"};
  if (!json.ok() || !Matches((*json)["Action"].Text(), kAction) ||
      !(json->Has("Package") || json->Has("Test") || json->Has("Output") ||
        json->Has("Elapsed"))) {
    return std::nullopt;
  }
  return GoEvent{(*json)["Action"].Text(), (*json)["Package"].Text(),
                 (*json)["Test"].Text(), (*json)["Output"].Text(),
                 json->NumberAt("Elapsed", out)};
}

class GoJsonReader : public Reader {
 public:
  using Reader::Reader;

  void Read(const Line& line) override {
    const std::optional<GoEvent> event = ParseGoEvent(line, out());
    if (!event) return;
    line_ = line.number;
    if (text_reader_ == nullptr && event->ShowsBenchmarks()) Start();
    std::string& pending = unfinished_[event->package];
    // A benchmark's name and its numbers come in separate events.
    pending += event->output;
    for (size_t end = 0; (end = pending.find('\n')) != std::string::npos;
         pending.erase(0, end + 1)) {
      Pass(absl::string_view(pending).substr(0, end));
    }
    if (pending.size() > kMaxLineBytes) pending.clear();
    if (event->test.empty() && event->EndsTestOrPackage()) {
      unfinished_.erase(event->package);
    }
  }

  void Finish() override {
    if (text_reader_ == nullptr && out().options().format == kGoJson.name) {
      Start();
    }
    if (text_reader_ == nullptr) return;
    for (const auto& [package, pending] : unfinished_) {
      Pass(pending);
      Pass("fatal error: the log ends before the package does");
      Pass(
          absl::StrCat("FAIL\t", package.empty() ? "main" : package, "\t0.0s"));
    }
    text_reader_->Finish();
  }

 private:
  void Start() {
    text_reader_ = kGoBench.make_reader(out());
    for (const std::string& failure : early_failures_) Pass(failure);
  }

  void Pass(absl::string_view text) {
    if (text_reader_ != nullptr) {
      text_reader_->Read({.number = line_,
                          .text = text,
                          .trimmed = absl::StripAsciiWhitespace(text)});
    } else if (HasPrefix(text, "FAIL\t") &&
               early_failures_.size() < model::kMaxMeasurements) {
      early_failures_.emplace_back(text);
    }
  }

  // Null until the stream turns out to have benchmarks.
  std::unique_ptr<Reader> text_reader_;
  // The verdicts of the packages that failed before that.
  std::vector<std::string> early_failures_;
  // Each package without a verdict, and the start of its next line.
  std::map<std::string, std::string> unfinished_;
  int64_t line_ = 0;
};

class GoTestsReader : public Reader {
 public:
  using Reader::Reader;

  void Read(const Line& line) override {
    if (has_benchmarks_) return;
    const std::optional<GoEvent> event = ParseGoEvent(line, out());
    if (!event) return;
    if (event->ShowsBenchmarks()) {
      has_benchmarks_ = out().options().format != kGoTests.name;
      return;
    }
    if (!event->test.empty()) {
      ReadTestEvent(*event, packages_[event->package]);
    } else if (event->EndsTestOrPackage()) {
      EndPackage(event->package, event->action == "fail");
    } else if (Package& package = packages_[event->package];
               HasPrefix(event->output, "FAIL\t")) {
      package.verdict = std::string(absl::StripAsciiWhitespace(event->output));
    }
  }

  void Finish() override {
    if (has_benchmarks_) return;
    while (!packages_.empty()) {
      EndPackage(std::string(packages_.begin()->first), /*failed=*/true);
    }
    for (const auto& [name, status, time, output] : results_) {
      // The repeats of -count share a process.
      status == v1::STATUS_OK ? out().AddSample(name, time)
                              : out().AddTest(name, status, time, output);
    }
  }

 private:
  struct Package {
    // The tests that have not ended, and the start of what each has printed.
    std::map<std::string, std::string> running;
    bool has_failed_test = false;
    std::string verdict = "the log ends before the package does";
  };

  struct Result {
    Name name;
    v1::Status status;
    Number time;
    std::string output;
  };

  void ReadTestEvent(const GoEvent& event, Package& package) {
    if (event.action == "run") package.running[event.test].clear();
    const auto test = package.running.find(event.test);
    std::string unknown;
    std::string& output =
        test == package.running.end() ? unknown : test->second;
    if (!HasPrefix(event.output, "=== ") &&
        output.size() < model::kMaxOutputBytes) {
      output += event.output;
    }
    if (!event.EndsTestOrPackage()) return;
    const bool failed = event.action == "fail";
    package.has_failed_test |= failed;
    Keep(event.package, event.test,
         failed                   ? v1::STATUS_FAILED
         : event.action == "skip" ? v1::STATUS_SKIPPED
                                  : v1::STATUS_OK,
         event.elapsed, failed ? output : "");
    package.running.erase(event.test);
  }

  // After a crash or a time-out, the tests that were running never end.
  void EndPackage(const std::string& name, bool failed) {
    const Package& package = packages_[name];
    if (failed) {
      for (const auto& [test, output] : package.running) {
        const bool late = absl::StrContains(output, "panic: test timed out");
        Keep(name, test, late ? v1::STATUS_TIMED_OUT : v1::STATUS_FAILED, {NAN},
             output);
      }
      if (package.running.empty() && !package.has_failed_test) {
        Keep(name, "go test", v1::STATUS_FAILED, {NAN}, package.verdict);
      }
    }
    packages_.erase(name);
  }

  void Keep(const std::string& package, const std::string& test,
            v1::Status status, Number time, absl::string_view output) {
    results_.push_back(
        {{.suite = package, .benchmark = test, .metric = "time", .unit = "s"},
         status,
         time,
         std::string(absl::StripAsciiWhitespace(output))});
    if (std::cmp_greater(results_.size(), kMaxEntries)) {
      out().Refuse(time.line, "tests", kMaxEntries);
    }
  }

  // The tests that run before benchmarks are not what the job measures.
  bool has_benchmarks_ = false;
  std::map<std::string, Package> packages_;
  std::vector<Result> results_;
};

}  // namespace

const LogFormat kGoJson = {"go-json", MakeReader<GoJsonReader>};
const LogFormat kGoTests = {"go-tests", MakeReader<GoTestsReader>};

}  // namespace benchwatch::formats
