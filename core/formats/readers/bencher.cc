// Bencher Metric Format: benchmark, then measure, then value. From version 1, a
// benchmark is a list of variants, each with parameters and measures.
#include <string>

#include "absl/strings/ascii.h"
#include "absl/strings/str_replace.h"
#include "core/formats/registry.h"
#include "core/formats/syntax/json.h"

namespace benchwatch::formats {
namespace {

// A measure may be given by its name or by its slug.
std::string BencherSlug(absl::string_view measure) {
  return absl::StrReplaceAll(absl::AsciiStrToLower(measure), {{" ", "-"}});
}

std::string BencherUnit(absl::string_view slug) {
  if (slug == "latency") return "ns";
  if (slug == "throughput") return "ops/s";
  if (slug == "build-time") return "s";
  return slug == "file-size" ? "B" : "";
}

void ReadBencherMeasures(Name name, const Json& measures, DistinctNames& names,
                         Collector& out) {
  for (const auto& [measure, metric] : measures.members()) {
    name.metric = BencherSlug(measure);
    name.unit = BencherUnit(name.metric);
    out.AddSummary(names.Take(name), metric.NumberAt("value", out));
  }
}

void ReadBencher(const Json& root, absl::string_view /*text*/, Collector& out) {
  DistinctNames names;
  for (const auto& [benchmark, results] : root.members()) {
    ReadBencherMeasures({.benchmark = benchmark}, results, names, out);
    for (const Json& variant : results.items()) {
      Name name{.benchmark = benchmark};
      for (const auto& [key, value] : variant["parameters"].members()) {
        name.parameters[key] = value.Text();
      }
      ReadBencherMeasures(name, variant["measures"], names, out);
    }
  }
}

bool IsBencher(const Json& root) {
  bool has_value = false;
  const auto are_measures = [&](const Json& measures) {
    for (const auto& [measure, metric] : measures.members()) {
      if (!metric.is_object()) return false;
      has_value |= metric.Has("value");
    }
    return measures.is_object();
  };
  for (const auto& [benchmark, results] : root.members()) {
    if (!results.is_array() && !are_measures(results)) return false;
    for (const Json& variant : results.items()) {
      if (!are_measures(variant["measures"])) return false;
    }
  }
  return has_value;
}

}  // namespace

const JsonFormat kBencher = {"bencher-bmf", IsBencher, ReadBencher};

}  // namespace benchwatch::formats
