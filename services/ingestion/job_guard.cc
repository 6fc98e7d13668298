#include "services/ingestion/job_guard.h"

#include <algorithm>
#include <string>
#include <utility>

#include "absl/strings/str_cat.h"
#include "benchwatch/v1/alerting.pb.h"
#include "core/model/reason.h"
#include "core/model/text.h"
#include "core/query/head.h"
#include "storage/projects/bindings.h"

namespace benchwatch::ingestion {
namespace {

template <typename... Parts>
absl::Status OutOfScopeError(const Parts&... parts) {
  return model::WithReason(
      absl::PermissionDeniedError(absl::StrCat(
          "this job's OIDC token ", parts...,
          "; correct the run, or set BENCHWATCH_TOKEN to a project's token")),
      "RUN_OUT_OF_SCOPE");
}

absl::Status RequireOwnCommit(const runtime::JobScope& job,
                              const v1::Run& run) {
  if (run.commit() == job.commit) return absl::OkStatus();
  return OutOfScopeError("is for the commit ", model::Quote(job.commit),
                         ", not ", model::Quote(run.commit()));
}

absl::Status AdmitToHistory(const runtime::JobScope& job, v1::Run& run) {
  if (job.branch.empty()) {
    return OutOfScopeError("is for a pull request, and the run names none");
  }
  // No branch would mean the default one.
  if (run.branch().empty()) run.set_branch(job.branch);
  if (run.branch() != job.branch) {
    return OutOfScopeError("is for the branch ", model::Quote(job.branch),
                           ", not ", model::Quote(run.branch()));
  }
  if (job.branch == job.default_branch) return absl::OkStatus();
  // A branch's history has the runs of all its commits, whichever branch they
  // name. So a job could enter another's by naming one of those commits, or by
  // claiming that its own commit is the parent of one.
  RETURN_IF_ERROR(RequireOwnCommit(job, run));
  auto& ancestry = *run.mutable_ancestry();
  const auto is_other = [&](const v1::Commit& commit) {
    return commit.revision() != run.commit();
  };
  ancestry.erase(std::remove_if(ancestry.begin(), ancestry.end(), is_other),
                 ancestry.end());
  run.set_restricted(true);
  return absl::OkStatus();
}

}  // namespace

absl::Status JobGuard::Admit(v1::Run& run) {
  if (!job_) return absl::OkStatus();
  runtime::JobScope& job = *job_;
  // The default branch may have changed since the forge was last asked.
  if (!run.default_branch().empty() &&
      run.default_branch() != job.default_branch &&
      !std::exchange(refreshed_, true)) {
    RETURN_IF_ERROR(RefreshDefaultBranch(job));
  }
  run.set_default_branch(job.default_branch);
  return run.has_pull_request() ? AdmitToPullRequest(job, run)
                                : AdmitToHistory(job, run);
}

absl::Status JobGuard::RefreshDefaultBranch(runtime::JobScope& job) {
  ASSIGN_OR_RETURN(client::Client api, runtime_.ServiceClient(project_, {}));
  // This updates the binding. If it fails, the forge's last answer stands.
  api.Call<v1::CheckProjectResponse>(v1::CheckProjectRequest()).IgnoreError();
  const auto read = [&](storage::Transaction& transaction,
                        const storage::Project& project) -> absl::Status {
    ASSIGN_OR_RETURN(const auto binding,
                     storage::FindBindingOfProject(transaction, project.id));
    if (binding) job.default_branch = binding->default_branch;
    return absl::OkStatus();
  };
  return runtime::ReadProject(runtime_.database, project_, read);
}

absl::Status JobGuard::AdmitToPullRequest(const runtime::JobScope& job,
                                          const v1::Run& run) {
  // Such a run puts a status on whichever commit it names.
  if (query::IsInMergeQueue(run)) {
    if (!job.in_merge_queue)
      return OutOfScopeError("is not for the merge queue");
    RETURN_IF_ERROR(RequireOwnCommit(job, run));
  }
  const int number = run.pull_request().number();
  if (job.any_pull_request || number == job.pull_request ||
      own_pull_requests_.contains(number)) {
    return absl::OkStatus();
  }
  if (job.source_branch.empty())
    return OutOfScopeError("is not for the pull request ", number);
  RETURN_IF_ERROR(RequireSource(job, number));
  own_pull_requests_.insert(number);
  return absl::OkStatus();
}

absl::Status JobGuard::RequireSource(const runtime::JobScope& job,
                                     int pull_request) {
  ASSIGN_OR_RETURN(client::Client api, runtime_.ServiceClient(project_, {}));
  v1::GetPullRequestSourceRequest request;
  request.set_pull_request(pull_request);
  const auto source = api.Call<v1::GetPullRequestSourceResponse>(request);
  if (!source.ok()) {
    const std::string message = absl::StrCat(
        "the forge did not say whether the pull request ", pull_request,
        " is this job's: ", source.status().message());
    return model::WithReason(absl::IsFailedPrecondition(source.status())
                                 ? absl::FailedPreconditionError(message)
                                 : absl::UnavailableError(message),
                             "FORGE_FAILED");
  }
  if (source->repository_id() == job.source_repository_id &&
      source->branch() == job.source_branch) {
    return absl::OkStatus();
  }
  return OutOfScopeError("is for the branch ", model::Quote(job.source_branch),
                         ", and the pull request ", pull_request,
                         " comes from another");
}

}  // namespace benchwatch::ingestion
