#include "core/model/series.h"

#include <algorithm>

#include "absl/strings/str_join.h"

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
  const auto next = [&key] {
    const absl::string_view field = key.substr(0, key.find('\0'));
    key.remove_prefix(std::min(key.size(), field.size() + 1));
    return std::string(field);
  };
  // As in CopySeriesIdentity, an empty text is not allocated.
  if (std::string suite = next(); suite != series->suite())
    series->set_suite(std::move(suite));
  series->set_benchmark(next());
  if (std::string metric = next(); metric != series->metric())
    series->set_metric(std::move(metric));
  series->set_unit(next());
  series->clear_parameters();
  while (!key.empty()) {
    std::string& value = (*series->mutable_parameters())[next()];
    value = next();
  }
}

}  // namespace benchwatch::model
