// The address of a project's status badge.
#ifndef SERVICES_PAGES_BADGE_ROUTE_H_
#define SERVICES_PAGES_BADGE_ROUTE_H_

#include "services/runtime/http.h"
#include "services/runtime/runtime.h"

namespace benchwatch::pages {

// A project that the viewer may not read gets the same answer as one that does
// not exist.
runtime::HttpRoute MakeBadgeRoute(runtime::Runtime& runtime);

}  // namespace benchwatch::pages

#endif  // SERVICES_PAGES_BADGE_ROUTE_H_
