// Where a run belongs in history: its commit, branch and pull request.
#ifndef CLIENTS_CI_PLACEMENT_H_
#define CLIENTS_CI_PLACEMENT_H_

#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "benchwatch/v1/run.pb.h"
#include "clients/ci/context.h"
#include "clients/ci/git.h"
#include "clients/ci/providers.h"

namespace benchwatch::ci {

// How many commits a run brings of its own line, and again of its base's.
inline constexpr int kAncestryLimit = 200;

struct Placement {
  Fact commit;
  // The measured commit first. Empty where nothing is known of it.
  std::vector<v1::Commit> ancestry;
  bool dirty = false;
  Fact branch;
  Fact default_branch;
  // The number, and the three that follow, are empty outside a pull request.
  Fact pull_request;
  Fact target_branch;
  Fact base;
  Fact head;
  std::vector<std::string> warnings;
};

// Flags win over the checkout, and the checkout over what started the job.
absl::StatusOr<Placement> Place(const Overrides& overrides, const Job& job,
                                const Git& git);

}  // namespace benchwatch::ci

#endif  // CLIENTS_CI_PLACEMENT_H_
