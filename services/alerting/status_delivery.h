// Whether a pull request's verdict has reached the forge as a status.
#ifndef SERVICES_ALERTING_STATUS_DELIVERY_H_
#define SERVICES_ALERTING_STATUS_DELIVERY_H_

#include "absl/status/status.h"
#include "benchwatch/v1/alerting.pb.h"
#include "services/runtime/runtime.h"

namespace benchwatch::alerting {

absl::Status GetStatusDelivery(runtime::Runtime& runtime,
                               const v1::GetStatusDeliveryRequest& request,
                               v1::GetStatusDeliveryResponse* response);

}  // namespace benchwatch::alerting

#endif  // SERVICES_ALERTING_STATUS_DELIVERY_H_
