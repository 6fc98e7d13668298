// Sends what waits in a destination's queue.
#ifndef SERVICES_ALERTING_DELIVER_H_
#define SERVICES_ALERTING_DELIVER_H_

#include "services/runtime/destinations.h"
#include "services/runtime/relay.h"
#include "services/runtime/runtime.h"

namespace benchwatch::alerting {

// Both arguments must outlive the route.
runtime::Relay::Route DeliveryRoute(runtime::Runtime& runtime,
                                    const runtime::Destination& destination);

}  // namespace benchwatch::alerting

#endif  // SERVICES_ALERTING_DELIVER_H_
