// Numbers as CSV at an address, for notebooks and spreadsheets.
#ifndef SERVICES_HTTP_API_CSV_ROUTES_H_
#define SERVICES_HTTP_API_CSV_ROUTES_H_

#include "services/http_api/route.h"

namespace benchwatch::http_api {

// GET /api/v1/history.csv
Route HistoryCsvRoute();

// GET /api/v1/runs.csv
Route RunsCsvRoute();

}  // namespace benchwatch::http_api

#endif  // SERVICES_HTTP_API_CSV_ROUTES_H_
