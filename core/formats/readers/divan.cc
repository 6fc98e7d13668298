// Divan's tree of benchmarks. Of its columns, the median is the result.
#include <algorithm>
#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "core/formats/input_limits.h"
#include "core/formats/readers/cargo_log.h"
#include "core/formats/registry.h"
#include "core/formats/syntax/affixes.h"
#include "core/formats/syntax/match.h"
#include "core/formats/syntax/numbers.h"

namespace benchwatch::formats {
namespace {

// A line's first cell, which includes the tree, and its median.
struct DivanCells {
  absl::string_view first;
  absl::string_view median;
};

// The tree has the same bars as the table, so cells are counted from the right.
std::optional<DivanCells> SplitDivanRow(absl::string_view text) {
  constexpr absl::string_view kBar = " │";
  constexpr int kBars = 5;
  constexpr int kMedianFromRight = 3;
  DivanCells cells;
  for (int i = 0; i < kBars; ++i) {
    const size_t bar = text.rfind(kBar);
    if (bar == text.npos) return std::nullopt;
    if (i == kMedianFromRight) {
      cells.median = absl::StripAsciiWhitespace(text.substr(bar + kBar.size()));
    }
    text = text.substr(0, bar);
  }
  cells.first = absl::StripAsciiWhitespace(text);
  return cells;
}

class DivanReader : public Reader {
 public:
  using Reader::Reader;

  void Read(const Line& line) override {
    static const LazyRE2 kHeading = {R"((\S+) +fastest +│ slowest +│ median )"};
    const absl::string_view text = line.trimmed;
    // After a crash, the next target's heading lands on the benchmark's line.
    if (std::string root;
        IsDivanHeading(text) && Holds(text, kHeading, &root)) {
      if (in_tree()) ReadBranch(line, /*has_cells=*/false);
      EndTree("the benchmark has no result");
      root_ = root;
      margin_ = line.indent;
      expects_more_ = true;
    } else if (in_tree() && IsCargoBenchFailure(text)) {
      EndTree(text);
    } else if (in_tree() && !ReadBranch(line, /*has_cells=*/true)) {
      ReadOtherLine(line);
    }
    cargo_.Read(text);
  }

  void Finish() override { EndTree("the log ends before the benchmark does"); }

 private:
  bool in_tree() const { return !root_.empty(); }

  bool ReadBranch(const Line& line, bool has_cells) {
    static const LazyRE2 kBranch = {"((?:│  |   )*)(├|╰)─ +(.*)"};
    constexpr size_t kLevelWidth = 3;
    std::string bars, fork, rest;
    if (!Matches(line.trimmed, kBranch, &bars, &fork, &rest)) return false;
    if (running_) Fail(TakeName(), "the benchmark has no result");
    const size_t width = line.indent - std::min(line.indent, margin_) +
                         absl::StrReplaceAll(bars, {{"│", " "}}).size();
    path_.resize(
        std::min<size_t>({path_.size(), width / kLevelWidth, kMaxNesting}));
    // At least two spaces follow a name.
    path_.push_back(rest.substr(0, rest.find("  ")));
    const std::optional<DivanCells> cells =
        has_cells ? SplitDivanRow(rest) : std::nullopt;
    const bool ignored = cells && HasSuffix(cells->first, "(ignored)");
    const bool is_group = cells && cells->median.empty() && !ignored;
    expects_more_ = is_group || fork == "├" || absl::StrContains(bars, "│");
    last_ = {};
    running_ = !is_group && !ignored;
    if (ignored) out().AddOutcome(TakeName(), v1::STATUS_SKIPPED);
    if (running_ && cells) AddTime(cells->median, line);
    return true;
  }

  void ReadOtherLine(const Line& line) {
    const std::optional<DivanCells> cells = SplitDivanRow(line.trimmed);
    if (!cells) {
      if (!running_ && !expects_more_) root_.clear();
      if (running_ && panic_.empty() &&
          absl::StrContains(line.trimmed, " panicked at ")) {
        panic_ = std::string(line.trimmed);
      }
    } else if (running_) {
      // What the benchmark prints comes between its name and its result.
      AddTime(cells->median, line);
    } else if (cells->median.empty()) {
      section_ = std::string(cells->first);
    } else if (!last_.benchmark.empty()) {
      AddCounter(cells->median, line);
    }
  }

