// Acts on `/benchwatch accept REASON`, and answers it.
#ifndef SERVICES_ALERTING_REPLIES_ANSWER_H_
#define SERVICES_ALERTING_REPLIES_ANSWER_H_

#include "absl/status/status.h"
#include "api/client/client.h"
#include "benchwatch/v1/alerting.pb.h"
#include "services/alerting/own_comment.h"

namespace benchwatch::alerting {

// Acts on each reply once, and answers it once. May be cut short anywhere, and
// repeated.
absl::Status AnswerReplies(const ForgeDelivery& delivery, client::Client& api,
                           const v1::ReplyTask& task);

}  // namespace benchwatch::alerting

#endif  // SERVICES_ALERTING_REPLIES_ANSWER_H_
