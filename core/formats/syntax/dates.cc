#include "core/formats/syntax/dates.h"

#include <initializer_list>
#include <optional>
#include <string>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "absl/time/civil_time.h"
#include "core/formats/syntax/match.h"
#include "core/model/text.h"

namespace benchwatch::formats {
namespace {

// The times that a text may mean.
struct DateReadings {
  // Set if the text itself shows which number is the month.
  std::optional<absl::Time> certain;
  std::optional<absl::Time> day_first;
  std::optional<absl::Time> month_first;
};

// `text` in the first of `formats` that fits it.
std::optional<absl::Time> ParseAny(
    absl::string_view text, std::initializer_list<absl::string_view> formats) {
  absl::Time time;
  for (const absl::string_view format : formats) {
    if (absl::ParseTime(format, text, &time, nullptr)) return time;
  }
  return std::nullopt;
}

std::optional<absl::Time> FromEpoch(absl::string_view text) {
  static const LazyRE2 kEpoch = {R"((\d{9,10})(?:[.,](\d+)|((?:\d{3}){0,3})))"};
  std::string seconds, decimals, smaller_units;
  absl::Duration since;
  if (!Matches(text, kEpoch, &seconds, &decimals, &smaller_units) ||
      !absl::ParseDuration(
          absl::StrCat(seconds, ".", decimals, smaller_units, "s"), &since)) {
    return std::nullopt;
  }
  return absl::UnixEpoch() + since;
}

// Removes the time of day and its zone from `text`, which is in lower case.
// Returns how long that is after midnight UTC, or nothing if it is no time.
std::optional<absl::Duration> TakeClock(std::string& text) {
  static const LazyRE2 kParts = {
      R"((.*?)(?:t|,? |_)(\d\d?:\d\d)(:\d\d(?:[.,]\d+)?)?(?:[ \x{202F}]?([ap]m))?)"
      // `date` and git put the year between the time and the offset.
      R"((?: utc| gmt)?( \d{4})? ?(?:z|utc|gmt)?(?:([-+][\d:]+)(?: [a-z]+)?)?)"};
  std::string day, minutes, seconds, half, year, offset;
  if (!Matches(text, kParts, &day, &minutes, &seconds, &half, &year, &offset)) {
    return absl::ZeroDuration();
  }
  text = day + year;
  absl::StrReplaceAll({{",", "."}}, &seconds);
  const std::optional<absl::Time> time =
      ParseAny(absl::StrCat(minutes, seconds.empty() ? ":00" : seconds, half,
                            offset.empty() ? "Z" : offset),
               {"%H:%M:%E*S%Ez", "%I:%M:%E*S%p%Ez"});
  if (!time) return std::nullopt;
  return *time - absl::UnixEpoch();
}

// "mon, sept. 1st 2024" as "sep-1-2024", so that few formats are needed.
std::string SimplifyDay(std::string day) {
  static const LazyRE2 kWeekday = {"^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? "};
  static const LazyRE2 kGap = {R"((?:(\d)(?:st|nd|rd|th)|(sep)t)?[-/., ]+)"};
  static const LazyRE2 kCompact = {R"(^(\d{4})(\d\d)(\d\d)$)"};
  RE2::Replace(&day, *kWeekday, "");
  RE2::GlobalReplace(&day, *kGap, R"(\1\2-)");
  RE2::Replace(&day, *kCompact, R"(\1-\2-\3)");
  return day;
}

DateReadings ReadDate(absl::string_view written) {
  std::optional<absl::Time> time = FromEpoch(written);
  if (!time) time = ParseAny(written, {absl::RFC3339_full});
  if (time) return {.certain = time};
  std::string text = absl::AsciiStrToLower(written);
  const std::optional<absl::Duration> clock = TakeClock(text);
  if (!clock) return {};
  const std::string day = SimplifyDay(text);
  const auto read_as = [&](std::initializer_list<absl::string_view> formats) {
    std::optional<absl::Time> reading = ParseAny(day, formats);
    if (reading) *reading += *clock;
    return reading;
  };
  time = read_as({"%E4Y-%m-%d", "%d-%b-%E4Y", "%d-%b-%y", "%b-%d-%E4Y"});
  if (time) return {.certain = time};
  time = read_as({"%d-%m-%E4Y", "%d-%m-%y"});
  // Where points separate them, the day comes first.
  if (absl::StrContains(text, '.')) return {.certain = time};
  return {.day_first = time,
          .month_first = read_as({"%m-%d-%E4Y", "%m-%d-%y"})};
}

absl::Status BadDate(absl::string_view text, absl::string_view cause) {
  return absl::InvalidArgumentError(absl::StrCat(
      model::Quote(text), cause, "; write it like 2024-01-31T12:00:00Z"));
}

}  // namespace

void DateStyle::Observe(absl::string_view text) {
  // This sees every row of a table, so it does not read the whole date.
  static const LazyRE2 kYearLast = {R"(^(\d\d?)[-/](\d\d?)[-/]\d)"};
  if (text.size() > 4 && text[4] == '-' && absl::ascii_isdigit(text[2])) return;
  int first = 0;
  int second = 0;
  if (!Holds(text, kYearLast, &first, &second)) return;
  day_first_ |= first > 12;
  month_first_ |= second > 12;
}

absl::StatusOr<absl::Time> DateStyle::Parse(absl::string_view text) const {
  const DateReadings date = ReadDate(text);
  std::optional<absl::Time> time = date.certain;
  if (!time) {
    if (date.day_first != date.month_first && day_first_ == month_first_) {
      return BadDate(text, " is ambiguous, as day or month may come first");
    }
    time = month_first_ ? date.month_first : date.day_first;
  }
  if (!time) return BadDate(text, " is not a date");
  if (*time < absl::UnixEpoch() ||
      absl::ToCivilYear(*time, absl::UTCTimeZone()).year() > 9000) {
    return BadDate(text, " is not a date since 1970");
  }
  return *time;
}

}  // namespace benchwatch::formats
