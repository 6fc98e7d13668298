#include "core/formats/pattern.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/time/time.h"
#include "core/formats/syntax/dates.h"
#include "core/formats/syntax/match.h"
#include "core/formats/syntax/numbers.h"
#include "core/formats/user_pattern.h"
#include "core/model/status_macros.h"
#include "core/model/times.h"
#include "core/model/validate.h"

namespace benchwatch::formats {
namespace {

// Seconds from "1:02.5" or "1m2.5s", or NaN.
double DurationToSeconds(const std::string& text) {
  absl::Duration duration;
  return absl::ParseDuration(text, &duration) ? absl::ToDoubleSeconds(duration)
                                              : ClockToSeconds(text);
}

// Each match is a sample.
class ValueReader : public Reader {
 public:
  ValueReader(UserPattern pattern, Collector& out)
      : Reader(out), pattern_(std::move(pattern)) {}

  void Read(const Line& line) override {
    for (Groups& groups : pattern_.FindAll(line)) {
      Match match{.value = TakeGroup(groups, "value"), .line = line.number};
      match.name = NameFromGroups(std::move(groups), out());
      style_.Observe(match.value);
      const absl::StatusOr<Quantity> quantity = style_.Parse(match.value);
      if (absl::IsFailedPrecondition(quantity.status()) &&
          ambiguous_.size() < kMaxWaiting) {
        ambiguous_.push_back(std::move(match));
      } else {
        Add(std::move(match), quantity);
      }
    }
  }

  void Finish() override {
    for (const Match& match : ambiguous_) Add(match, style_.Parse(match.value));
  }

 private:
  // How many numbers like "1,234" wait for a later one to show what they mean.
  static constexpr size_t kMaxWaiting = 10'000;

  struct Match {
    Name name;
    std::string value;
    int64_t line = 0;
  };

  void Add(Match match, const absl::StatusOr<Quantity>& quantity) {
    if (quantity.ok()) {
      if (!quantity->unit.empty()) match.name.unit = quantity->unit;
      out().AddSample(match.name, {quantity->value, match.line});
    } else if (absl::IsFailedPrecondition(quantity.status())) {
      out().Fail(match.line, quantity.status().message());
    } else if (const double seconds = DurationToSeconds(match.value);
               !std::isnan(seconds)) {
      match.name.unit = "s";
      out().AddSample(match.name, {seconds, match.line});
    } else {
      out().Warn(match.line, "skipped a match whose value is not a number",
                 match.value);
    }
  }

  const UserPattern pattern_;
  NumberStyle style_;
  std::vector<Match> ambiguous_;
};

struct LogTime {
  absl::Time time;
  // False for a time of day alone.
  bool dated = true;
};

// The first time in `text`, or `text` as a number of seconds.
std::optional<LogTime> FindLogTime(absl::string_view text) {
  static const LazyRE2 kTime = {
      R"((\d{4}[-/]\d\d[-/]\d\d[T ])?(\d\d?:\d\d:\d\d(?:[.,]\d+)?))"
      R"((Z|[-+]\d\d:?\d\d)?)"};
  std::string date, clock, zone;
  if (!Holds(text, kTime, &date, &clock, &zone)) {
    const double seconds = ToDouble(text);
    if (!(seconds >= 0)) return std::nullopt;
    if (const auto time = DateStyle().Parse(text); time.ok()) return {{*time}};
    return {{absl::UnixEpoch() + absl::Seconds(std::min(seconds, 1e9))}};
  }
  const auto time =
      DateStyle().Parse((date.empty() ? "2000-01-01T" : date) + clock + zone);
  if (!time.ok()) return std::nullopt;
  return {{*time, !date.empty()}};
}

absl::Duration Elapsed(const LogTime& start, const LogTime& end) {
  const absl::Duration elapsed = end.time - start.time;
  const bool past_midnight = !end.dated && elapsed < -absl::Hours(1);
  return past_midnight ? elapsed + absl::Hours(24) : elapsed;
}

// The time from each start to its end is a sample.
class SpanReader : public Reader {
 public:
  SpanReader(UserPattern start, UserPattern end, Collector& out)
      : Reader(out), start_(std::move(start)), end_(std::move(end)) {}

  // One line may end a span and start the next.
  void Read(const Line& line) override {
    if (!line.timestamp.empty()) {
      last_timestamp_.assign(line.timestamp.data(), line.timestamp.size());
    }
    std::vector<Groups> ends = end_.FindAll(line);
    std::vector<Groups> starts = start_.FindAll(line);
    if (!ends.empty() && !End(ends[0], line) && starts.empty()) {
      out().Warn(line.number, "skipped an end that has no start", line.trimmed);
    }
    if (!starts.empty()) Start(starts[0], line);
  }

