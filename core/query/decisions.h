// What follows from people's decisions about a pull request.
#ifndef CORE_QUERY_DECISIONS_H_
#define CORE_QUERY_DECISIONS_H_

#include <set>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "absl/types/span.h"
#include "core/query/run_store.h"

namespace benchwatch::query {

// Whether such a decision turns a pull request's slowdowns green.
bool Excuses(v1::Disposition disposition);

// The slowdowns of the head `commit` that one pull request's decisions excuse.
// Acceptances add up, and still hold after a push. A decision of "noise" holds
// only for the head that it was about. Any other decision withdraws all earlier
// ones.
v1::Comparison ExcusedSlowdowns(absl::Span<const PullRequestDecision> decisions,
                                const std::string& commit);

// The decisions about one pull request, which hold an acceptance.
struct Acceptance {
  // Whether `commit` brings the pull request in: by a fast-forward, a
  // merge, or a squash with the forges' usual subject.
  bool LandsWith(const v1::Commit& commit) const;

  int pull_request = 0;
  // The newest acceptance, with the pull request in its reason.
  v1::Triage triage;
  v1::Comparison slowdowns;
  // The branch that it was for.
  std::string target;
  // Its measured heads.
  std::set<absl::string_view> heads;
};

// Those that still stand. They point into the store.
absl::StatusOr<std::vector<Acceptance>> ListAcceptances(RunStore& store);

}  // namespace benchwatch::query

#endif  // CORE_QUERY_DECISIONS_H_
