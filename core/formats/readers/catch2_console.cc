// Catch2's console reporter, with and without --benchmark-no-analysis.
#include <algorithm>
#include <optional>
#include <string>
#include <utility>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "core/formats/registry.h"
#include "core/formats/syntax/match.h"
#include "core/formats/syntax/numbers.h"
#include "core/model/validate.h"

namespace benchwatch::formats {
namespace {

bool IsRuleOf(char c, absl::string_view text) {
  return text.size() >= 40 && text[0] == c &&
         text.find_first_not_of(c) == text.npos;
}

class Catch2ConsoleReader : public Reader {
 public:
  using Reader::Reader;

  void Read(const Line& line) override {
    const absl::string_view text = line.trimmed;
    if (IsRuleOf('-', text)) {
      // The rule under a table's heading does not end the table.
      in_table_ = std::exchange(in_heading_, false);
      title_ = std::exchange(block_, {});
      block_lines_ = 0;
      indent_ = line.indent;
    } else if (IsRuleOf('.', text)) {
      suite_ = title_;
      failed_ = false;
    } else if (IsRuleOf('=', text)) {
      // The report ends, and another one holds further trials.
      in_table_ = false;
      suite_.clear();
      names_ = {};
    } else if (!suite_.empty() && absl::EndsWith(text, ": FAILED:")) {
      Fail(text);
    } else if (absl::StartsWith(text, "benchmark name ") &&
               absl::StrContains(text, " samples ")) {
      in_heading_ = true;
      analysed_ = !absl::EndsWith(text, " mean");
      name_width_ = text.find(" samples ");
      wrapped_.clear();
    } else if (!in_heading_) {
      AddToBlock(line);
      if (in_table_) ReadRow(line);
    }
  }

  // A benchmark that started and has no mean took its process down.
  void Finish() override {
    if (running_) Fail("");
  }

 private:
  // How much narrower the column of names can be than its heading suggests.
  static constexpr size_t kMargin = 8;

  // Outside a benchmark, the failure is the test case's.
  void Fail(absl::string_view output) {
    if (running_ || !failed_) {
      out().AddOutcome(running_.value_or(Name{
                           .benchmark = suite_, .metric = "time", .unit = "s"}),
                       v1::STATUS_FAILED, output);
    }
    failed_ = true;
    running_.reset();
  }

  // Between two rules stand a test case and, indented, its sections.
  void AddToBlock(const Line& line) {
    constexpr int kMaxTitleLines = 20;
    if (line.trimmed.empty() || block_lines_ == kMaxTitleLines) return;
    const bool section = line.indent == indent_ + 2;
    absl::StrAppend(&block_,
                    block_lines_++ == 0 ? ""
                    : section           ? "/"
                                        : " ",
                    line.trimmed.substr(0, model::kMaxTextBytes));
  }

  void ReadRow(const Line& line) {
    static const LazyRE2 kMeans = {
        R"((?:.* )?(\d\S*) ([a-z]{1,2})(?: +\d\S* [a-z]{1,2}){2})"};
    static const LazyRE2 kStart = {R"((.*?) +\d+ +\d+ +(\S+) ([a-z]{1,2}))"};
    static const LazyRE2 kCountsAlone = {R"(\d+ +\d+ +(\S+) ([a-z]{1,2}))"};
    static const LazyRE2 kFailed = {
        R"((.*?) *(?: \d+ +\d+ +)?Benchmark failed \((.*?)\)?)"};
    std::string piece;
    std::string value;
    std::string unit;
    if (Matches(line.trimmed, kMeans, &value, &unit)) {
      // The deviations below the means have the same shape.
      if (running_) AddMean(value, unit, line.number);
    } else if (Matches(line.trimmed, kFailed, &piece, &value)) {
      if (!piece.empty()) Start(piece);
      if (running_) Fail(value);
    } else if (Matches(line.trimmed, kStart, &piece, &value, &unit)) {
      Start(piece);
      if (!analysed_) AddMean(value, unit, line.number);
    } else if (Matches(line.trimmed, kCountsAlone, &value, &unit)) {
      if (interrupted_.empty()) {
        return out().Warn(line.number, "skipped a result that has no name");
      }
      wrapped_.clear();
      Start(interrupted_);
      if (!analysed_) AddMean(value, unit, line.number);
    } else {
      ReadPieceOfName(line.trimmed);
    }
  }

  // What a benchmark prints lands between its name and its numbers.
  void ReadPieceOfName(absl::string_view text) {
    if (!text.empty() && text.size() <= name_width_) {
      if (wrapped_.size() > model::kMaxTextBytes) wrapped_.clear();
      wrapped_ = Unwrap(text);
      last_piece_size_ = text.size();
      return;
    }
    const size_t gap = text.find("  ");
    if (gap <= name_width_ && interrupted_.empty() && !running_ &&
        text.find_first_not_of(' ', gap) + kMargin >= name_width_) {
      interrupted_ = Unwrap(text.substr(0, gap));
    }
    wrapped_.clear();
  }

  // A long name wraps upward, with a hyphen where a word fills the column. If
  // the next word would have fitted, the line before was other output.
  std::string Unwrap(absl::string_view piece) const {
    const size_t word = std::min(piece.size(), piece.find(' '));
    if (wrapped_.empty() || last_piece_size_ + word + kMargin < name_width_) {
      return std::string(piece);
    }
    absl::string_view before = wrapped_;
    const bool one_word = !absl::StrContains(
        before.substr(before.size() - last_piece_size_), ' ');
    const bool hyphenated = one_word && absl::ConsumeSuffix(&before, "-");
    return absl::StrCat(before, hyphenated ? "" : " ", piece);
  }

  void Start(const std::string& last_piece) {
    Finish();
    running_ = names_.Take({.suite = suite_,
                            .benchmark = Unwrap(last_piece),
                            .metric = "time",
                            .unit = "s"});
    wrapped_.clear();
    interrupted_.clear();
  }

  void AddMean(const std::string& value, const std::string& unit,
               int64_t line) {
    running_->unit = unit == "m" ? "min" : unit;
    out().AddSummary(*running_, {ToDouble(value), line});
    running_.reset();
    wrapped_.clear();
  }

  std::string block_;
  int block_lines_ = 0;
  size_t indent_ = 0;
  std::string title_;
  std::string suite_;
  bool in_heading_ = false;
  bool in_table_ = false;
  bool analysed_ = true;
  size_t name_width_ = 0;
  std::string wrapped_;
  size_t last_piece_size_ = 0;
  std::string interrupted_;
  std::optional<Name> running_;
  DistinctNames names_;
  // Whether the current test case has a failure on record.
  bool failed_ = false;
};

}  // namespace

const LogFormat kCatch2Console = {"catch2-console",
                                  MakeReader<Catch2ConsoleReader>};

}  // namespace benchwatch::formats
