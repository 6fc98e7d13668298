// What follows from people's decisions about a pull request.
#ifndef SERVICES_STATISTICS_DECISIONS_H_
#define SERVICES_STATISTICS_DECISIONS_H_

#include <string>
#include <vector>

#include "absl/status/status.h"
#include "absl/types/span.h"
#include "benchwatch/v1/comparison.pb.h"
#include "benchwatch/v1/finding.pb.h"
#include "core/model/commit_graph.h"
#include "storage/database.h"
#include "storage/triage.h"

namespace benchwatch::statistics {

// Whether such a decision turns a pull request's slowdowns green.
bool Excuses(v1::Disposition disposition);

// The slowdowns of the head `commit` that one pull request's decisions excuse.
// Acceptances add up and last through pushes, noise is one head's, and any
// other disposition takes all back.
v1::Comparison ExcusedSlowdowns(
    absl::Span<const storage::PullRequestDecision> decisions,
    const std::string& commit);

// Accepts each of the stored `incidents` that is open, has no triage, and holds
// only slowdowns that were accepted on the pull request which brought it in.
absl::Status InheritAcceptances(storage::Transaction& transaction,
                                int64_t project_id, const model::Line& line,
                                absl::Span<const v1::Incident> incidents);

}  // namespace benchwatch::statistics

#endif  // SERVICES_STATISTICS_DECISIONS_H_
