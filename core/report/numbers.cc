#include "core/report/numbers.h"

#include <algorithm>
#include <cmath>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/types/span.h"
#include "core/model/times.h"

namespace benchwatch::report {
namespace {

struct Scale {
  double size;
  absl::string_view suffix;
};

// The largest first.
constexpr Scale kTimeScales[] = {
    {1, " s"}, {1e-3, " ms"}, {1e-6, " µs"}, {1e-9, " ns"}, {1e-12, " ps"}};
constexpr Scale kByteScales[] = {{0x1p40, " TiB"},
                                 {0x1p30, " GiB"},
                                 {0x1p20, " MiB"},
                                 {0x1p10, " KiB"},
                                 {1, " B"}};
constexpr Scale kCountScales[] = {
    {1e12, "T"}, {1e9, "G"}, {1e6, "M"}, {1e3, "k"}, {1, ""}};

// What rounds to 1.000 at four digits.
constexpr double kNearlyOne = 0.99995;

std::string FourDigits(double value) {
  const double size = std::abs(value) / kNearlyOne;
  if (size >= 1e4 || size < 1) return absl::StrFormat("%.4g", value);
  const int decimals = size < 10 ? 3 : size < 100 ? 2 : size < 1000 ? 1 : 0;
  return absl::StrFormat("%.*f", decimals, value);
}

bool IsWholeBelow(double value, double limit) {
  return std::abs(value) < limit && value == std::trunc(value);
}

std::string Scaled(double value, absl::Span<const Scale> scales) {
  const auto* scale =
      std::find_if(scales.begin(), scales.end() - 1, [value](const Scale& s) {
        return std::abs(value) >= s.size * kNearlyOne;
      });
  return absl::StrCat(FourDigits(value / scale->size), scale->suffix);
}

std::string FormatSeconds(double seconds) {
  if (seconds == 0) return "0 s";
  if (seconds < 120 || seconds > 1e9) return Scaled(seconds, kTimeScales);
  const int64_t whole = std::llround(seconds);
  if (whole < 3600) return absl::StrFormat("%dm %02ds", whole / 60, whole % 60);
  const int64_t minutes = std::llround(seconds / 60);
  return absl::StrFormat("%dh %02dm", minutes / 60, minutes % 60);
}

std::string FormatBytes(double bytes) {
  return IsWholeBelow(bytes, 1024) ? absl::StrCat(static_cast<int>(bytes), " B")
                                   : Scaled(bytes, kByteScales);
}

std::string FormatNumber(double number) {
  return IsWholeBelow(number, 1e6) ? FormatInteger(static_cast<int64_t>(number))
                                   : Scaled(number, kCountScales);
}

// A larger change reads better as a factor.
constexpr double kLeastAsFactor = 9;

// With a decimal below `fine_below` percent.
std::string SignedPercent(double change, double fine_below) {
  if (change >= kLeastAsFactor) {
    const double factor = std::round(change + 1);
    return absl::StrCat(FormatNumber(factor), "×");
  }
  const double percent = change * 100;
  if (percent == 0) return "0%";
  if (std::abs(percent) < 0.05) return absl::StrFormat("%+.1g%%", percent);
  if (percent <= -1e6) return absl::StrFormat("%+.2g%%", percent);
  return absl::StrFormat("%+.*f%%", std::abs(percent) < fine_below ? 1 : 0,
                         percent);
}

std::string FormatUtc(absl::string_view format,
                      const google::protobuf::Timestamp& time) {
  if (time.seconds() == 0) return "";
  return absl::FormatTime(format, model::FromProto(time), absl::UTCTimeZone());
}

}  // namespace

std::string FormatValue(double value, absl::string_view unit) {
  if (unit == "s") return FormatSeconds(value);
  if (unit == "B") return FormatBytes(value);
  if (unit == "B/s") return FormatBytes(value) + "/s";
  if (unit == "1/s") return FormatNumber(value) + "/s";
  if (unit.empty() || unit == "count") return FormatNumber(value);
  return absl::StrCat(FormatNumber(value), " ", unit);
}

std::string FormatShare(double share) {
  if (share >= 1e4) return absl::StrFormat("%.2g%%", share * 100);
  return absl::StrFormat("%.*f%%", share != 0 && share < 0.0995 ? 1 : 0,
                         share * 100);
}

std::string FormatChange(double change) { return SignedPercent(change, 99.95); }

std::string FormatInterval(const v1::Interval& interval) {
  if (interval.high() >= kLeastAsFactor && interval.low() > 0 &&
      interval.low() < kLeastAsFactor) {
    return absl::StrFormat("%.1f× to %s", interval.low() + 1,
                           FormatChange(interval.high()));
  }
  // Whole percents would hide how wide a narrow interval is.
  const double fine_below =
      interval.high() - interval.low() < 0.03 ? 999.95 : 9.95;
  return absl::StrCat(SignedPercent(interval.low(), fine_below), " to ",
                      SignedPercent(interval.high(), fine_below));
}

std::string FormatInteger(int64_t number) {
  std::string text = absl::StrCat(number);
  const int sign = number < 0 ? 1 : 0;
  for (int at = static_cast<int>(text.size()) - 3; at > sign; at -= 3) {
    text.insert(at, ",");
  }
  return text;
}

std::string FormatCount(int64_t count, absl::string_view noun,
                        absl::string_view plural) {
  if (count == 1) return absl::StrCat("1 ", noun);
  if (!plural.empty()) return absl::StrCat(FormatInteger(count), " ", plural);
  return absl::StrCat(FormatInteger(count), " ", noun, "s");
}

std::string FormatDate(const google::protobuf::Timestamp& time) {
  return FormatUtc("%Y-%m-%d", time);
}

std::string FormatTime(const google::protobuf::Timestamp& time) {
  return FormatUtc("%Y-%m-%d %H:%M", time);
}

std::string ShortRevision(absl::string_view revision) {
  constexpr size_t kFullHash = 32;
  constexpr size_t kShortHash = 10;
  const bool is_hash = revision.size() >= kFullHash &&
                       std::ranges::all_of(revision, absl::ascii_isxdigit);
  return std::string(is_hash ? revision.substr(0, kShortHash) : revision);
}

}  // namespace benchwatch::report
