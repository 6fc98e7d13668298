// Series with their points on one branch, from files and on a server alike.
#ifndef CORE_QUERY_HISTORIES_H_
#define CORE_QUERY_HISTORIES_H_

#include <cstdint>
#include <limits>

#include "absl/status/statusor.h"
#include "benchwatch/v1/ingestion.pb.h"
#include "core/query/run_store.h"

namespace benchwatch::query {

// Which of the matching series to list, and how much of each.
struct HistoryPage {
  // How many series to pass over.
  int64_t offset = 0;
  int size = std::numeric_limits<int>::max();
  // Fewer series are listed where they could have more points than this.
  int64_t most_points = std::numeric_limits<int64_t>::max();
  // How many of each series' newest points.
  int point_limit = std::numeric_limits<int>::max();
};

// Adds series to `response`, by benchmark and with the gating metric first. Of
// the request, `page` replaces the page and the limit. True if more follow.
absl::StatusOr<bool> ListHistories(RunStore& store,
                                   const v1::ListHistoriesRequest& request,
                                   const HistoryPage& page,
                                   v1::ListHistoriesResponse& response);

}  // namespace benchwatch::query

#endif  // CORE_QUERY_HISTORIES_H_