  // What never ended took at least until the log's last timestamp.
  void Finish() override {
    const std::optional<LogTime> last = FindLogTime(last_timestamp_);
    for (const auto& [line, span] : open_) {
      out().Warn(line, "recorded a start that has no end as a time-out",
                 span.name.benchmark);
      v1::Trial& trial = out().AddOutcome(span.name, v1::STATUS_TIMED_OUT);
      if (last && Elapsed(span.start, *last) > absl::ZeroDuration()) {
        *trial.mutable_limit() = model::ToProto(Elapsed(span.start, *last));
      }
    }
  }

 private:
  struct Span {
    Name name;
    LogTime start;
  };

  std::optional<LogTime> TimeOf(Groups& groups, const Line& line) {
    const std::string taken = TakeGroup(groups, "time");
    const std::optional<LogTime> time =
        FindLogTime(!taken.empty()            ? taken
                    : !line.timestamp.empty() ? line.timestamp
                                              : line.text);
    if (!time) {
      out().Warn(line.number, "skipped a match that has no timestamp",
                 line.trimmed);
    }
    return time;
  }

  void Start(Groups& groups, const Line& line) {
    const std::optional<LogTime> time = TimeOf(groups, line);
    if (!time) return;
    Name name = NameFromGroups(std::move(groups), out());
    if (name.metric.empty()) name.metric = "time";
    name.unit = "s";
    int64_t& start_line = line_by_name_[name.benchmark];
    if (open_.erase(start_line) > 0) {
      out().Warn(start_line, "skipped a start that came again before its end",
                 name.benchmark);
    }
    start_line = line.number;
    open_[line.number] = {std::move(name), *time};
    if (open_.size() > model::kMaxMeasurements) {
      out().Refuse(line.number, "starts without an end",
                   model::kMaxMeasurements);
    }
  }

  // An end without a name belongs to the latest start. False if there is none.
  bool End(Groups& groups, const Line& line) {
    if (open_.empty()) return false;
    const std::string name = TakeGroup(groups, "name");
    const auto start =
        line_by_name_.find(name.empty() || !start_.HasGroup("name")
                               ? open_.rbegin()->second.name.benchmark
                               : name);
    if (start == line_by_name_.end()) return false;
    const Span span = std::move(open_.extract(start->second).mapped());
    line_by_name_.erase(start);
    const std::optional<LogTime> time = TimeOf(groups, line);
    if (!time) return true;
    const double seconds = absl::ToDoubleSeconds(Elapsed(span.start, *time));
    if (seconds < 0) {
      out().Warn(line.number, "skipped an end that is before its start");
    } else {
      out().AddSample(span.name, {seconds, line.number});
    }
    return true;
  }

  const UserPattern start_;
  const UserPattern end_;
  std::map<int64_t, Span> open_;
  absl::flat_hash_map<std::string, int64_t> line_by_name_;
  std::string last_timestamp_;
};

}  // namespace

bool HasPatterns(const ReadOptions& options) {
  return !options.pattern.empty() || !options.start_pattern.empty() ||
         !options.end_pattern.empty();
}

absl::StatusOr<std::unique_ptr<Reader>> MakePatternReader(Collector& out) {
  const ReadOptions& options = out.options();
  if (!options.format.empty() && options.format != "pattern") {
    return absl::InvalidArgumentError("give --format or a pattern, not both");
  }
  if (options.start_pattern.empty() != options.end_pattern.empty() ||
      options.pattern.empty() == options.start_pattern.empty()) {
    return absl::InvalidArgumentError(
        "give either --pattern, or both --start-pattern and --end-pattern");
  }
  if (options.pattern.empty()) {
    ASSIGN_OR_RETURN(auto start, UserPattern::Compile(options.start_pattern));
    ASSIGN_OR_RETURN(auto end, UserPattern::Compile(options.end_pattern));
    return std::make_unique<SpanReader>(std::move(start), std::move(end), out);
  }
  ASSIGN_OR_RETURN(auto pattern, UserPattern::Compile(options.pattern));
  if (!pattern.HasGroup("value")) {
    return absl::InvalidArgumentError(
        "the pattern needs a group for the number, such as (?P<value>[0-9.]+)");
  }
  return std::make_unique<ValueReader>(std::move(pattern), out);
}

}  // namespace benchwatch::formats
