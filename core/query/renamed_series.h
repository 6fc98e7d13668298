// Where a series goes on under a new name.
#ifndef CORE_QUERY_RENAMED_SERIES_H_
#define CORE_QUERY_RENAMED_SERIES_H_

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "absl/types/span.h"
#include "benchwatch/v1/policy.pb.h"
#include "core/model/history.h"
#include "core/query/index.h"

namespace benchwatch::query {

// A series under its present key, and the stored ones that make it up.
struct RenamedSeries {
  std::string key;
  std::vector<int64_t> ids;
};

// The timeline's series of which some part is stored under another key.
// SeriesNames gives the rules, and says what the arguments are.
std::vector<RenamedSeries> FindRenamedSeries(absl::Span<const RunEntry> entries,
                                             const Catalog& catalog,
                                             const model::Timeline& timeline,
                                             const v1::Policy& policy,
                                             const v1::Policy& proposed);

// The present key of each series that has another: on the default branch, or by
// the policy where that never measured it.
std::map<int64_t, std::string> ListRenamedSeries(const Index& index);

// The key that the policy alone gives the series, in Unicode's normal form C.
std::string KeyByPolicy(const v1::Policy& policy, const StoredSeries& stored);

}  // namespace benchwatch::query

#endif  // CORE_QUERY_RENAMED_SERIES_H_
