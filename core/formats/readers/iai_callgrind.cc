// The text of Gungraun, of iai-callgrind (its earlier name) and of iai: a
// benchmark's path, and then rows of "Metric: new|old (change)".
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <utility>

#include "absl/algorithm/container.h"
#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "core/formats/readers/cargo_log.h"
#include "core/formats/registry.h"
#include "core/formats/syntax/affixes.h"
#include "core/formats/syntax/match.h"
#include "core/formats/syntax/numbers.h"

namespace benchwatch::formats {
namespace {

// "Estimated Cycles" as "estimated_cycles". The last level of the cache was
// called L2 at first.
std::string CallgrindMetric(absl::string_view label) {
  static const LazyRE2 kGap = {"[^a-z0-9]+"};
  std::string metric = absl::AsciiStrToLower(label);
  RE2::GlobalReplace(&metric, *kGap, "_");
  return metric == "l2_hits" ? "ll_hits" : metric;
}

bool IsInRustName(char c) { return absl::ascii_isalnum(c) || c == '_'; }

class IaiCallgrindReader : public Reader {
 public:
  using Reader::Reader;

  void Read(const Line& line) override {
    const absl::string_view text = line.trimmed;
    if (text.empty()) return;
    const bool indented = !heading_.benchmark.empty() &&
                          (line.indent > heading_indent_ || text[0] == '|');
    if (IsCallgrindRunnerError(text) || IsCargoBenchFailure(text)) {
      in_use_ |= IsCallgrindRunnerError(text);
      if (!FailRunning(text) && IsCallgrindRunnerError(text)) {
        error_ = std::string(text);
      } else if (IsCargoBenchFailure(text)) {
        error_.clear();
      }
    } else if (indented) {
      ReadIndented(line);
    } else {
      ReadHeading(line);
    }
    cargo_.Read(text);
  }

  void Finish() override {
    if (heading_line_ == last_line_) {
      FailRunning("the log ends before the benchmark does");
    }
    if (!error_.empty()) {
      out().AddOutcome(
          {.benchmark = "cargo bench", .metric = "time", .unit = "s"},
          v1::STATUS_FAILED, error_);
    }
    out().GateWhereNothingDoes();
  }

 private:
  // The arguments after the id are left out, as they are cut and often change.
  void ReadHeading(const Line& line) {
    static const LazyRE2 kPath = {
        R"((\w+)::(\w+(?:::\w+)*)(?:( \w+)(?::.*)?| .*)?)"};
    const absl::string_view text = line.trimmed;
    last_line_ = line.number;
    std::string target, path, id;
    const size_t word_end =
        absl::c_find_if_not(text, IsInRustName) - text.begin();
    if (HasPrefix(text.substr(word_end), "::") &&
        Matches(text, kPath, &target, &path, &id)) {
      Start({.suite = target, .benchmark = path + id}, line);
    } else if ((heading_.suite.empty() || name_) && word_end == text.size()) {
      // iai prints only the function's name.
      Start({.benchmark = std::string(text)}, line);
    } else if (HasPrefix(text, "Running ") ||
               (in_use_ && absl::StrContains(text, " result: "))) {
      Start({}, line);
    }
  }

  void Start(Name heading, const Line& line) {
    heading_ = std::move(heading);
    heading_line_ = line.number;
    heading_indent_ = line.indent;
    name_.reset();
    tool_.clear();
    skips_rest_ = skips_part_ = false;
  }

