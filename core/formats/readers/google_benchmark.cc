// Google Benchmark's --benchmark_format=json.
#include <map>
#include <set>
#include <string>
#include <tuple>
#include <vector>

#include "absl/algorithm/container.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "core/formats/readers/google_rows.h"
#include "core/formats/registry.h"
#include "core/formats/syntax/json.h"
#include "core/formats/syntax/match.h"

namespace benchwatch::formats {
namespace {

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

void ReadGoogleRow(const Json& json, GoogleRow& row, Collector& out) {
  row.line = json.line();
  if (json.Has("time_unit")) row.unit = json["time_unit"].Text();
  if (json["error_occurred"].is_true()) {
    row.status = v1::STATUS_FAILED;
    row.message = json["error_message"].Text();
  } else if (json["skipped"].is_true()) {
    row.status = v1::STATUS_SKIPPED;
    row.message = json["skip_message"].Text();
  }
  row.real_time = json.NumberAt("real_time", out);
  for (const auto& [key, value] : json.members()) {
    if (key == "cpu_time" || IsGoogleCounter(key, value)) {
      row.others.emplace_back(key, value.ToNumber(out));
    }
  }
}

void ReadGoogleBenchmark(const Json& root, absl::string_view /*text*/,
                         Collector& out) {
  out.hardware().set_cores(root["context"]["num_cpus"].Count());
  const absl::Span<const Json> items = root["benchmarks"].items();
  std::vector<GoogleRow> rows = IdentifyGoogleRows(items);
  for (size_t i = 0; i < rows.size(); ++i)
    ReadGoogleRow(items[i], rows[i], out);
  AddGoogleRows(rows, out);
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
