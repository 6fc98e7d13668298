// The description of the HTTP API, made from the routes and the .proto files.
#ifndef SERVICES_HTTP_API_OPENAPI_H_
#define SERVICES_HTTP_API_OPENAPI_H_

#include <string>
#include <vector>

#include "services/http_api/route.h"

namespace benchwatch::http_api {

// An OpenAPI 3.1 document, as JSON.
std::string DescribeApi(const std::vector<Route>& routes);

}  // namespace benchwatch::http_api

#endif  // SERVICES_HTTP_API_OPENAPI_H_
