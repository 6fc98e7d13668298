// hyperfine's --export-json. Each of its runs is a process, and so a trial.
#include <algorithm>
#include <cmath>
#include <cstddef>

#include "core/formats/registry.h"
#include "core/formats/syntax/json.h"
#include "core/model/series.h"

namespace benchwatch::formats {
namespace {

// Leaves out the numbers that equal `inherited`.
void ReadHyperfineRuns(const Json& result, const Json& numbers,
                       const Name& name, Collector& out,
                       double inherited = NAN) {
  const absl::Span<const Json> codes = result["exit_codes"].items();
  for (size_t i = 0; i < numbers.items().size(); ++i) {
    const Number number = numbers.items()[i].ToNumber(out);
    if (number.value == inherited) continue;
    // A run that a signal ended has null for its exit code.
    const double code = i < codes.size() ? codes[i].ToNumber(out).value : 0;
    const bool failed = code != 0;
    v1::Trial* trial = out.AddTrial(name, {number},
                                    failed ? v1::STATUS_FAILED : v1::STATUS_OK);
    if (failed && std::abs(code) < 1e9) {
      trial->set_exit_code(static_cast<int>(code));
    }
  }
}

void ReadHyperfine(const Json& root, absl::string_view /*text*/,
                   Collector& out) {
  DistinctNames names;
  // hyperfine reports the largest peak of all its children so far, so that a
  // smaller command repeats an earlier one's figure.
  double earlier_peak = 0;
  for (const Json& result : root["results"].items()) {
    Name name{.benchmark = result["command"].Text(),
              .metric = model::kWallTime,
              .unit = "s"};
    for (const auto& [key, value] : result["parameters"].members()) {
      name.parameters[key] = value.Text();
    }
    name = names.Take(name);
    ReadHyperfineRuns(result, result["times"], name, out);
    if (result["times"].items().empty()) {
      out.AddSummary(
          name, result.NumberAt(result.Has("median") ? "median" : "mean", out));
    }
    for (const std::string key : {"user", "system"}) {
      if (!result.Has(key)) continue;
      out.AddSummary(name.Auxiliary(key + "_time", "s"),
                     result.NumberAt(key, out));
    }
    ReadHyperfineRuns(result, result["memory_usage_byte"],
                      name.Auxiliary("peak_memory", "B"), out, earlier_peak);
    for (const Number peak : result["memory_usage_byte"].ToSamples()) {
      earlier_peak = std::max(earlier_peak, peak.value);
    }
  }
}

bool IsHyperfine(const Json& root) {
  const Json& first = root["results"].first();
  return first.Has("command") && (first.Has("times") || first.Has("mean"));
}

}  // namespace

const JsonFormat kHyperfine = {"hyperfine", IsHyperfine, ReadHyperfine};

}  // namespace benchwatch::formats
