// Asks a forge whether the server's credential works, without changing
// anything.
#ifndef SERVICES_ALERTING_CHECK_H_
#define SERVICES_ALERTING_CHECK_H_

#include <cstdint>
#include <string>

#include "absl/status/statusor.h"
#include "benchwatch/v1/alerting.pb.h"
#include "services/alerting/credential.h"
#include "services/runtime/runtime.h"

namespace benchwatch::alerting {

// The name of the account that the table's credential belongs to. An error says
// what to do. It needs no database, and no running server.
absl::StatusOr<std::string> CheckForgeAccount(
    const runtime::ForgeAccount& account);

// What is wrong with a repository is part of the response, and no error.
absl::Status CheckProject(runtime::Runtime& runtime, InstallationTokens& tokens,
                          const v1::CheckProjectRequest& request,
                          v1::CheckProjectResponse* response);

v1::Repository DescribeRepository(const runtime::Destination& destination,
                                  int64_t id);

}  // namespace benchwatch::alerting

#endif  // SERVICES_ALERTING_CHECK_H_
