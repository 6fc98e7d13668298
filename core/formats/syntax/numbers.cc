#include "core/formats/syntax/numbers.h"

#include <cmath>

#include "absl/algorithm/container.h"
#include "absl/strings/ascii.h"
#include "absl/strings/charconv.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/strip.h"
#include "core/formats/syntax/match.h"
#include "core/model/text.h"
#include "core/model/units.h"

namespace benchwatch::formats {
namespace {

// What a text means with either decimal mark; NaN where it means nothing.
struct Readings {
  double with_point = NAN;
  double with_comma = NAN;
  std::string unit;
};

bool IsKnownUnit(const std::string& unit) {
  const model::Unit parsed = model::ParseUnit(unit);
  return unit == "%" || parsed.name == "count" ||
         parsed.direction != v1::DIRECTION_UNSPECIFIED;
}

Readings ReadBothWays(absl::string_view text) {
  static const LazyRE2 kParts = {
      R"(([-+]?[\d.,' ]*\d\.?(?:[eE][-+]?\d+)?) ?([^\d\s.,]\S*|1/s)?)"};
  // Indian digits come in twos before the last three.
  static const LazyRE2 kWithPoint = {
      R"([-+]?(?:[1-9]\d{0,2}(?:[,' ]\d{3})+|[1-9]\d?(?:,\d\d)+,\d{3}|\d*))"
      R"((?:\.\d*)?(?:[eE].*)?)"};
  static const LazyRE2 kWithComma = {
      R"([-+]?(?:[1-9]\d{0,2}(?:[.' ]\d{3})+(?:,\d+)?|\d*(?:,\d+)?(?:[eE].*)?))"};
  const std::string plain = absl::StrReplaceAll(text, {{"\u00A0", " "},
                                                       {"\u202F", " "},
                                                       {"\u2009", " "},
                                                       {"\u2019", "'"},
                                                       {"\u2212", "-"}});
  Readings readings;
  std::string digits;
  if (!Matches(plain, kParts, &digits, &readings.unit) ||
      !(readings.unit.empty() || IsKnownUnit(readings.unit))) {
    return {};
  }
  if (Matches(digits, kWithPoint)) {
    readings.with_point = ToDouble(
        absl::StrReplaceAll(digits, {{",", ""}, {"'", ""}, {" ", ""}}));
  }
  if (Matches(digits, kWithComma)) {
    readings.with_comma = ToDouble(absl::StrReplaceAll(
        digits, {{".", ""}, {"'", ""}, {" ", ""}, {",", "."}}));
  }
  return readings;
}

}  // namespace

double ToDouble(absl::string_view text) {
  absl::ConsumePrefix(&text, "+");
  // Abseil would also take hexadecimal numbers, such as addresses.
  if (text.empty() || absl::StrContains(text, 'x') ||
      absl::StrContains(text, 'X')) {
    return NAN;
  }
  double value = NAN;
  const char* const end = text.data() + text.size();
  const absl::from_chars_result result =
      absl::from_chars(text.data(), end, value);
  if (result.ptr != end) return NAN;
  const bool overflow = result.ec != std::errc() && std::abs(value) > 1;
  return overflow ? INFINITY : value;
}

double GroupedToDouble(absl::string_view text) {
  return ToDouble(absl::StrReplaceAll(text, {{",", ""}}));
}

double ClockToSeconds(absl::string_view text) {
  static const LazyRE2 kClock = {R"((?:(\d+):)?(\d+):(\d\d(?:[.,]\d+)?))"};
  std::string hours;
  std::string minutes;
  std::string seconds;
  if (!Matches(text, kClock, &hours, &minutes, &seconds)) return NAN;
  return 3600 * ToDouble("0" + hours) + 60 * ToDouble(minutes) +
         ToDouble(absl::StrReplaceAll(seconds, {{",", "."}}));
}

double PrefixFactor(absl::string_view prefix) {
  constexpr absl::string_view kLarge = "KMGTPEZY";
  constexpr absl::string_view kSmall = "munpfazy";
  if (prefix.empty()) return 1;
  const double step = absl::ConsumeSuffix(&prefix, "i") ? 1024 : 1000;
  if (prefix.size() != 1) return NAN;
  const size_t large = kLarge.find(prefix == "k" ? 'K' : prefix[0]);
  if (large != kLarge.npos) return std::pow(step, large + 1);
  const size_t small = kSmall.find(prefix[0]);
  return small == kSmall.npos ? NAN : 1 / std::pow(step, small + 1);
}

bool MeansNoNumber(absl::string_view text) {
  constexpr absl::string_view kWords[] = {
      "nan",          "-nan", "inf", "+inf", "-inf", "infinity",
      "-infinity",    "∞",    "n/a", "na",   "#n/a", "null",
      "none",         "-",    "--",  "–",    "—",    "<not supported>",
      "<not counted>"};
  return absl::c_any_of(kWords, [&](absl::string_view word) {
    return absl::EqualsIgnoreCase(text, word);
  });
}

void NumberStyle::Observe(absl::string_view text) {
  if (!absl::StrContains(text, ',') &&
      (point_ || !absl::StrContains(text, '.'))) {
    return;
  }
  const Readings readings = ReadBothWays(text);
  point_ |= !std::isnan(readings.with_point) && std::isnan(readings.with_comma);
  comma_ |= std::isnan(readings.with_point) && !std::isnan(readings.with_comma);
}

absl::StatusOr<Quantity> NumberStyle::Parse(absl::string_view text) const {
  if (!comma_) {
    if (const double value = ToDouble(text); !std::isnan(value)) {
      return Quantity{value};
    }
  }
  auto [with_point, with_comma, unit] = ReadBothWays(text);
  if (std::isnan(with_point) && std::isnan(with_comma)) {
    return absl::InvalidArgumentError(absl::StrCat(
        model::Quote(text), " is not a number; write it like 12.5 or 12.5 ms"));
  }
  if (std::isnan(with_comma)) return Quantity{with_point, unit};
  if (std::isnan(with_point)) return Quantity{with_comma, unit};
  if (known()) return Quantity{comma_ ? with_comma : with_point, unit};
  if (!absl::StrContains(text, ',')) return Quantity{with_point, unit};
  return absl::FailedPreconditionError(absl::StrCat(
      model::Quote(text),
      " is ambiguous, as its comma may mark decimals or thousands; write it "
      "with a decimal point and no thousands separator"));
}

}  // namespace benchwatch::formats
