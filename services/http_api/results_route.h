// `benchwatch submit` for those who have only an HTTP client.
#ifndef SERVICES_HTTP_API_RESULTS_ROUTE_H_
#define SERVICES_HTTP_API_RESULTS_ROUTE_H_

#include "services/http_api/route.h"

namespace benchwatch::http_api {

// POST /api/v1/results. The body is a result file, whatever its content type,
// and the parameters are submit's flags. Nothing of the server's own machine,
// files or environment enters the run.
Route ResultsRoute();

}  // namespace benchwatch::http_api

#endif  // SERVICES_HTTP_API_RESULTS_ROUTE_H_
