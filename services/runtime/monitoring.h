// The routes for machines: /metrics and /healthz.
#ifndef SERVICES_RUNTIME_MONITORING_H_
#define SERVICES_RUNTIME_MONITORING_H_

#include <vector>

#include "services/runtime/http.h"
#include "services/runtime/runtime.h"

namespace benchwatch::runtime {

std::vector<HttpRoute> MakeMonitoringRoutes(Runtime& runtime);

}  // namespace benchwatch::runtime

#endif  // SERVICES_RUNTIME_MONITORING_H_
