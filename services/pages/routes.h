// The pages and their forms. They can do only what the viewer's token may.
#ifndef SERVICES_PAGES_ROUTES_H_
#define SERVICES_PAGES_ROUTES_H_

#include <vector>

#include "services/runtime/http.h"
#include "services/runtime/runtime.h"

namespace benchwatch::pages {

std::vector<runtime::HttpRoute> MakeRoutes(runtime::Runtime& runtime);

}  // namespace benchwatch::pages

#endif  // SERVICES_PAGES_ROUTES_H_
