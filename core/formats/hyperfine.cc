// hyperfine's --export-json. Each of its runs is a process, and so a trial.
#include <cmath>
#include <cstddef>

#include "core/formats/json.h"
#include "core/formats/registry.h"
#include "core/model/series.h"

namespace benchwatch::formats {
namespace {

void ReadHyperfineRuns(const Json& result, const Json& numbers,
                       const Name& name, Collector& out) {
  const absl::Span<const Json> codes = result["exit_codes"].items();
  for (size_t i = 0; i < numbers.items().size(); ++i) {
    // A run that a signal ended has null for its exit code.
    const double code = i < codes.size() ? codes[i].ToNumber(out).value : 0;
    const bool failed = code != 0;
    v1::Trial* trial = out.AddTrial(name, {numbers.items()[i].ToNumber(out)},
                                    failed ? v1::STATUS_FAILED : v1::STATUS_OK);
    if (failed && std::abs(code) < 1e9) {
      trial->set_exit_code(static_cast<int>(code));
    }
  }
}

void ReadHyperfine(const Json& root, absl::string_view /*text*/,
                   Collector& out) {
  for (const Json& result : root["results"].items()) {
    Name name{.benchmark = result["command"].Text(),
              .metric = model::kWallTime,
              .unit = "s"};
    for (const auto& [key, value] : result["parameters"].members()) {
      name.parameters[key] = value.Text();
    }
    ReadHyperfineRuns(result, result["times"], name, out);
    if (result["times"].items().empty()) {
      out.AddSummary(name, result.NumberAt("mean", out));
    }
    for (const std::string key : {"user", "system"}) {
      if (!result.Has(key)) continue;
      out.AddSummary(name.Auxiliary(key + "_time", "s"),
                     result.NumberAt(key, out));
    }
    ReadHyperfineRuns(result, result["memory_usage_byte"],
                      name.Auxiliary("peak_memory", "B"), out);
  }
}

bool IsHyperfine(const Json& root) {
  const Json& first = root["results"].first();
  return first.Has("command") && (first.Has("times") || first.Has("mean"));
}

}  // namespace

const JsonFormat kHyperfine = {"hyperfine", IsHyperfine, ReadHyperfine};

}  // namespace benchwatch::formats
