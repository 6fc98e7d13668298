// What each CI service says of the running job, in one vocabulary.
#ifndef CLIENTS_CI_PROVIDERS_H_
#define CLIENTS_CI_PROVIDERS_H_

#include <string>

#include "clients/ci/variables.h"

namespace benchwatch::ci {

// A value, empty if unknown, and where it came from.
struct Fact {
  std::string value;
  std::string source;

  explicit operator bool() const { return !value.empty(); }
};

inline Fact Either(const Fact& first, const Fact& second) {
  return first ? first : second;
}

struct PullRequestFacts {
  Fact number;
  Fact target_branch;
  Fact head;
  // The commit to compare with, where the CI knows it exactly.
  Fact base;
  // The target branch's tip at some recent time.
  Fact target_tip;
  // True if the job's commit merges the head into the target, in that order.
  bool builds_merge = false;
  // True if the CI names a pull request that merely starts from this branch.
  bool incidental = false;
  // True if the job may be for a pull request, and the CI does not say which.
  bool unnamed = false;
};

// Where a workflow runs that is about another commit. A checkout with no
// options gets this commit.
struct Workflow {
  Fact commit;
  Fact branch;
  // True if a result file is more likely of the other commit than of this one.
  bool handles_others_results = false;
};

// What the job was started for. It may have checked out something else.
struct Trigger {
  Fact commit;
  Fact branch;
  Fact tag;
  Fact default_branch;
  PullRequestFacts pull;
  // For where neither the CI nor git names the default branch.
  Fact likely_default_branch;
  // Empty unless the job runs on the default branch on behalf of the above.
  Workflow workflow;
};

struct Job {
  // The service's name; empty outside any that is known.
  Fact service;
  Trigger trigger;
  // The folder into which the CI checks out the repository.
  Fact workspace;
  Fact name;
  Fact build;
  Fact attempt;
  // Counts from 1. Set only where one job is split, not for a matrix.
  Fact shard;
  Fact shard_count;
  Fact link;
};

Job DescribeJob(const Variables& variables);

}  // namespace benchwatch::ci

#endif  // CLIENTS_CI_PROVIDERS_H_
