#include "core/survey/filter.h"

#include <algorithm>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "core/model/series.h"
#include "core/model/unicode.h"
#include "core/policy/pattern.h"

namespace benchwatch::survey {
namespace {

std::string PathOf(const v1::Measurement& measurement) {
  return absl::StrCat(measurement.suite(),
                      measurement.suite().empty() ? "" : "/",
                      measurement.benchmark());
}

}  // namespace

bool Filter::Admits(const v1::Measurement& measurement) const {
  return (benchmark.empty() || PathFits(benchmark, measurement)) &&
         std::ranges::all_of(parameters, [&](const auto& wanted) {
           const auto found = measurement.parameters().find(wanted.first);
           return found != measurement.parameters().end() &&
                  policy::Matches(wanted.second, found->second);
         });
}

absl::Status NothingAdmitted() {
  return absl::InvalidArgumentError(
      "no series is left after --benchmark, --param and the policy\nWiden the "
      "filters, or check the ignore rules of the policy.");
}

Scope ScopeOf(const std::string& metric) {
  // The second is perf's name for the first.
  if (metric == model::kWallTime || metric == "duration_time") {
    return kCommandScope;
  }
  return metric == "total_time" ? kSuiteScope : kItemScope;
}

bool PathFits(const std::string& pattern, const v1::Measurement& measurement) {
  if (pattern.find_first_of("*?") == std::string::npos) {
    return absl::StrContains(
        absl::AsciiStrToLower(model::ToNfc(PathOf(measurement))),
        absl::AsciiStrToLower(model::ToNfc(pattern)));
  }
  return policy::Matches(pattern, PathOf(measurement)) ||
         policy::Matches(pattern, measurement.suite()) ||
         policy::Matches(pattern, measurement.benchmark());
}

}  // namespace benchwatch::survey
