#include "core/model/series.h"

#include <algorithm>

#include "absl/strings/str_join.h"
#include "core/model/series_keys.h"

namespace benchwatch::model {

std::vector<std::pair<absl::string_view, absl::string_view>> SortedEntries(
    const StringMap& map) {
  std::vector<std::pair<absl::string_view, absl::string_view>> entries;
  entries.reserve(map.size());
  for (const auto& entry : map) entries.emplace_back(entry.first, entry.second);
  std::ranges::sort(entries);
  return entries;
}

std::string FormatParameters(const StringMap& parameters) {
  return absl::StrJoin(SortedEntries(parameters), ",",
                       absl::PairFormatter("="));
}

void ParseSeriesKey(absl::string_view key, v1::Series* series) {
  SeriesKeyFields fields = SplitSeriesKey(key);
  // As in CopySeriesIdentity, an empty text is not allocated.
  if (fields.suite != series->suite())
    series->set_suite(std::string(fields.suite));
  series->set_benchmark(std::string(fields.benchmark));
  if (fields.metric != series->metric())
    series->set_metric(std::string(fields.metric));
  series->set_unit(std::string(fields.unit));
  series->clear_parameters();
  while (!fields.parameters.empty()) {
    const std::string name(TakeKeyField(fields.parameters));
    (*series->mutable_parameters())[name] =
        std::string(TakeKeyField(fields.parameters));
  }
}

}  // namespace benchwatch::model
