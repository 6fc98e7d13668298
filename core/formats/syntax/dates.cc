#include "core/formats/syntax/dates.h"

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/time/civil_time.h"
#include "core/formats/syntax/match.h"
#include "core/model/text.h"

namespace benchwatch::formats {
namespace {

struct DateParts {
  int year = 0;
  int month = 0;
  int day = 0;
  // True if the text does not say which of the two numbers is the month.
  bool may_swap = false;
  // From midnight UTC.
  absl::Duration clock;
};

int DigitsOrZero(absl::string_view digits) {
  int value = 0;
  return absl::SimpleAtoi(digits, &value) ? value : 0;
}

absl::Duration FractionOfSecond(std::string digits) {
  digits.resize(9, '0');
  return absl::Nanoseconds(DigitsOrZero(digits));
}

std::optional<absl::Time> FromEpoch(absl::string_view text) {
  static const LazyRE2 kEpoch = {R"((\d{9,10})(?:[.,](\d+)|((?:\d{3}){0,3})))"};
  int64_t seconds = 0;
  std::string decimals;
  std::string smaller_units;
  if (!Matches(text, kEpoch, &seconds, &decimals, &smaller_units)) return {};
  return absl::FromUnixSeconds(seconds) +
         FractionOfSecond(decimals + smaller_units);
}

// Removes the zone and the time of day from `text`, which is in lower case.
std::optional<absl::Duration> TakeClock(std::string& text) {
  static const LazyRE2 kZone = {
      R"((.*\d:\d\d.*?) ?(?:z|utc|gmt|(?:utc|gmt)?([-+])(\d\d):?(\d\d)?(?: [a-z]+)?))"};
  static const LazyRE2 kClock = {
      R"((.*?)(?:t|,? |_)(\d\d?):([0-5]\d)(?::([0-6]\d)(?:[.,](\d+))?)?)"
      R"((?:[ \x{202F}]?([ap])m)?(?: utc| gmt)?( \d{4})?)"};
  std::string rest, sign, hours, minutes, seconds, fraction, half, year;
  absl::Duration clock;
  if (Matches(text, kZone, &rest, &sign, &hours, &minutes)) {
    clock = absl::Minutes(60 * DigitsOrZero(hours) + DigitsOrZero(minutes));
    if (sign == "+") clock = -clock;
    text = rest;
  }
  if (!Matches(text, kClock, &rest, &hours, &minutes, &seconds, &fraction,
               &half, &year)) {
    return clock;
  }
  text = rest + year;
  int hour = DigitsOrZero(hours);
  if (hour > (half.empty() ? 23 : 12)) return std::nullopt;
  if (!half.empty()) hour = hour % 12 + (half == "p" ? 12 : 0);
  return clock + absl::Hours(hour) + absl::Minutes(DigitsOrZero(minutes)) +
         absl::Seconds(DigitsOrZero(seconds)) + FractionOfSecond(fraction);
}

int MonthNumber(absl::string_view name) {
  constexpr absl::string_view kMonths[] = {
      "january", "february", "march",     "april",   "may",      "june",
      "july",    "august",   "september", "october", "november", "december"};
  for (int month = 1; const absl::string_view full : kMonths) {
    if (absl::StartsWith(full, name)) return month;
    ++month;
  }
  return 0;
}

std::optional<DateParts> SplitDate(absl::string_view written) {
  static const LazyRE2 kYearFirst = {R"((\d{4})[-/.](\d\d?)[-/.](\d\d?))"};
  static const LazyRE2 kCompact = {R"((\d{4})(\d\d)(\d\d))"};
  static const LazyRE2 kYearLast = {
      R"((\d\d?)([-/.])(\d\d?)[-/.](\d{4}|\d\d))"};
  static const LazyRE2 kDayThenName = {
      R"((?:[a-z]+,? )?(\d\d?)[- ]([a-z]{3,})\.?[- ](\d{4}|\d\d))"};
  static const LazyRE2 kNameThenDay = {
      R"((?:[a-z]+,? )?([a-z]{3,})\.? +(\d\d?)(?:st|nd|rd|th)?,? (\d{4}))"};
  std::string text = absl::AsciiStrToLower(written);
  const std::optional<absl::Duration> clock = TakeClock(text);
  if (!clock) return std::nullopt;
  DateParts date{.clock = *clock};
  std::string word;
  if (Matches(text, kYearLast, &date.day, &word, &date.month, &date.year)) {
    // Where points separate them, the day comes first.
    date.may_swap = word != ".";
  } else if (Matches(text, kDayThenName, &date.day, &word, &date.year) ||
             Matches(text, kNameThenDay, &word, &date.day, &date.year)) {
    date.month = MonthNumber(word);
  } else if (!Matches(text, kYearFirst, &date.year, &date.month, &date.day) &&
             !Matches(text, kCompact, &date.year, &date.month, &date.day)) {
    return std::nullopt;
  }
  if (date.year < 100) date.year += date.year < 70 ? 2000 : 1900;
  return date;
}

absl::Status BadDate(absl::string_view text, absl::string_view cause) {
  return absl::InvalidArgumentError(absl::StrCat(
      model::Quote(text), cause, "; write it like 2024-01-31T12:00:00Z"));
}

}  // namespace

void DateStyle::Observe(absl::string_view text) {
  if (text.size() > 4 && text[4] == '-' && absl::ascii_isdigit(text[2])) return;
  const std::optional<DateParts> date = SplitDate(text);
  if (!date || !date->may_swap) return;
  day_first_ |= date->day > 12;
  month_first_ |= date->month > 12;
}

absl::StatusOr<absl::Time> DateStyle::Parse(absl::string_view text) const {
  if (const std::optional<absl::Time> time = FromEpoch(text)) return *time;
  std::optional<DateParts> date = SplitDate(text);
  if (!date) return BadDate(text, " is not a date");
  if (date->may_swap && date->day != date->month) {
    if (day_first_ == month_first_) {
      return BadDate(text, " is ambiguous, as day or month may come first");
    }
    if (month_first_) std::swap(date->day, date->month);
  }
  const absl::CivilDay day(date->year, date->month, date->day);
  const absl::Time time =
      absl::FromCivil(day, absl::UTCTimeZone()) + date->clock;
  if (day.month() != date->month || day.day() != date->day ||
      time < absl::UnixEpoch() || day.year() > 9000) {
    return BadDate(text, " is not a date since 1970");
  }
  return time;
}

}  // namespace benchwatch::formats
