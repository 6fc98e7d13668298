// Series identity. Measurement, Series, Finding and Row all name a series with
// the same fields, and these functions take any of them.
#ifndef CORE_MODEL_SERIES_H_
#define CORE_MODEL_SERIES_H_

#include <string>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/string_view.h"
#include "benchwatch/v1/run.pb.h"
#include "benchwatch/v1/series.pb.h"

namespace benchwatch::model {

using StringMap = google::protobuf::Map<std::string, std::string>;

// The metric of a whole command's duration.
inline constexpr char kWallTime[] = "wall_time";

// Protobuf's maps have no order; this is the one that all output uses.
std::vector<std::pair<absl::string_view, absl::string_view>> SortedEntries(
    const StringMap& map);

// "key=value" pairs in key order, joined by commas.
std::string FormatParameters(const StringMap& parameters);

template <typename Named>
void AppendSeriesKey(const Named& named, std::string* text) {
  // NUL separates, as no valid name holds one.
  const absl::string_view end("\0", 1);
  absl::StrAppend(text, named.suite(), end, named.benchmark(), end,
                  named.metric(), end, named.unit());
  const auto append = [&](const auto& parameters) {
    for (const auto& [name, value] : parameters) {
      absl::StrAppend(text, end, name, end, value);
    }
  };
  if (named.parameters().size() < 2) return append(named.parameters());
  append(SortedEntries(named.parameters()));
}

// Equal exactly for the same series of one environment; sorts by suite, then
// benchmark. Its digest is stored, so the encoding is frozen.
template <typename Named>
std::string SeriesKey(const Named& named) {
  std::string key;
  AppendSeriesKey(named, &key);
  return key;
}

// Sets the fields of `series` that `key` holds.
void ParseSeriesKey(absl::string_view key, v1::Series* series);

// "suite/benchmark {key=value}", without the parts that are empty.
template <typename Named>
std::string BenchmarkName(const Named& named) {
  std::string name = absl::StrCat(
      named.suite(), named.suite().empty() ? "" : "/", named.benchmark());
  if (!named.parameters().empty()) {
    absl::StrAppend(&name, " {", FormatParameters(named.parameters()), "}");
  }
  return name;
}

// Copies the fields that SeriesKey reads.
template <typename From, typename To>
void CopySeriesIdentity(const From& from, To* to) {
  // Setting even an empty text allocates one, and many series lack these two.
  if (from.suite() != to->suite()) to->set_suite(from.suite());
  if (from.metric() != to->metric()) to->set_metric(from.metric());
  to->set_benchmark(from.benchmark());
  *to->mutable_parameters() = from.parameters();
  to->set_unit(from.unit());
}

// Also copies `auxiliary`, and the environment and direction where both have
// them.
template <typename From, typename To>
void CopySeriesFields(const From& from, To* to) {
  CopySeriesIdentity(from, to);
  to->set_auxiliary(from.auxiliary());
  if constexpr (requires { to->set_environment(from.environment()); }) {
    to->set_environment(from.environment());
  }
  if constexpr (requires { to->set_direction(from.direction()); }) {
    to->set_direction(from.direction());
  }
}

}  // namespace benchwatch::model

#endif  // CORE_MODEL_SERIES_H_
