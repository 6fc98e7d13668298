// The OSU micro-benchmarks, alone or inside the TAP log of a test harness.
#include <algorithm>
#include <cmath>
#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "core/formats/readers/osu_heading.h"
#include "core/formats/registry.h"
#include "core/formats/syntax/match.h"
#include "core/formats/syntax/numbers.h"
#include "core/model/validate.h"

namespace benchwatch::formats {
namespace {

class OsuReader : public Reader {
 public:
  using Reader::Reader;

  void Read(const Line& line) override {
    const absl::string_view text = line.trimmed;
    if (text.empty()) return;
    if (text[0] == '#') {
      ReadComment(line);
    } else if (absl::ascii_isdigit(text[0]) && !columns_.empty()) {
      ReadRow(line);
    } else if (absl::StartsWith(text, "ok ") ||
               absl::StartsWith(text, "not ok ")) {
      ReadVerdict(text);
    } else if (absl::StrContains(text, "run_osutest ")) {
      ReadAnnouncement(text);
    } else if (InTest()) {
      // The non-blocking barrier's heading is no comment.
      if (!title_.empty() && columns_.empty() && ReadColumns(text)) return;
      ReadNoise(line);
    }
  }

  // Ends a test that has no verdict, though a harness may have announced it.
  void Finish() override {
    const bool announced = !test_.program.empty() && !title_.empty();
    EndTest(/*failed=*/announced || LacksRows() || test_.crashed ||
            test_.timed_out);
  }

 private:
  struct Cell {
    Name name;
    Number number;
    v1::Status status;
  };

  // Only the verdict after a table may say where it ran, so its cells wait.
  struct Test {
    std::string variant;
    std::string program;
    int limit_seconds = 0;
    std::vector<Cell> cells;
    bool crashed = false;
    bool timed_out = false;
    std::string output;
  };

  bool InTest() const { return !test_.program.empty() || !title_.empty(); }

  bool LacksRows() const { return !columns_.empty() && !has_rows_; }

  void ReadComment(const Line& line) {
    const absl::string_view text = line.trimmed;
    static const LazyRE2 kTitle = {R"(# (OSU .*?)(?: +v\d\S*)?)"};
    std::string title;
    if (absl::StartsWith(text, "# OSU ") && Matches(text, kTitle, &title)) {
      if (LacksRows() ||
          (!title_.empty() && (test_.crashed || test_.timed_out))) {
        Finish();
      }
      StartTable(title);
    } else if (title_.empty() || ReadColumns(text)) {
      return;
    } else if (absl::StartsWith(text, "# Size")) {
      out().Warn(line.number, "skipped a table with unknown columns", text);
      columns_.clear();
    } else {
      ReadOsuSetting(text, settings_);
    }
  }

  bool ReadColumns(absl::string_view text) {
    std::vector<OsuColumn> columns = ParseOsuColumns(text);
    if (columns.empty()) return false;
    columns_ = std::move(columns);
    has_rows_ = false;
    last_size_.reset();
    return true;
  }

  void StartTable(const std::string& title) {
    title_ = title;
    settings_.clear();
    columns_.clear();
    last_size_.reset();
  }

  OsuColumn GatingColumn() const {
    for (const OsuColumn& column : columns_) {
      if (!column.unit.empty()) return column;
    }
    return {"latency", "us"};
  }

  Name NameOf(const OsuColumn& column, std::optional<int64_t> size) const {
    Name name{.benchmark = title_,
              .parameters = settings_,
              .metric = column.metric,
              .unit = column.unit,
              .auxiliary = column.metric != GatingColumn().metric};
    if (size) name.parameters["size"] = absl::StrCat(*size);
    return name;
  }

  void ReadRow(const Line& line) {
    const std::vector<absl::string_view> words =
        absl::StrSplit(line.trimmed, absl::ByAnyChar(" \t"), absl::SkipEmpty());
    const bool sized = columns_[0].metric == "size";
    int64_t size = 0;
    if (sized && !absl::SimpleAtoi(words[0], &size)) return;
    if (!FillsColumns(words, sized)) {
      if (words.size() == 1 || !std::isnan(ToDouble(words[1]))) {
        out().Warn(line.number, "skipped a garbled row", line.trimmed);
      }
      return;
    }
    has_rows_ = true;
    if (sized) last_size_ = size;
    const bool invalid = std::ranges::count(words, "Fail") > 0;
    for (size_t i = 0; i < columns_.size(); ++i) {
      if (columns_[i].unit.empty()) continue;
      test_.cells.push_back({NameOf(columns_[i], last_size_),
                             {ToDouble(words[i]), line.number},
                             invalid ? v1::STATUS_FAILED : v1::STATUS_OK});
    }
    if (test_.cells.size() > model::kMaxMeasurements) {
      out().Refuse(line.number, "cells in a table", model::kMaxMeasurements);
    }
  }

