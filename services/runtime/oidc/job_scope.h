// Which runs a CI job may add with its OIDC token.
#ifndef SERVICES_RUNTIME_OIDC_JOB_SCOPE_H_
#define SERVICES_RUNTIME_OIDC_JOB_SCOPE_H_

#include <cstdint>
#include <string>

namespace benchwatch::runtime {

// What is empty or 0 allows nothing.
struct JobScope {
  // The branch whose history it may add to. A tag's is "tags/NAME".
  std::string branch;
  // The pull request that it is for, if the token says.
  int pull_request = 0;
  // Whether it is for that pull request's entry in GitHub's merge queue.
  bool in_merge_queue = false;
  // It may also add to the pull requests that come from this branch.
  std::string source_branch;
  int64_t source_repository_id = 0;
  // For a job that runs the default branch's code.
  bool any_pull_request = false;

  // The commit that started the job.
  std::string commit;
  // As the forge last gave it.
  std::string default_branch;
};

}  // namespace benchwatch::runtime

#endif  // SERVICES_RUNTIME_OIDC_JOB_SCOPE_H_
