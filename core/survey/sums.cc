#include "core/survey/sums.h"

#include <string>

namespace benchwatch::survey {
namespace {

// Google Benchmark's, JMH's, Go's, and any tool's latency.
bool MeasuresOneOperation(const v1::Measurement& series) {
  const std::string& metric = series.metric();
  return metric == "real_time" || metric == "score" ||
         metric.ends_with("latency") ||
         (metric == "time" && series.benchmark().starts_with("Benchmark"));
}

}  // namespace

absl::string_view WhyNoSum(const v1::Measurement& series) {
  const std::string& unit = series.unit();
  if (unit.ends_with("/s")) return "rates";
  if (series.direction() == v1::DIRECTION_HIGHER_IS_BETTER) return "scores";
  if (unit.empty()) return "values without a unit";
  if (unit != "s" && unit != "B" && unit != "count")
    return "values in this unit";
  if (series.metric() == "peak_memory") return "peaks";
  return MeasuresOneOperation(series) ? kPerOperation : "";
}

}  // namespace benchwatch::survey
