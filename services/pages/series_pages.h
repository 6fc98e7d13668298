// The answers for the page of a series, and for that of a sweep.
#ifndef SERVICES_PAGES_SERIES_PAGES_H_
#define SERVICES_PAGES_SERIES_PAGES_H_

#include <string>

#include "absl/status/statusor.h"
#include "api/pages/api_source.h"
#include "core/html/site.h"
#include "services/runtime/http.h"

namespace benchwatch::pages {

absl::StatusOr<std::string> AnswerSeries(const runtime::HttpRequest& request,
                                         const html::Site& site,
                                         ApiSource& source);
absl::StatusOr<std::string> AnswerSweep(const runtime::HttpRequest& request,
                                        const html::Site& site,
                                        ApiSource& source);

}  // namespace benchwatch::pages

#endif  // SERVICES_PAGES_SERIES_PAGES_H_