  void AddTime(absl::string_view cell, const Line& line) {
    // Windows consoles garble the micro sign in several ways.
    static const LazyRE2 kTime = {R"((\d[\d.]*) (?:([pnm]?s|[mhd])|\S+s))"};
    constexpr double kHoursInDay = 24;
    std::string digits, unit;
    if (!Matches(cell, kTime, &digits, &unit)) return;
    last_ = TakeName();
    last_.unit = unit.empty()  ? "us"
                 : unit == "m" ? "min"
                 : unit == "d" ? "h"
                               : unit;
    out().AddSummary(last_, {ToDouble(digits) * (unit == "d" ? kHoursInDay : 1),
                             line.number});
    running_ = false;
    section_.clear();
    panic_.clear();
  }

  // Rates follow the time. Then each kind of allocation has a heading, a count
  // and a size.
  void AddCounter(absl::string_view cell, const Line& line) {
    static const LazyRE2 kCounter = {
        R"((\S+)(?: ([KMGTP]i?)?(B|B/s|item/s|char/s|Hz))?)"};
    std::string digits, prefix, unit;
    if (!Matches(cell, kCounter, &digits, &prefix, &unit)) return;
    const auto add = [&](absl::string_view metric, absl::string_view base) {
      out().AddSummary(last_.Auxiliary(metric, base),
                       {ToDouble(digits) * PrefixFactor(prefix), line.number});
    };
    if (unit == "B/s") {
      add("throughput", unit);
    } else if (unit == "item/s") {
      add("items_per_second", "1/s");
    } else if (unit == "char/s") {
      add("chars_per_second", "1/s");
    } else if (unit == "Hz") {
      add("cycles_per_second", "1/s");
    } else if (HasSuffix(section_, "max alloc:")) {
      if (unit == "B") add("peak_memory", unit);
    } else if (section_ == "alloc:" || HasSuffix(section_, " alloc:")) {
      unit == "B" ? add("allocated_bytes", unit) : add("allocations", "count");
    }
  }

  // With several numbers of threads, a benchmark has a leaf "t=N" for each.
  Name TakeName() {
    static const LazyRE2 kThreads = {R"(t=(\d+))"};
    Name name{.suite = root_, .metric = "time", .unit = "s"};
    auto end = path_.end();
    if (std::string threads;
        path_.size() > 1 && Matches(path_.back(), kThreads, &threads)) {
      name.parameters["threads"] = threads;
      --end;
    }
    name.benchmark = absl::StrJoin(path_.begin(), end, "::");
    return cargo_.TakeName(name);
  }

  void Fail(const Name& name, absl::string_view output) {
    out().AddOutcome(name, v1::STATUS_FAILED, panic_.empty() ? output : panic_);
    cargo_.NoteFailure();
    running_ = false;
    panic_.clear();
  }

  void EndTree(absl::string_view output) {
    if (running_) {
      Fail(TakeName(), output);
    } else if (expects_more_) {
      Fail({.suite = root_,
            .benchmark = "cargo bench",
            .metric = "time",
            .unit = "s"},
           output);
    }
    root_.clear();
    path_.clear();
    expects_more_ = false;
  }

  CargoLog cargo_{kDivan, out()};
  // The target, which heads the tree. Empty outside one.
  std::string root_;
  size_t margin_ = 0;
  // The names from below the root to the last branch.
  std::vector<std::string> path_;
  // The last branch is a benchmark that has no result yet.
  bool running_ = false;
  // The tree's lines show that more branches are to come.
  bool expects_more_ = false;
  std::string panic_;
  Name last_;
  std::string section_;
};

}  // namespace

const LogFormat kDivan = {"divan", MakeReader<DivanReader>};

}  // namespace benchwatch::formats
