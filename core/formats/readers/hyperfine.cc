// hyperfine's --export-json. Each of its runs is a process, and so a trial.
#include <algorithm>
#include <cmath>
#include <cstddef>
#include <string>

#include "core/formats/registry.h"
#include "core/formats/syntax/json.h"
#include "core/model/series.h"

namespace benchwatch::formats {
namespace {

// A run that a signal ended has null for its exit code, and so NaN for `code`.
void AddHyperfineRun(const Name& name, Number number, double code,
                     Collector& out) {
  const bool failed = code != 0;
  v1::Trial* trial =
      out.AddTrial(name, {number}, failed ? v1::STATUS_FAILED : v1::STATUS_OK);
  if (failed && std::abs(code) < 1e9) {
    trial->set_exit_code(static_cast<int>(code));
  }
}

// Leaves out the numbers that equal `inherited`.
void ReadHyperfineRuns(const Json& result, const Json& numbers,
                       const Name& name, Collector& out,
                       double inherited = NAN) {
  const absl::Span<const Json> codes = result["exit_codes"].items();
  for (size_t i = 0; i < numbers.items().size(); ++i) {
    const Number number = numbers.items()[i].ToNumber(out);
    if (number.value == inherited) continue;
    AddHyperfineRun(name, number,
                    i < codes.size() ? codes[i].ToNumber(out).value : 0, out);
  }
}

// From version 2, each run is an object with all its metrics.
void ReadHyperfineMeasurement(const Json& run, const Name& wall,
                              Collector& out) {
  const double code = run.NumberAt("exit_code", out).value;
  for (const auto& [key, metric] : run.members()) {
    // The sum of the user's and the system's time is left out.
    if (!metric.is_object() || key == "time_cpu") continue;
    const std::string unit = metric["unit"].Text();
    Name name = wall.Auxiliary(key == "time_user"              ? "user_time"
                               : key == "time_system"          ? "system_time"
                               : key == "memory_peak_resident" ? "peak_memory"
                                                               : key,
                               unit.empty() ? "count" : unit);
    if (key == "time_wall_clock") name = wall;
    AddHyperfineRun(name, metric.NumberAt("value", out), code, out);
  }
}

void ReadHyperfine(const Json& root, absl::string_view /*text*/,
                   Collector& out) {
  const Json& platform = root["metadata"]["platform"];
  out.hardware().set_architecture(platform["architecture"].Text());
  out.hardware().set_kernel(platform["os"].Text());
  DistinctNames names;
  // hyperfine reports the largest peak of all its children so far, so that a
  // smaller command repeats an earlier one's figure.
  double earlier_peak = 0;
  for (const Json& result : root["results"].items()) {
    Name name{
        .benchmark = result[result.Has("name") ? "name" : "command"].Text(),
        .metric = model::kWallTime,
        .unit = "s"};
    for (const auto& [key, value] : result["parameters"].members()) {
      name.parameters[key] =
          (value.is_object() ? value["value"] : value).Text();
    }
    name = names.Take(name);
    if (result.Has("measurements")) {
      for (const Json& run : result["measurements"].items()) {
        ReadHyperfineMeasurement(run, name, out);
      }
      continue;
    }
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
  return first.Has("command") &&
         (first.Has("times") || first.Has("mean") || first.Has("measurements"));
}

}  // namespace

const JsonFormat kHyperfine = {"hyperfine", IsHyperfine, ReadHyperfine};

}  // namespace benchwatch::formats
