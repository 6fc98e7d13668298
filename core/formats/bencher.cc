// Bencher Metric Format: benchmark, then measure, then value.
#include <string>

#include "absl/strings/ascii.h"
#include "absl/strings/str_replace.h"
#include "core/formats/json.h"
#include "core/formats/registry.h"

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

void ReadBencher(const Json& root, absl::string_view /*text*/, Collector& out) {
  for (const auto& [benchmark, measures] : root.members()) {
    std::string gating;
    for (const auto& [measure, metric] : measures.members()) {
      const std::string slug = BencherSlug(measure);
      if (gating.empty() || slug == "latency") gating = slug;
    }
    for (const auto& [measure, metric] : measures.members()) {
      const std::string slug = BencherSlug(measure);
      out.AddSummary({.benchmark = benchmark,
                      .metric = slug,
                      .unit = BencherUnit(slug),
                      .auxiliary = slug != gating},
                     metric.NumberAt("value", out));
    }
  }
}

bool IsBencher(const Json& root) {
  bool has_value = false;
  for (const auto& [benchmark, measures] : root.members()) {
    if (!measures.is_object()) return false;
    for (const auto& [measure, metric] : measures.members()) {
      if (!metric.is_object()) return false;
      has_value |= metric.Has("value");
    }
  }
  return has_value;
}

}  // namespace

const JsonFormat kBencher = {"bencher-bmf", IsBencher, ReadBencher};

}  // namespace benchwatch::formats
