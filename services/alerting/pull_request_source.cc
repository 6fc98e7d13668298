#include "services/alerting/pull_request_source.h"

#include <optional>

#include "services/alerting/bound_destination.h"
#include "services/alerting/link.h"

namespace benchwatch::alerting {

absl::Status GetPullRequestSource(
    runtime::Runtime& runtime, InstallationTokens& tokens,
    const v1::GetPullRequestSourceRequest& request,
    v1::GetPullRequestSourceResponse* response) {
  ASSIGN_OR_RETURN(const auto binding,
                   LoadBinding(runtime.database, request.project()));
  if (!binding) {
    return absl::FailedPreconditionError(
        "the project is bound to no repository");
  }
  std::optional<Link> link;
  RETURN_IF_ERROR(LinkToBoundRepository(runtime.database, runtime.config,
                                        *binding, tokens, {}, link));
  ASSIGN_OR_RETURN(const PullRequest found,
                   link->forge->GetPullRequest(request.pull_request()));
  response->set_repository_id(found.source_repository_id);
  response->set_branch(found.source_branch);
  return absl::OkStatus();
}

}  // namespace benchwatch::alerting
