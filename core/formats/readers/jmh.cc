// JMH's -rf json. A fork is a trial, and its iterations are the samples.
#include "core/formats/readers/jmh.h"

#include <string>
#include <vector>

#include "absl/strings/match.h"
#include "absl/strings/strip.h"
#include "core/formats/registry.h"
#include "core/formats/syntax/json.h"

namespace benchwatch::formats {
namespace {

// In sample mode, an iteration is a list of pairs: a time and how often.
Number MeanOfHistogram(const Json& iteration) {
  double sum = 0;
  double count = 0;
  for (const Json& bucket : iteration.items()) {
    const std::vector<Number> pair = bucket.ToSamples();
    if (pair.size() != 2) continue;
    sum += pair[0].value * pair[1].value;
    count += pair[1].value;
  }
  return {sum / count, iteration.line()};
}

void ReadJmhMetric(const Json& metric, const Name& name, Collector& out) {
  const absl::Span<const Json> forks = metric["rawData"].items();
  const absl::Span<const Json> histograms = metric["rawDataHistogram"].items();
  if (forks.empty() && histograms.empty()) {
    return out.AddSummary(name, metric.NumberAt("score", out));
  }
  for (const Json& fork : forks) out.AddTrial(name, fork.ToSamples());
  for (const Json& fork : histograms) {
    std::vector<Number> means;
    for (const Json& iteration : fork.items()) {
      means.push_back(MeanOfHistogram(iteration));
    }
    out.AddTrial(name, means);
  }
}

Name NameOfJmhRow(const Json& row) {
  Name name{.benchmark = row["benchmark"].Text(),
            .metric = "score",
            .unit = row["primaryMetric"]["scoreUnit"].Text()};
  for (const auto& [key, value] : row["params"].members()) {
    name.parameters[key] = value.Text();
  }
  AddJmhSettings(row["mode"].Text(), row["threads"].Text(), name);
  return name;
}

void ReadJmh(const Json& root, absl::string_view /*text*/, Collector& out) {
  DistinctNames names;
  for (const Json& row : root.items()) {
    if (!row.Has("primaryMetric")) {
      return out.Fail(row.line(), R"(a result has no "primaryMetric"; )"
                                  "pass the file as JMH's `-rf json` wrote it");
    }
    const Name name = names.Take(NameOfJmhRow(row));
    ReadJmhMetric(row["primaryMetric"], name, out);
    for (const auto& [key, metric] : row["secondaryMetrics"].members()) {
      const std::string unit = metric["scoreUnit"].Text();
      // Old versions put a middle dot before a profiler's metrics.
      Name secondary = name.Auxiliary(absl::StripPrefix(key, "\u00B7"),
                                      unit == "counts" ? "count" : unit);
      if (absl::StartsWith(secondary.metric, "gc.")) {
        secondary.direction = v1::DIRECTION_LOWER_IS_BETTER;
      }
      ReadJmhMetric(metric, secondary, out);
      if (secondary.metric == kJmhAllocation) {
        AddJmhAllocation(name, metric.NumberAt("score", out), out);
      }
    }
  }
}

bool IsJmh(const Json& root) { return root.first().Has("primaryMetric"); }

}  // namespace

const JsonFormat kJmh = {"jmh", IsJmh, ReadJmh};

}  // namespace benchwatch::formats
