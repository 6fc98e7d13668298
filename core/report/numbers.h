// Numbers, times and revisions as people read them.
#ifndef CORE_REPORT_NUMBERS_H_
#define CORE_REPORT_NUMBERS_H_

#include <cstdint>
#include <string>

#include "absl/strings/string_view.h"
#include "benchwatch/v1/finding.pb.h"
#include "google/protobuf/timestamp.pb.h"

namespace benchwatch::report {

// Four significant digits in a unit that fits: "1.234 ms", "2h 30m", "12.00
// MiB". `unit` is a normalised one.
std::string FormatValue(double value, absl::string_view unit);

// The same for a message's optional `value`; empty where it is unset.
template <typename Valued>
std::string FormatValueOf(const Valued& valued, absl::string_view unit) {
  return valued.has_value() ? FormatValue(valued.value(), unit) : "";
}

// 0.123 is "12%", and 0.0123 is "1.2%".
std::string FormatShare(double share);

// 0.123 is "+12.3%". From tenfold on it is a factor: "12×".
std::string FormatChange(double change);

// "+10% to +14%".
std::string FormatInterval(const v1::Interval& interval);

// "12,345".
std::string FormatInteger(int64_t number);

// "1 run", "1,200 runs". `plural` is needed where it is not `noun` with an s.
std::string FormatCount(int64_t count, absl::string_view noun,
                        absl::string_view plural = "");

// In UTC: "2024-03-01" and "2024-03-01 14:05". Empty for an unset time.
std::string FormatDate(const google::protobuf::Timestamp& time);
std::string FormatTime(const google::protobuf::Timestamp& time);

// The start of a full hash; any other revision as it is.
std::string ShortRevision(absl::string_view revision);

}  // namespace benchwatch::report

#endif  // CORE_REPORT_NUMBERS_H_
