// Rust's cargo bench with #[bench], and Criterion's --output-format bencher.
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/match.h"
#include "core/formats/match.h"
#include "core/formats/numbers.h"
#include "core/formats/registry.h"
#include "core/model/validate.h"

namespace benchwatch::formats {
namespace {

class LibtestReader : public Reader {
 public:
  using Reader::Reader;

  void Read(const Line& line) override {
    static const LazyRE2 kTest = {R"(test (.+?) +\.\.\.(?: +(.*))?)"};
    std::string rest;
    if (absl::StartsWith(line.trimmed, "test ") &&
        Matches(line.trimmed, kTest, &running_, &rest)) {
      ReadResult(rest, line.number);
    } else if (!running_.empty()) {
      // What the benchmark prints comes between its name and its result.
      ReadResult(line.trimmed, line.number);
    }
  }

  // cargo test prints the same outcomes, but they are no benchmarks' then.
  void Finish() override {
    if (!out().HasResults() && (has_passed_test_ || !has_failure_)) return;
    for (const auto& [test, status] : outcomes_) {
      out().AddOutcome(TimeOf(test, "ns"), status);
    }
  }

 private:
  static Name TimeOf(const std::string& test, const std::string& unit) {
    return {.benchmark = test, .metric = "time", .unit = unit};
  }

  void ReadResult(absl::string_view text, int64_t line) {
    static const LazyRE2 kBench = {
        R"(bench: +(\S+) (\S+)/iter(?: \([^)]*\))?(?: = ([\d,.]+) MB/s)?)"};
    std::string time;
    std::string unit;
    std::string rate;
    if (text == "ok" || absl::StartsWith(text, "ok <")) {
      has_passed_test_ = true;
    } else if (text == "FAILED") {
      has_failure_ = true;
      NoteOutcome(v1::STATUS_FAILED);
    } else if (text == "ignored" || absl::StartsWith(text, "ignored, ")) {
      NoteOutcome(v1::STATUS_SKIPPED);
    } else if (!absl::StrContains(text, "bench: ")) {
      return;
    } else if (Holds(text, kBench, &time, &unit, &rate)) {
      const Name name = TimeOf(running_, unit);
      out().AddSummary(name, {GroupedToDouble(time), line});
      if (!rate.empty()) {
        out().AddSummary(name.Auxiliary("throughput", "MB/s"),
                         {GroupedToDouble(rate), line});
      }
    } else {
      out().Warn(line, "skipped a garbled result", running_);
    }
    running_.clear();
  }

  void NoteOutcome(v1::Status status) {
    // Past that, this is either no benchmarks' log, or refused in the end.
    if (outcomes_.size() > model::kMaxMeasurements) return;
    outcomes_.emplace_back(running_, status);
  }

  std::string running_;
  std::vector<std::pair<std::string, v1::Status>> outcomes_;
  bool has_passed_test_ = false;
  bool has_failure_ = false;
};

}  // namespace

const LogFormat kLibtest = {"rust-libtest", MakeReader<LibtestReader>};

}  // namespace benchwatch::formats
