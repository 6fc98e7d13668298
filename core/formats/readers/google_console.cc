// The table that Google Benchmark prints by default.
#include <cstddef>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "core/formats/input_limits.h"
#include "core/formats/readers/crash_watch.h"
#include "core/formats/readers/google_rows.h"
#include "core/formats/registry.h"
#include "core/formats/syntax/affixes.h"
#include "core/formats/syntax/match.h"
#include "core/formats/syntax/numbers.h"

namespace benchwatch::formats {
namespace {

// A counter's value from "24.69k", "1.8Gi/s" or "139.7us".
std::optional<double> ParseGoogleCounter(absl::string_view counter,
                                         absl::string_view text) {
  static const LazyRE2 kValue = {
      R"((-?(?:\d[\d.]*(?:e[-+]?\d+)?|inf|nan))([kKMGTPEZYmunpfazy]i?)?(?:/s|s|%)?)"};
  std::string digits;
  std::string prefix;
  if (!Matches(text, kValue, &digits, &prefix)) return std::nullopt;
  // Older versions count bytes in 1024s too, but write no "i".
  if (counter == "bytes_per_second" && prefix.size() == 1) prefix += 'i';
  return ToDouble(digits) * PrefixFactor(prefix);
}

// Only the end of its name marks an aggregate, and a benchmark's own name can
// end so too. But aggregates come together, the mean first, and with one number
// of iterations.
void MarkGoogleAggregates(std::vector<GoogleRow>& rows,
                          const std::vector<std::string>& iterations) {
  for (size_t i = 0; i + 1 < rows.size(); ++i) {
    absl::string_view name = rows[i].benchmark;
    if (!absl::ConsumeSuffix(&name, "_mean")) continue;
    const std::string stem = absl::StrCat(name, "_");
    size_t end = i;
    bool has_deviation = false;
    for (; end < rows.size() && iterations[end] == iterations[i] &&
           absl::StartsWith(rows[end].benchmark, stem) &&
           (end == i || rows[end].benchmark != rows[i].benchmark);
         ++end) {
      has_deviation |= rows[end].benchmark == stem + "stddev";
    }
    for (size_t k = i; has_deviation && k < end; ++k) {
      rows[k].aggregate = rows[k].benchmark.substr(stem.size());
      rows[k].benchmark.resize(stem.size() - 1);
    }
    i = end - 1;
  }
}

// Rows of one name are repetitions if aggregates follow them or one has no
// result. Otherwise the name was registered twice, and the later gets " #2".
void NumberGoogleNamesakes(std::vector<GoogleRow>& rows) {
  struct Seen {
    int means_to_come = 0;
    int number = 0;
    // The next repetition belongs to the same benchmark as the last.
    bool open = false;
    bool failed = false;
  };
  absl::flat_hash_map<std::string, Seen> by_name;
  for (const GoogleRow& row : rows) {
    Seen& seen = by_name[row.benchmark];
    if (row.aggregate == "mean") ++seen.means_to_come;
    seen.failed |= row.status != v1::STATUS_OK;
  }
  for (GoogleRow& row : rows) {
    Seen& seen = by_name[row.benchmark];
    if (row.aggregate == "mean") {
      if (!std::exchange(seen.open, false)) ++seen.number;
      --seen.means_to_come;
    } else if (row.aggregate.empty()) {
      if (!seen.open) ++seen.number;
      seen.open = seen.means_to_come > 0 || seen.failed;
    }
    if (seen.number > 1 && row.aggregate != "BigO") {
      absl::StrAppend(&row.benchmark, " #", seen.number);
    }
  }
}

class GoogleConsoleReader : public Reader {
 public:
  using Reader::Reader;

  void Read(const Line& line) override {
    static const LazyRE2 kHeading = {"Benchmark +Time +CPU +Iterations(.*)"};
    static const LazyRE2 kProcessors = {R"(Run on \((\d+) X .*CPU.*)"};
    // A quick test, as the rest of a log may follow the table.
    static const LazyRE2 kLikeRow = {R"(\d (?:[num]?s|%) +\d|ED: '|_BigO )"};
    const absl::string_view text = line.trimmed;
    if (text.empty()) return;
    cut_row_.clear();
    int cores = 0;
    std::string found;
    if (HasPrefix(text, "Run on (") && Matches(text, kProcessors, &cores)) {
      EndProcess();
      out().hardware().set_cores(cores);
    } else if (HasPrefix(text, "Benchmark ") &&
               Matches(text, kHeading, &found)) {
      ReadHeading(found);
    } else if (!in_table_ || !Holds(text, kLikeRow) ||
               !(ReadNumbers(line) || ReadOtherRow(line))) {
      return ReadStrayLine(line);
    }
    crash_.NoteReport(line);
  }

  void Finish() override {
    if (!cut_row_.empty()) Fail(cut_row_, "the log ends within its row");
    EndProcess();
  }

