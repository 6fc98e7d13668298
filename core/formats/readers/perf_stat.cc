// perf stat -x, with a comma, semicolon, tab or bar between the fields.
#include <string>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_replace.h"
#include "core/formats/registry.h"
#include "core/formats/syntax/match.h"
#include "core/formats/syntax/numbers.h"

namespace benchwatch::formats {
namespace {

// The locale's decimal comma is written even where commas separate the fields,
// so a row is told apart by what its fields hold, and not by splitting it.
const LazyRE2 kPerfRow = {
    R"((?:(\d+[.,]\d{9})[,;|\t])?)"                             // -I
    R"((?:(CPU\d+)[,;|\t]|([SN]\d+[-\w]*)[,;|\t]\d+[,;|\t])?)"  // -A,
                                                                // --per-core
    R"((<not \w+>|\d+(?:[.,]\d+)?)[,;|\t]([A-Za-z]*)[,;|\t])"   // value, unit
    R"((\w+/[^/\s]+/\w*|[A-Za-z_][^,;|\s]*)[,;|\t])"            // event
    R"((?:\d+[.,]\d+%[,;|\t])?)"                                // -r
    R"(\d+[,;|\t](\d{1,3})[.,]\d\d(?:[,;|\t].*)?)"};            // time counted

bool PerfEventGates(absl::string_view event) {
  static const LazyRE2 kGating = {
      R"((?:\w+/)?(?:duration_time|(?:task|cpu)-clock|(?:cpu-)?cycles|instructions)(?:[:/].*)?)"};
  return Matches(event, kGating);
}

class PerfStatReader : public Reader {
 public:
  using Reader::Reader;

  void Read(const Line& line) override {
    const absl::string_view text = line.trimmed;
    if (text.empty() ||
        !(absl::ascii_isdigit(text[0]) || absl::StrContains("<CSN", text[0]))) {
      return;
    }
    std::string interval, cpu, group, value, unit, event;
    int percent = 0;
    if (!Matches(text, kPerfRow, &interval, &cpu, &group, &value, &unit, &event,
                 &percent)) {
      return;
    }
    if (value[0] == '<') {
      return out().Warn(line.number, "skipped an event that was not counted",
                        event);
    }
    if (percent < 100) {
      out().Warn(line.number,
                 "perf scaled up an event that it counted part of the time",
                 event);
    }
    Name name{.benchmark = out().NameOr("command"),
              .metric = event,
              .unit = unit.empty() ? "count" : unit,
              .direction = v1::DIRECTION_LOWER_IS_BETTER,
              .auxiliary = !PerfEventGates(event)};
    if (!cpu.empty() || !group.empty()) name.parameters["cpu"] = cpu + group;
    const Number number{ToDouble(absl::StrReplaceAll(value, {{",", "."}})),
                        line.number};
    interval.empty() ? out().AddSummary(name, number)
                     : out().AddSample(name, number);
  }

  void Finish() override { out().GateWhereNothingDoes(); }
};

}  // namespace

const LogFormat kPerfStat = {"perf-stat", MakeReader<PerfStatReader>};

}  // namespace benchwatch::formats
