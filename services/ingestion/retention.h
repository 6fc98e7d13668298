// Applies the operator's [retention] settings.
#ifndef SERVICES_INGESTION_RETENTION_H_
#define SERVICES_INGESTION_RETENTION_H_

#include <thread>

#include "services/runtime/runtime.h"

namespace benchwatch::ingestion {

// Works now and then every hour, until the thread is destroyed. Several
// replicas may do so at once.
std::jthread StartRetention(runtime::Runtime& runtime);

}  // namespace benchwatch::ingestion

#endif  // SERVICES_INGESTION_RETENTION_H_
