// Rust's cargo bench with #[bench], and Criterion's --output-format bencher.
#include <string>
#include <vector>

#include "absl/strings/match.h"
#include "core/formats/readers/cargo_log.h"
#include "core/formats/registry.h"
#include "core/formats/syntax/affixes.h"
#include "core/formats/syntax/match.h"
#include "core/formats/syntax/numbers.h"
#include "core/model/validate.h"

namespace benchwatch::formats {
namespace {

class LibtestReader : public Reader {
 public:
  using Reader::Reader;

  void Read(const Line& line) override {
    static const LazyRE2 kTest = {R"(test (.+?) +\.\.\.(?: +(.*))?)"};
    const absl::string_view text = line.trimmed;
    if (IsCargoBenchFailure(text)) {
      runs_benchmarks_ = true;
      if (!running_.empty()) FailRunning();
    }
    std::string rest;
    if (cargo_.Read(text)) return;
    if (HasPrefix(text, "test result: ")) {
      running_.clear();
    } else if (HasPrefix(text, "test ") &&
               Matches(text, kTest, &running_, &rest)) {
      ReadResult(rest, line.number);
    } else if (!running_.empty()) {
      // What the benchmark prints comes between its name and its result.
      ReadResult(text, line.number);
    }
  }

  // cargo test prints the same failures, but they are no benchmarks' then.
  void Finish() override {
    if (!running_.empty() && out().HasResults()) FailRunning();
    if (!out().HasResults() && has_passed_test_ && !runs_benchmarks_) return;
    for (const Name& name : failures_)
      out().AddOutcome(name, v1::STATUS_FAILED);
  }

 private:
  void ReadResult(absl::string_view text, int64_t line) {
    static const LazyRE2 kBench = {
        R"(bench: +(\S+) (\S+)/iter(?: \([^)]*\))?(?: = ([\d,.]+) MB/s)?)"};
    std::string time;
    std::string unit;
    std::string rate;
    if (text == "ok" || HasPrefix(text, "ok <")) {
      has_passed_test_ = true;
    } else if (text == "FAILED") {
      FailRunning();
    } else if (text == "ignored" || HasPrefix(text, "ignored, ")) {
      // cargo bench lists every ordinary test so.
    } else if (!absl::StrContains(text, "bench: ")) {
      return;
    } else if (Holds(text, kBench, &time, &unit, &rate)) {
      Name name = cargo_.TakeName(running_);
      name.unit = unit;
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

  void FailRunning() {
    cargo_.NoteFailure();
    // Past that, this is either no benchmarks' log, or refused in the end.
    if (failures_.size() <= model::kMaxMeasurements) {
      failures_.push_back(cargo_.TakeName(running_));
      failures_.back().unit = "ns";
    }
    running_.clear();
  }

  CargoLog cargo_{kLibtest, out()};
  std::string running_;
  std::vector<Name> failures_;
  bool has_passed_test_ = false;
  bool runs_benchmarks_ = false;
};

}  // namespace

const LogFormat kLibtest = {"rust-libtest", MakeReader<LibtestReader>};

}  // namespace benchwatch::formats
