// Keeps a job that has an OIDC token to the runs of its own branch or pull
// request.
#ifndef SERVICES_INGESTION_JOB_GUARD_H_
#define SERVICES_INGESTION_JOB_GUARD_H_

#include <optional>
#include <set>
#include <string>

#include "absl/status/status.h"
#include "benchwatch/v1/run.pb.h"
#include "services/runtime/caller.h"
#include "services/runtime/runtime.h"

namespace benchwatch::ingestion {

// For one upload. `runtime` must outlive it.
class JobGuard {
 public:
  JobGuard(runtime::Runtime& runtime, const runtime::Caller& caller)
      : runtime_(runtime),
        project_(caller.project.value_or("")),
        job_(caller.job) {}

  // PermissionDenied if the run is not the job's. Otherwise it removes from the
  // run what the job is not trusted to say. Any other caller's run passes as it
  // is.
  absl::Status Admit(v1::Run& run);

 private:
  absl::Status RefreshDefaultBranch(runtime::JobScope& job);
  absl::Status AdmitToPullRequest(const runtime::JobScope& job,
                                  const v1::Run& run);
  absl::Status RequireSource(const runtime::JobScope& job, int pull_request);

  runtime::Runtime& runtime_;
  const std::string project_;
  std::optional<runtime::JobScope> job_;
  bool refreshed_ = false;
  // The pull requests that the forge has said are the job's.
  std::set<int> own_pull_requests_;
};

}  // namespace benchwatch::ingestion

#endif  // SERVICES_INGESTION_JOB_GUARD_H_