  void ReadIndented(const Line& line) {
    static const LazyRE2 kTool = {"=+ ([A-Z]+) =+"};
    absl::string_view text = line.trimmed;
    last_line_ = line.number;
    // With `show_grid`, rows start with "| ", and headings with "|=" or "|-".
    if (absl::ConsumePrefix(&text, "|")) {
      text = absl::StripLeadingAsciiWhitespace(absl::StripPrefix(text, "-"));
    }
    if (HasPrefix(text, "Running ")) {
      Start({}, line);
    } else if (HasPrefix(text, "Comparison with ")) {
      skips_rest_ = true;
    } else if (HasPrefix(text, "## ")) {
      // Each thread and process may be listed before their total.
      skips_part_ = text != "## Total";
    } else if (HasPrefix(text, "==") && Matches(text, kTool, &tool_)) {
      absl::AsciiStrToLower(&tool_);
      if (tool_ == "callgrind") tool_.clear();
      skips_part_ = false;
    } else if (!skips_rest_ && !skips_part_) {
      ReadMetric(text, line);
    }
  }

  void ReadMetric(absl::string_view text, const Line& line) {
    static const LazyRE2 kRow = {
        R"(([A-Za-z][^:\[]*?)(?: \[(\w+)\])?: +(\d[\d.]*)(\|\S+ +\(.*| +\(.*\))?)"};
    // Early versions print no old value, which makes a row look like any text.
    const bool may_be_plain =
        plain_line_ + 1 == line.number ||
        (heading_line_ + 1 == line.number && HasPrefix(text, "Instructions:"));
    std::string label, unit, digits, rest;
    if (!(may_be_plain || absl::StrContains(text, '|')) ||
        !Matches(text, kRow, &label, &unit, &digits, &rest) ||
        label == "Baselines") {
      return;
    }
    if (!HasPrefix(rest, "|")) {
      if (!may_be_plain) return;
      plain_line_ = line.number;
    } else if (heading_.suite.empty()) {
      return;
    }
    AddMetric(CallgrindMetric(label), unit, {ToDouble(digits), line.number});
  }

  void AddMetric(const std::string& metric, const std::string& unit,
                 Number number) {
    in_use_ = true;
    if (!name_) name_ = cargo_.TakeName(heading_);
    const bool is_share = HasSuffix(metric, "_rate");
    Name name = name_->Auxiliary(
        tool_.empty() ? metric : absl::StrCat(tool_, "_", metric),
        !unit.empty()                ? unit
        : is_share                   ? "%"
        : HasSuffix(metric, "bytes") ? "B"
                                     : "count",
        HasSuffix(metric, "hit_rate") ? v1::DIRECTION_HIGHER_IS_BETTER
                                      : v1::DIRECTION_LOWER_IS_BETTER);
    name.auxiliary =
        name.metric != "instructions" && name.metric != "estimated_cycles";
    if (name.metric == "instructions" && number.value == 0) {
      out().AddOutcome(name, v1::STATUS_FAILED,
                       "Callgrind counted nothing, as happens when the "
                       "program's symbols are stripped");
      skips_rest_ = true;
      return;
    }
    out().AddSummary(name, number);
  }

  // A benchmark's heading is printed before it runs.
  bool FailRunning(absl::string_view output) {
    if (!in_use_ || heading_.suite.empty() || name_) return false;
    name_ = cargo_.TakeName(heading_);
    name_->metric = "instructions";
    name_->unit = "count";
    out().AddOutcome(*name_, v1::STATUS_FAILED, output);
    cargo_.NoteFailure();
    return true;
  }

  CargoLog cargo_{kIaiCallgrind, out()};
  // True once the log is known to be of one of these tools.
  bool in_use_ = false;
  // The last line that may be a heading, and its name once it has a result.
  Name heading_;
  std::optional<Name> name_;
  int64_t heading_line_ = -1;
  size_t heading_indent_ = 0;
  // The last row without an old value.
  int64_t plain_line_ = -1;
  int64_t last_line_ = 0;
  // Valgrind's tool, unless it is Callgrind.
  std::string tool_;
  // The rows up to the next benchmark, or up to the total, are not results.
  bool skips_rest_ = false;
  bool skips_part_ = false;
  // The runner's error, if neither a benchmark nor cargo has accounted for it.
  std::string error_;
};

}  // namespace

const LogFormat kIaiCallgrind = {"iai-callgrind",
                                 MakeReader<IaiCallgrindReader>};

}  // namespace benchwatch::formats
