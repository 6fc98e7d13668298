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

}  // namespace benchwatch::model