 private:
  // A process repeats its heading only when the counters' columns change.
  void ReadHeading(absl::string_view rest) {
    std::vector<std::string> columns = absl::StrSplit(
        absl::StripSuffix(rest, "UserCounters..."), ' ', absl::SkipEmpty());
    if (columns == columns_) EndProcess();
    columns_ = std::move(columns);
    in_table_ = true;
  }

  bool ReadNumbers(const Line& line) {
    static const LazyRE2 kRow = {
        R"((.+?) +(\d[\d.e+]*) ([num]?s|%) +(\d[\d.e+]*) (?:[num]?s|%) +(\d+)(?: +(.*))?)"};
    GoogleRow row{.line = line.number};
    std::string real, cpu, iterations, rest;
    if (!Matches(line.trimmed, kRow, &row.benchmark, &real, &row.unit, &cpu,
                 &iterations, &rest)) {
      return false;
    }
    row.real_time = {ToDouble(real), line.number};
    row.others.emplace_back("cpu_time", Number{ToDouble(cpu), line.number});
    ReadCounters(rest, row);
    Keep(std::move(row), std::move(iterations));
    return true;
  }

  // They are "name=value", or stand under their names. A label may follow.
  void ReadCounters(absl::string_view text, GoogleRow& row) {
    std::vector<std::pair<std::string, Number>> counters;
    for (const absl::string_view word :
         absl::StrSplit(text, ' ', absl::SkipEmpty())) {
      std::pair<absl::string_view, absl::string_view> counter =
          absl::StrSplit(word, absl::MaxSplits('=', 1));
      if (!columns_.empty()) {
        if (counters.size() == columns_.size()) break;
        counter = {columns_[counters.size()], word};
      }
      const auto value = ParseGoogleCounter(counter.first, counter.second);
      if (!value || counter.first.empty()) break;
      counters.emplace_back(counter.first, Number{*value, row.line});
    }
    if (counters.size() < columns_.size()) {
      return out().Warn(row.line,
                        "skipped counters that do not fit the heading",
                        row.benchmark);
    }
    row.others.insert(row.others.end(), counters.begin(), counters.end());
  }

  bool ReadOtherRow(const Line& line) {
    static const LazyRE2 kOutcome = {
        "(.+?) +(ERROR OCCURRED|SKIPPED): '(.*?)'?"};
    static const LazyRE2 kFit = {R"((.+?)_BigO +\d.*)"};
    GoogleRow row{.line = line.number};
    std::string outcome;
    if (Matches(line.trimmed, kOutcome, &row.benchmark, &outcome,
                &row.message)) {
      row.status =
          outcome == "SKIPPED" ? v1::STATUS_SKIPPED : v1::STATUS_FAILED;
    } else if (Matches(line.trimmed, kFit, &row.benchmark)) {
      row.aggregate = "BigO";
    } else {
      return false;
    }
    Keep(std::move(row), "");
    return true;
  }

  void ReadStrayLine(const Line& line) {
    static const LazyRE2 kCutRow = {
        R"((\S+) {2,}\d[\d.]*(?: [num]?s?(?: +[\d.]+(?: [num]?s?)?)?)?)"};
    if (crash_.Sees(line)) {
      Fail(out().NameOr("benchmark program"), line.trimmed);
    } else if (in_table_ && crash_.IsNearReport(line)) {
      Matches(line.trimmed, kCutRow, &cut_row_);
    }
  }

  void Fail(std::string benchmark, absl::string_view output) {
    Keep({.benchmark = std::move(benchmark),
          .status = v1::STATUS_FAILED,
          .message = std::string(output)},
         "");
  }

  void Keep(GoogleRow row, std::string iterations) {
    rows_.push_back(std::move(row));
    iterations_.push_back(std::move(iterations));
    if (std::cmp_greater(rows_.size(), kMaxEntries)) {
      out().Refuse(rows_.back().line, "rows in a table", kMaxEntries);
    }
  }

  void EndProcess() {
    MarkGoogleAggregates(rows_, iterations_);
    NumberGoogleNamesakes(rows_);
    std::erase_if(rows_, [this](const GoogleRow& row) {
      const bool is_value = row.aggregate.empty() || row.aggregate == "mean" ||
                            row.aggregate == "median";
      if (!is_value || row.unit == "ns" || row.real_time.value != 0) {
        return false;
      }
      out().Warn(row.line,
                 "skipped a time that the table rounds to 0, and that "
                 "--benchmark_format=json would keep",
                 row.benchmark);
      return true;
    });
    AddGoogleRows(rows_, out());
    out().EndTrials();
    rows_.clear();
    iterations_.clear();
    in_table_ = false;
  }

  bool in_table_ = false;
  // The counters of --benchmark_counters_tabular.
  std::vector<std::string> columns_;
  // Those of the current process, and the iterations that each shows.
  std::vector<GoogleRow> rows_;
  std::vector<std::string> iterations_;
  // The benchmark, if the last line is only the start of a row.
  std::string cut_row_;
  CrashWatch crash_;
};

}  // namespace

const LogFormat kGoogleConsole = {"google-benchmark-console",
                                  MakeReader<GoogleConsoleReader>};

}  // namespace benchwatch::formats
