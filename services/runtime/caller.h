// Who is calling, as the authorizing proxy found out.
#ifndef SERVICES_RUNTIME_CALLER_H_
#define SERVICES_RUNTIME_CALLER_H_

#include <optional>
#include <string>

#include "absl/status/status.h"
#include "absl/strings/string_view.h"
#include "grpcpp/client_context.h"
#include "grpcpp/server_context.h"
#include "services/runtime/oidc/job_scope.h"

namespace benchwatch::runtime {

struct Caller {
  // The name of its token; empty if it has none.
  std::string token_name;
  // Its token's project, or empty. Unset if it has rights in all projects.
  std::optional<std::string> project;
  // If not empty, the only environment in which it may add runs.
  std::string environment;
  // Set for a CI job with an OIDC token, which may add only these runs.
  std::optional<JobScope> job;
};

// The caller of a handler. Its right to call has been checked by then.
Caller CallerOf(const grpc::ServerContext& context);

// For the authorizing proxy: tells the handler of an onward call who is
// calling.
void AttachCaller(const Caller& caller, grpc::ClientContext& context);

// PermissionDenied unless the caller may add runs in that environment.
absl::Status RequireEnvironment(const Caller& caller,
                                absl::string_view environment);

// The value of a call's metadata.
std::optional<std::string> MetadataOf(const grpc::ServerContextBase& context,
                                      const char* key);

}  // namespace benchwatch::runtime

#endif  // SERVICES_RUNTIME_CALLER_H_
