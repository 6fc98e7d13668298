// Binds a project to a repository.
#ifndef SERVICES_ALERTING_BIND_H_
#define SERVICES_ALERTING_BIND_H_

#include "absl/status/status.h"
#include "benchwatch/v1/alerting.pb.h"
#include "services/alerting/credential.h"
#include "services/runtime/runtime.h"

namespace benchwatch::alerting {

absl::Status BindRepository(runtime::Runtime& runtime,
                            InstallationTokens& tokens,
                            const v1::BindRepositoryRequest& request,
                            v1::BindRepositoryResponse* response);

}  // namespace benchwatch::alerting

#endif  // SERVICES_ALERTING_BIND_H_
