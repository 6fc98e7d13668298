// Sends what waits in the destinations' queues.
#ifndef SERVICES_ALERTING_DELIVER_H_
#define SERVICES_ALERTING_DELIVER_H_

#include "services/alerting/credential.h"
#include "services/runtime/runtime.h"

namespace benchwatch::alerting {

// Gives the relay a route for each [[notify]] table, and one for each owner in
// a [[forge]] table. `tokens` must outlive the relay's work.
void AddDeliveryRoutes(runtime::Runtime& runtime, InstallationTokens& tokens);

}  // namespace benchwatch::alerting

#endif  // SERVICES_ALERTING_DELIVER_H_
