#include "services/pages/badge_route.h"

#include <algorithm>
#include <optional>

#include "absl/status/statusor.h"
#include "core/html/badge.h"
#include "core/model/status_macros.h"
#include "core/query/decisions.h"
#include "services/pages/query.h"

namespace benchwatch::pages {
namespace {

// Those that no one has accepted or marked as noise.
absl::StatusOr<int> CountOpenIncidents(runtime::Runtime& runtime,
                                       const runtime::HttpRequest& request) {
  constexpr int kMostIncidents = 1000;
  RETURN_IF_ERROR(CheckQueryText(request));
  RETURN_IF_ERROR(
      runtime.authorizer.Admit(request.token, request.origin).status());
  ASSIGN_OR_RETURN(
      client::Client api,
      runtime.ClientFor(QueryText(request, "project"), request.token));
  v1::ListIncidentsRequest question;
  question.set_branch(QueryText(request, "branch"));
  question.set_state(v1::STATE_OPEN);
  ASSIGN_OR_RETURN(
      const auto open,
      api.List(question, &v1::ListIncidentsResponse::incidents_size,
               kMostIncidents));
  return static_cast<int>(
      std::ranges::count_if(open.incidents(), [](const v1::Incident& incident) {
        return !query::Excuses(incident.disposition());
      }));
}

}  // namespace

runtime::HttpRoute MakeBadgeRoute(runtime::Runtime& runtime) {
  const auto handler = [&runtime](const runtime::HttpRequest& request) {
    const absl::StatusOr<int> count = CountOpenIncidents(runtime, request);
    // Always 200: a forge's image proxy shows nothing else, and 401 would have
    // a README ask its readers for a password.
    return runtime::HttpResponse{
        .content_type = "image/svg+xml",
        .body =
            html::BadgeSvg(count.ok() ? std::optional(*count) : std::nullopt),
        .headers = {
            {"Content-Security-Policy", "default-src 'none'"},
            {"Cache-Control",
             request.token.empty() ? "max-age=60" : "private, no-cache"}}};
  };
  return {"/badge.svg", handler};
}

}  // namespace benchwatch::pages
