// What a page's address asks for. A parameter that is empty counts as absent,
// and one that is unknown is ignored.
#ifndef SERVICES_PAGES_QUERY_H_
#define SERVICES_PAGES_QUERY_H_

#include <cstdint>
#include <string>

#include "absl/status/statusor.h"
#include "benchwatch/v1/series.pb.h"
#include "benchwatch/v1/statistics.pb.h"
#include "core/pages/loader.h"
#include "services/runtime/http.h"

namespace benchwatch::pages {

// An error unless all of the query is text that the API can carry.
absl::Status CheckQueryText(const runtime::HttpRequest& request);

std::string QueryText(const runtime::HttpRequest& request,
                      const std::string& name);

// From 1 to `most`, or 0 if it is absent.
absl::StatusOr<int64_t> QueryNumber(const runtime::HttpRequest& request,
                                    const std::string& name, int64_t most);

// The parameter `id`, which must be there. `what` is like "a run".
absl::StatusOr<int64_t> QueryId(const runtime::HttpRequest& request,
                                absl::string_view what);

absl::StatusOr<ProjectQuery> ReadProjectQuery(
    const runtime::HttpRequest& request);
absl::StatusOr<v1::Series> ReadSeriesQuery(const runtime::HttpRequest& request);
absl::StatusOr<v1::CompareRequest> ReadComparisonQuery(
    const runtime::HttpRequest& request);

}  // namespace benchwatch::pages

#endif  // SERVICES_PAGES_QUERY_H_
