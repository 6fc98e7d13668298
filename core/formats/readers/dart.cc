// Dart's benchmark_harness, which prints "Name(RunTime): 12.3 us.".
#include <string>

#include "core/formats/readers/crash_watch.h"
#include "core/formats/registry.h"
#include "core/formats/syntax/affixes.h"
#include "core/formats/syntax/match.h"
#include "core/formats/syntax/numbers.h"

namespace benchwatch::formats {
namespace {

class DartReader : public Reader {
 public:
  using Reader::Reader;

  void Read(const Line& line) override {
    static const LazyRE2 kScore = {
        // Flutter puts its tag before what a program prints.
        R"((?:I/flutter \( *\d+\): |flutter: )?(.+))"
        R"(\(RunTime\): (\S+) us\.?)"};
    const absl::string_view text = line.trimmed;
    std::string benchmark, value;
    if ((HasSuffix(text, " us.") || HasSuffix(text, " us")) &&
        Matches(text, kScore, &benchmark, &value)) {
      // Nothing says whether a repeat is of another process.
      out().AddSample(Time(benchmark), {ToDouble(value), line.number});
      crash_.NoteReport(line);
    } else if (crash_.Sees(line)) {
      out().AddOutcome(Time(out().NameOr("dart")), v1::STATUS_FAILED, text);
    }
  }

 private:
  static Name Time(const std::string& benchmark) {
    return {.benchmark = benchmark, .metric = "time", .unit = "us"};
  }

  CrashWatch crash_;
};

}  // namespace

const LogFormat kDart = {"dart", MakeReader<DartReader>};

}  // namespace benchwatch::formats
