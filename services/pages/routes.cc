#include "services/pages/routes.h"

namespace benchwatch::pages {

std::vector<runtime::HttpRoute> MakeRoutes(runtime::Runtime&) { return {}; }

}  // namespace benchwatch::pages
