// Brings a pull request's commit status and comment up to date.
#ifndef SERVICES_ALERTING_PULL_REQUEST_H_
#define SERVICES_ALERTING_PULL_REQUEST_H_

#include <optional>

#include "absl/status/statusor.h"
#include "api/client/client.h"
#include "services/alerting/own_comment.h"

namespace benchwatch::alerting {

// Reads the present verdict through `api`, and writes only what differs. May be
// cut short anywhere, and repeated.
absl::Status ReportOnPullRequest(const ForgeDelivery& delivery,
                                 client::Client& api, int number);

// The comment that holds the report.
absl::StatusOr<OwnComment> LoadReportComment(const ForgeDelivery& delivery,
                                             int number);

// The verdict on the commit that the forge calls the head. Nothing if that has
// no results.
absl::StatusOr<std::optional<v1::Comparison>> ComparePresentHead(
    const ForgeDelivery& delivery, client::Client& api, int number,
    const PullRequest& pull_request);

}  // namespace benchwatch::alerting

#endif  // SERVICES_ALERTING_PULL_REQUEST_H_
