// Google Benchmark's --benchmark_format=json.
#include <map>
#include <set>
#include <string>
#include <tuple>
#include <vector>

#include "absl/algorithm/container.h"
#include "absl/container/flat_hash_set.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "core/formats/registry.h"
#include "core/formats/syntax/json.h"
#include "core/formats/syntax/match.h"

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

// A name can be registered twice. The later benchmarks are numbered, in the
// order of their registration.
std::vector<GoogleRow> IdentifyGoogleRows(absl::Span<const Json> rows) {
  using Place = std::tuple<int, int, int>;
  const auto index = [](const Json& value) {
    int number = 0;
    return absl::SimpleAtoi(value.Text(), &number) ? number : 0;
  };
  std::vector<GoogleRow> identities;
  std::vector<Place> places;
  std::map<std::string, int> starts;
  std::map<std::string, std::set<Place>> namesakes;
  for (const Json& row : rows) {
    const GoogleRow& identity = identities.emplace_back(IdentifyGoogleRow(row));
    // Old versions have no families, but count repetitions from 0 again.
    int& start = starts[identity.benchmark];
    if (!row.Has("family_index") && identity.aggregate.empty() &&
        row["repetition_index"].Text() == "0") {
      ++start;
    }
    namesakes[identity.benchmark].insert(
        places.emplace_back(index(row["family_index"]),
                            index(row["per_family_instance_index"]), start));
  }
  for (size_t i = 0; i < identities.size(); ++i) {
    const std::set<Place>& all = namesakes[identities[i].benchmark];
    const auto earlier = std::distance(all.begin(), all.find(places[i]));
    if (earlier > 0 && identities[i].aggregate != "BigO") {
      absl::StrAppend(&identities[i].benchmark, " #", earlier + 1);
    }
  }
  return identities;
}

Name GoogleCounter(const Name& time, absl::string_view counter) {
  if (counter == "bytes_per_second") return time.Auxiliary(counter, "B/s");
  if (counter == "items_per_second") return time.Auxiliary(counter, "1/s");
  if (counter == "max_bytes_used") return time.Auxiliary("peak_memory", "B");
  if (counter == "allocs_per_iter")
    return time.Auxiliary("allocations", "count");
  const bool bytes =
      counter == "total_allocated_bytes" || counter == "net_heap_growth";
  return time.Auxiliary(counter, bytes ? "B" : "");
}

Name GoogleTime(const Json& row, const GoogleRow& identity) {
  return {.benchmark = identity.benchmark,
          .metric = "real_time",
          .unit = row.Has("time_unit") ? row["time_unit"].Text() : "ns"};
}

void ReadGoogleRow(const Json& row, const GoogleRow& identity, Collector& out) {
  const Name name = GoogleTime(row, identity);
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
      add(GoogleCounter(name, key), value.ToNumber(out));
    }
  }
}

void ReadGoogleBenchmark(const Json& root, absl::string_view /*text*/,
                         Collector& out) {
  out.hardware().set_cores(root["context"]["num_cpus"].Count());
  const absl::Span<const Json> rows = root["benchmarks"].items();
  const std::vector<GoogleRow> identities = IdentifyGoogleRows(rows);
  absl::flat_hash_set<std::string> with_repetitions;
  absl::flat_hash_set<std::string> with_median;
  for (const auto& [benchmark, aggregate] : identities) {
    if (aggregate.empty()) with_repetitions.insert(benchmark);
    if (aggregate == "median") with_median.insert(benchmark);
  }
  for (size_t i = 0; i < rows.size(); ++i) {
    const auto& [benchmark, aggregate] = identities[i];
    if (aggregate == "BigO") {
      out.Warn(rows[i].line(), "skipped a fit of complexity", benchmark);
    }
    if (!aggregate.empty() && with_repetitions.contains(benchmark)) continue;
    if (aggregate == "mean" && with_median.contains(benchmark)) {
      const Name time = GoogleTime(rows[i], identities[i]);
      out.AddSummary(time.Auxiliary("mean_time", time.unit),
                     rows[i].NumberAt("real_time", out));
    } else if (aggregate.empty() || aggregate == "median" ||
               aggregate == "mean") {
      ReadGoogleRow(rows[i], identities[i], out);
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
