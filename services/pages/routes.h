// The read-only pages. They know only what the API tells the viewer's token.
#ifndef SERVICES_PAGES_ROUTES_H_
#define SERVICES_PAGES_ROUTES_H_

#include <vector>

#include "services/runtime/http.h"
#include "services/runtime/runtime.h"

namespace benchwatch::pages {

std::vector<runtime::HttpRoute> MakeRoutes(runtime::Runtime& runtime);

}  // namespace benchwatch::pages

#endif  // SERVICES_PAGES_ROUTES_H_
