// The API over HTTP and JSON. It knows only what the gRPC API tells the
// caller's token, as every route calls that through the authorizing proxy.
#ifndef SERVICES_HTTP_API_API_H_
#define SERVICES_HTTP_API_API_H_

#include <string>
#include <vector>

#include "services/runtime/http.h"
#include "services/runtime/runtime.h"

namespace benchwatch::http_api {

// All that is under /api/. `services` are the full names of the gRPC services.
runtime::HttpRoute MakeApiRoute(runtime::Runtime& runtime,
                                const std::vector<std::string>& services);

}  // namespace benchwatch::http_api

#endif  // SERVICES_HTTP_API_API_H_
