// Which series add up to something, and so can have shares of it.
#ifndef CORE_SURVEY_SUMS_H_
#define CORE_SURVEY_SUMS_H_

#include "absl/strings/string_view.h"
#include "benchwatch/v1/run.pb.h"

namespace benchwatch::survey {

inline constexpr absl::string_view kPerOperation = "figures for one operation";

// Empty for the times, sizes and counts that parts of a job take. Else what
// such values are, in the plural: "rates", kPerOperation.
absl::string_view WhyNoSum(const v1::Measurement& series);

}  // namespace benchwatch::survey

#endif  // CORE_SURVEY_SUMS_H_
