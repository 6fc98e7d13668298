// Catch2's console reporter, with and without --benchmark-no-analysis.
#include <optional>
#include <string>
#include <utility>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "core/formats/match.h"
#include "core/formats/numbers.h"
#include "core/formats/registry.h"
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
      indent_ = text.data() - line.text.data();
    } else if (IsRuleOf('.', text)) {
      suite_ = title_;
    } else if (IsRuleOf('=', text)) {
      in_table_ = false;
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
    if (running_) out().AddOutcome(*running_, v1::STATUS_FAILED);
    running_.reset();
  }

 private:
  // Between two rules stand a test case and, indented, its sections.
  void AddToBlock(const Line& line) {
    constexpr int kMaxTitleLines = 20;
    if (line.trimmed.empty() || block_lines_ == kMaxTitleLines) return;
    const bool section = line.trimmed.data() - line.text.data() == indent_ + 2;
    absl::StrAppend(&block_,
                    block_lines_++ == 0 ? ""
                    : section           ? "/"
                                        : " ",
                    line.trimmed.substr(0, model::kMaxTextBytes));
  }

  void ReadRow(const Line& line) {
    static const LazyRE2 kMeans = {
        R"((\S+) ([a-z]{1,2}) +\S+ [a-z]{1,2} +\S+ [a-z]{1,2})"};
    static const LazyRE2 kStart = {R"((.*?) +\d+ +\d+ +(\S+) ([a-z]{1,2}))"};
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
      if (running_) out().AddOutcome(*running_, v1::STATUS_FAILED, value);
      running_.reset();
    } else if (Matches(line.trimmed, kStart, &piece, &value, &unit)) {
      Start(piece);
      if (!analysed_) AddMean(value, unit, line.number);
    } else if (line.trimmed.empty() || line.trimmed.size() > name_width_) {
      wrapped_.clear();
    } else if (wrapped_.size() < model::kMaxTextBytes) {
      AddPieceOfName(line.trimmed);
    }
  }

  // A long name wraps upward, with a hyphen where a word fills the column.
  void AddPieceOfName(absl::string_view piece) {
    const bool hyphenated = piece.back() == '-' &&
                            piece.size() + 3 >= name_width_ &&
                            !absl::StrContains(piece, ' ');
    absl::StrAppend(&wrapped_, piece.substr(0, piece.size() - hyphenated),
                    hyphenated ? "" : " ");
  }

  void Start(const std::string& last_piece) {
    Finish();
    running_ = {.suite = suite_,
                .benchmark = std::exchange(wrapped_, {}) + last_piece,
                .metric = "time",
                .unit = "s"};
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
  ptrdiff_t indent_ = 0;
  std::string title_;
  std::string suite_;
  bool in_heading_ = false;
  bool in_table_ = false;
  bool analysed_ = true;
  size_t name_width_ = 0;
  std::string wrapped_;
  std::optional<Name> running_;
};

}  // namespace

const LogFormat kCatch2Console = {"catch2-console",
                                  MakeReader<Catch2ConsoleReader>};

}  // namespace benchwatch::formats
