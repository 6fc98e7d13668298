// Brings a pull request's commit status and comment up to date.
#ifndef SERVICES_ALERTING_PULL_REQUEST_H_
#define SERVICES_ALERTING_PULL_REQUEST_H_

#include "absl/status/status.h"
#include "api/client/client.h"
#include "services/alerting/own_comment.h"

namespace benchwatch::alerting {

// Reads the present verdict through `api`, and writes only what differs. May be
// cut short anywhere, and repeated.
absl::Status ReportOnPullRequest(const ForgeDelivery& delivery,
                                 client::Client& api, int number);

}  // namespace benchwatch::alerting

#endif  // SERVICES_ALERTING_PULL_REQUEST_H_
