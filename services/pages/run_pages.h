// The answers for a run's page, and for that of a commit or a range.
#ifndef SERVICES_PAGES_RUN_PAGES_H_
#define SERVICES_PAGES_RUN_PAGES_H_

#include <string>

#include "absl/status/statusor.h"
#include "api/pages/api_source.h"
#include "core/html/site.h"
#include "services/runtime/http.h"

namespace benchwatch::pages {

absl::StatusOr<std::string> AnswerRun(const runtime::HttpRequest& request,
                                      const html::Site& site,
                                      ApiSource& source);
absl::StatusOr<std::string> AnswerCommits(const runtime::HttpRequest& request,
                                          const html::Site& site,
                                          ApiSource& source);

}  // namespace benchwatch::pages

#endif  // SERVICES_PAGES_RUN_PAGES_H_
