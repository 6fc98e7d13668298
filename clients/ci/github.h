// What GitHub Actions says of the running job.
#ifndef CLIENTS_CI_GITHUB_H_
#define CLIENTS_CI_GITHUB_H_

#include "clients/ci/lookup.h"
#include "clients/ci/providers.h"

namespace benchwatch::ci {

Job GitHubActions(const Lookup& get);

// The pull request that a branch of GitHub's merge queue was made for, on
// whichever CI it is built. Empty for any other branch.
PullRequestFacts QueuedPullRequest(const Fact& branch);

}  // namespace benchwatch::ci

#endif  // CLIENTS_CI_GITHUB_H_
