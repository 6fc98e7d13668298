// perf stat -x, with a comma, semicolon, tab or bar between the fields.
#include <iterator>
#include <string>

#include "absl/algorithm/container.h"
#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_replace.h"
#include "core/formats/match.h"
#include "core/formats/numbers.h"
#include "core/formats/registry.h"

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

// The event that gates is the first of these that was counted.
size_t PerfGatingRank(absl::string_view event) {
  constexpr absl::string_view kEvents[] = {
      "duration_time", "task-clock", "cpu-clock", "cycles", "instructions"};
  return absl::c_find_if(kEvents,
                         [&](absl::string_view known) {
                           return absl::StrContains(event, known) &&
                                  !absl::StrContains(event, "stalled");
                         }) -
         std::begin(kEvents);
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
              .direction = v1::DIRECTION_LOWER_IS_BETTER};
    if (!cpu.empty() || !group.empty()) name.parameters["cpu"] = cpu + group;
    const Number number{ToDouble(absl::StrReplaceAll(value, {{",", "."}})),
                        line.number};
    interval.empty() ? out().AddSummary(name, number)
                     : out().AddSample(name, number);
    if (gating_.empty() || PerfGatingRank(event) < PerfGatingRank(gating_)) {
      gating_ = event;
    }
  }

  void Finish() override {
    for (v1::Run& run : out().runs()) {
      for (v1::Measurement& measurement : *run.mutable_measurements()) {
        measurement.set_auxiliary(measurement.metric() != gating_);
      }
    }
  }

 private:
  std::string gating_;
};

}  // namespace

const LogFormat kPerfStat = {"perf-stat", MakeReader<PerfStatReader>};

}  // namespace benchwatch::formats
