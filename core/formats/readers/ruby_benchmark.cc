// Ruby's Benchmark.bm, bmbm and measure: "label user system total (real)".
#include <cstdint>
#include <string>

#include "absl/strings/strip.h"
#include "core/formats/readers/crash_watch.h"
#include "core/formats/readers/ruby_exception.h"
#include "core/formats/registry.h"
#include "core/formats/syntax/affixes.h"
#include "core/formats/syntax/match.h"
#include "core/formats/syntax/numbers.h"
#include "core/model/series.h"

namespace benchwatch::formats {
namespace {

class RubyBenchmarkReader : public Reader {
 public:
  using Reader::Reader;

  void Read(const Line& line) override {
    static const LazyRE2 kHeading = {"user +system +total +real"};
    const absl::string_view text = line.trimmed;
    exception_.Read(text);
    running_.clear();
    if (HasPrefix(text, "Rehearsal ---")) {
      rehearsing_ = true;
    } else if (HasPrefix(text, "user ") && Matches(text, kHeading)) {
      rehearsing_ = false;
    } else if (!ReadRow(line)) {
      if (crash_.Sees(line)) crash_message_ = std::string(text);
      // A label is padded, and printed before its benchmark runs.
      if (line.number == last_line_ + 1 && HasSuffix(line.text, " ")) {
        running_ = std::string(absl::StripSuffix(text, ":"));
      }
      return;
    }
    last_line_ = line.number;
    crash_.NoteReport(line);
  }

  void Finish() override {
    if (last_line_ < 0) return;
    if (exception_.in_library()) crash_message_ = exception_.message();
    if (exception_.in_library() || !crash_message_.empty() || rehearsing_ ||
        !running_.empty()) {
      out().AddOutcome(TakeName(running_), v1::STATUS_FAILED,
                       crash_message_.empty()
                           ? "the log ends before the benchmark does"
                           : crash_message_);
    }
  }

 private:
  bool ReadRow(const Line& line) {
    static const LazyRE2 kRow = {
        R"((?:(.*?):? +)??(\d+\.\d{6}) +(\d+\.\d{6}) +\d+\.\d{6} \( *(\d+\.\d{6})\))"};
    // The pattern is slow, and many lines end in a bracket.
    constexpr absl::string_view kEnd = ".000000)";
    const absl::string_view text = line.trimmed;
    if (text.size() < kEnd.size() || text.back() != kEnd.back() ||
        text[text.size() - kEnd.size()] != kEnd.front()) {
      return false;
    }
    std::string label, user, system, real;
    if (!Matches(text, kRow, &label, &user, &system, &real)) {
      return false;
    }
    if (rehearsing_) return true;
    const Name wall = TakeName(label);
    out().AddSummary(wall, {ToDouble(real), line.number});
    out().AddSummary(wall.Auxiliary("user_time", "s"),
                     {ToDouble(user), line.number});
    out().AddSummary(wall.Auxiliary("system_time", "s"),
                     {ToDouble(system), line.number});
    return true;
  }

  Name TakeName(const std::string& label) {
    return names_.Take(
        {.benchmark = label.empty() ? out().NameOr("ruby") : label,
         .metric = model::kWallTime,
         .unit = "s"});
  }

  DistinctNames names_;
  // bmbm runs everything once before it counts.
  bool rehearsing_ = false;
  // That of the last heading or row.
  int64_t last_line_ = -1;
  // The label, if the last line holds nothing else.
  std::string running_;
  RubyException exception_{"/benchmark.rb:"};
  CrashWatch crash_;
  std::string crash_message_;
};

}  // namespace

const LogFormat kRubyBenchmark = {"ruby-benchmark",
                                  MakeReader<RubyBenchmarkReader>};

}  // namespace benchwatch::formats
