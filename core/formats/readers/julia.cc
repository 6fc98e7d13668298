// What Julia's BenchmarkTools.save writes: its versions, and then a list of
// values, each as [type, fields]. Times are nanoseconds for one evaluation.
#include <string>

#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "core/formats/registry.h"
#include "core/formats/syntax/json.h"

namespace benchwatch::formats {
namespace {

void ReadJuliaValue(const Json& value, const std::string& path,
                    DistinctNames& names, Collector& out) {
  if (value.items().size() != 2) return;
  const std::string written = value.first().Text();
  const absl::string_view type = absl::StripPrefix(written, "BenchmarkTools.");
  const Json& fields = value.items()[1];
  if (type == "BenchmarkGroup") {
    for (const auto& [key, member] : fields["data"].members()) {
      ReadJuliaValue(member, path.empty() ? key : absl::StrCat(path, "/", key),
                     names, out);
    }
    return;
  }
  if (type != "Trial" && type != "TrialEstimate") {
    return out.Warn(value.line(),
                    "skipped a value that is not what `run` returns, or an "
                    "estimate of that",
                    type);
  }
  const Name time =
      names.Take({.benchmark = path.empty() ? out.NameOr("julia") : path,
                  .metric = "time",
                  .unit = "ns"});
  if (type == "TrialEstimate") {
    out.AddSummary(time, fields.NumberAt("time", out));
  } else if (out.AddTrial(time, fields["times"].ToSamples()) == nullptr) {
    out.AddOutcome(time, v1::STATUS_FAILED, "it has no samples");
    return;
  }
  out.AddSummary(time.Auxiliary("allocated_bytes", "B"),
                 fields.NumberAt("memory", out));
  out.AddSummary(time.Auxiliary("allocations", "count"),
                 fields.NumberAt("allocs", out));
}

void ReadJulia(const Json& root, absl::string_view /*text*/, Collector& out) {
  DistinctNames names;
  for (const Json& value : root.items()[1].items()) {
    ReadJuliaValue(value, "", names, out);
  }
}

bool IsJulia(const Json& root) {
  return root.items().size() == 2 && root.first().Has("BenchmarkTools");
}

}  // namespace

const JsonFormat kJulia = {"julia", IsJulia, ReadJulia};

}  // namespace benchwatch::formats
