// Asks the forge which branch a pull request comes from.
#ifndef SERVICES_ALERTING_PULL_REQUEST_SOURCE_H_
#define SERVICES_ALERTING_PULL_REQUEST_SOURCE_H_

#include "absl/status/status.h"
#include "benchwatch/v1/alerting.pb.h"
#include "services/alerting/credential.h"
#include "services/runtime/runtime.h"

namespace benchwatch::alerting {

absl::Status GetPullRequestSource(
    runtime::Runtime& runtime, InstallationTokens& tokens,
    const v1::GetPullRequestSourceRequest& request,
    v1::GetPullRequestSourceResponse* response);

}  // namespace benchwatch::alerting

#endif  // SERVICES_ALERTING_PULL_REQUEST_SOURCE_H_
