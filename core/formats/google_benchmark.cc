// Google Benchmark's --benchmark_format=json.
#include <string>

#include "absl/algorithm/container.h"
#include "absl/container/flat_hash_set.h"
#include "absl/strings/str_cat.h"
#include "core/formats/json.h"
#include "core/formats/match.h"
#include "core/formats/registry.h"

namespace benchwatch::formats {
namespace {

struct GoogleRow {
  std::string benchmark;
  // "mean", "stddev", "BigO" and so on; empty for a repetition.
  std::string aggregate;
};

GoogleRow IdentifyGoogleRow(const Json& row) {
  static const LazyRE2 kAggregate = {"(.+)_(mean|median|stddev|cv|BigO|RMS)"};
  const std::string name = row["name"].Text();
  GoogleRow identity;
  // Old versions tell an aggregate only by the end of its name.
  if (row["run_type"].Text() == "iteration" ||
      !Matches(name, kAggregate, &identity.benchmark, &identity.aggregate)) {
    identity = {name, row["aggregate_name"].Text()};
  }
  if (row.Has("run_name")) identity.benchmark = row["run_name"].Text();
  return identity;
}

bool IsGoogleCounter(const std::string& key, const Json& value) {
  constexpr absl::string_view kOthers[] = {
      "real_time",    "cpu_time",
      "iterations",   "threads",
      "family_index", "per_family_instance_index",
      "repetitions",  "repetition_index",
      "name",         "run_name",
      "label"};
  const auto is_not_finite = [&] {
    const std::string text = value.Text();
    return text == "NaN" || text == "Infinity" || text == "-Infinity";
  };
  return !absl::c_linear_search(kOthers, key) &&
         (value.is_number() || is_not_finite());
}

absl::string_view GoogleCounterUnit(absl::string_view counter) {
  if (counter == "bytes_per_second") return "B/s";
  if (counter == "items_per_second") return "1/s";
  const bool bytes = counter == "max_bytes_used" ||
                     counter == "total_allocated_bytes" ||
                     counter == "net_heap_growth";
  return bytes ? "B" : "";
}

void ReadGoogleRow(const Json& row, const GoogleRow& identity, Collector& out) {
  const Name name{
      .benchmark = identity.benchmark,
      .metric = "real_time",
      .unit = row.Has("time_unit") ? row["time_unit"].Text() : "ns"};
  if (row["error_occurred"].is_true()) {
    out.AddOutcome(name, v1::STATUS_FAILED, row["error_message"].Text());
    return;
  }
  if (row["skipped"].is_true()) {
    out.AddOutcome(name, v1::STATUS_SKIPPED, row["skip_message"].Text());
    return;
  }
  const auto add = [&](const Name& series, Number number) {
    identity.aggregate.empty() ? out.AddSample(series, number)
                               : out.AddSummary(series, number);
  };
  add(name, row.NumberAt("real_time", out));
  for (const auto& [key, value] : row.members()) {
    if (key == "cpu_time") {
      add(name.Auxiliary(key, name.unit), value.ToNumber(out));
    } else if (IsGoogleCounter(key, value)) {
      add(name.Auxiliary(key, GoogleCounterUnit(key)), value.ToNumber(out));
    }
  }
}

void ReadGoogleBenchmark(const Json& root, absl::string_view /*text*/,
                         Collector& out) {
  absl::flat_hash_set<std::string> with_repetitions;
  for (const Json& row : root["benchmarks"].items()) {
    const GoogleRow identity = IdentifyGoogleRow(row);
    if (identity.aggregate.empty()) {
      with_repetitions.insert(identity.benchmark);
      ReadGoogleRow(row, identity, out);
    } else if (identity.aggregate == "mean" &&
               !with_repetitions.contains(identity.benchmark)) {
      ReadGoogleRow(row, identity, out);
    } else if (identity.aggregate == "BigO") {
      out.Warn(row.line(), "skipped a fit of complexity", identity.benchmark);
    }
  }
}

bool IsGoogleBenchmark(const Json& root) {
  const Json& rows = root["benchmarks"];
  return rows.is_array() &&
         (root.Has("context") || rows.first().Has("real_time"));
}

}  // namespace

const JsonFormat kGoogleBenchmark = {"google-benchmark", IsGoogleBenchmark,
                                     ReadGoogleBenchmark};

}  // namespace benchwatch::formats