  // Measurements have decimals, which tells a row from a debug line's numbers.
  bool FillsColumns(const std::vector<absl::string_view>& words,
                    bool sized) const {
    static const LazyRE2 kMeasured = {R"(-?(?:\d+\.\d+|nan|inf))"};
    return words.size() >= columns_.size() &&
           (words.size() == columns_.size() ||
            words[columns_.size()][0] == '[') &&
           Matches(words[sized], kMeasured);
  }

  void ReadAnnouncement(absl::string_view text) {
    static const LazyRE2 kCommand = {
        R"(run_osutest (-?\d+) (\d+) (\d+) (\S+))"};
    Test next;
    std::string nodes;
    std::string processes;
    if (!Holds(text, kCommand, &next.limit_seconds, &nodes, &processes,
               &next.program)) {
      return;
    }
    next.variant = absl::StrCat(nodes, "n", processes, "p");
    Finish();
    test_ = std::move(next);
  }

  void ReadVerdict(absl::string_view text) {
    static const LazyRE2 kVariant = {R"(\b(\d+n\d+p)\b)"};
    static const LazyRE2 kProgram = {R"((\S*osu_\w+))"};
    static const LazyRE2 kExcused = {R"((?i)# *(?:skip|todo))"};
    const bool names_program = absl::StrContains(text, "osu_") &&
                               Holds(text, kProgram, &test_.program);
    if (!names_program && !InTest()) return;
    Holds(text, kVariant, &test_.variant);
    const bool failed = text[0] == 'n' && !Holds(text, kExcused);
    if (failed && test_.output.empty()) test_.output = std::string(text);
    EndTest(failed);
  }

  void ReadNoise(const Line& line) {
    static const LazyRE2 kCrash = {
        R"(Segmentation fault|MPI_ABORT|exited on signal|BAD TERMINATION|)"
        R"(MPI_ERRORS_ARE_FATAL|Fatal error in P?MPI_|\(core dumped\)|)"
        R"(exited with non-zero status|srun: error: .* task)"};
    static const LazyRE2 kTimeOut = {
        R"(Alarm clock|DUE TO TIME LIMIT|time limit for job|type=timeout)"};
    if (test_.crashed || test_.timed_out) return;
    test_.timed_out = Holds(line.trimmed, kTimeOut);
    test_.crashed = !test_.timed_out && Holds(line.trimmed, kCrash);
    if (test_.crashed || test_.timed_out)
      test_.output = std::string(line.trimmed);
  }

  void EndTest(bool failed) {
    if (failed) AddFailure();
    for (auto& [name, number, status] : test_.cells) {
      if (!test_.variant.empty()) name.parameters["variant"] = test_.variant;
      status == v1::STATUS_OK ? out().AddSummary(name, number)
                              : out().AddTest(name, status, number, "invalid");
    }
    test_ = {};
    StartTable("");
  }

  // The failure goes to the size that was being measured: sizes double, up to
  // 1 MiB or more. Where that is not known, it has no size.
  void AddFailure() {
    constexpr int64_t kSmallestLastSize = 1 << 20;
    std::optional<int64_t> size;
    if (last_size_ && *last_size_ < kSmallestLastSize) {
      size = std::max<int64_t>(1, 2 * *last_size_);
    }
    Name name = NameOf(GatingColumn(), size);
    if (title_.empty()) name.benchmark = test_.program;
    if (!test_.variant.empty()) name.parameters["variant"] = test_.variant;
    const bool ran_out = test_.limit_seconds > 0 && !title_.empty() &&
                         !test_.crashed && (size || LacksRows());
    v1::Trial& trial = out().AddOutcome(
        name,
        ran_out || test_.timed_out ? v1::STATUS_TIMED_OUT : v1::STATUS_FAILED,
        test_.output);
    if (trial.status() == v1::STATUS_TIMED_OUT && test_.limit_seconds > 0) {
      trial.mutable_limit()->set_seconds(test_.limit_seconds);
    }
  }

  Test test_;
  std::string title_;
  std::map<std::string, std::string> settings_;
  std::vector<OsuColumn> columns_;
  bool has_rows_ = false;
  std::optional<int64_t> last_size_;
};

}  // namespace

const LogFormat kOsu = {"osu", MakeReader<OsuReader>};

}  // namespace benchwatch::formats
