// Comments on the pull request that caused an incident.
#ifndef SERVICES_ALERTING_CULPRIT_H_
#define SERVICES_ALERTING_CULPRIT_H_

#include "absl/status/status.h"
#include "benchwatch/v1/alerting.pb.h"
#include "services/alerting/own_comment.h"

namespace benchwatch::alerting {

// Comments on a new incident if all the commits that may have caused it came
// with one pull request. Later events only edit that comment.
absl::Status CommentOnCulprit(const ForgeDelivery& delivery,
                              const v1::Notification& notification);

}  // namespace benchwatch::alerting

#endif  // SERVICES_ALERTING_CULPRIT_H_
