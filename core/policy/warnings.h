// Likely mistakes in a policy, which only a project's data can show.
#ifndef CORE_POLICY_WARNINGS_H_
#define CORE_POLICY_WARNINGS_H_

#include <string>
#include <vector>

#include "benchwatch/v1/policy.pb.h"
#include "benchwatch/v1/series.pb.h"
#include "core/model/commit_graph.h"

namespace benchwatch::policy {

// Names the parts of `policy` that do nothing. `series` are as they were
// reported; if there are none yet, nothing is amiss.
std::vector<std::string> FindIdleParts(const v1::Policy& policy,
                                       std::vector<v1::Series> series,
                                       const model::CommitGraph& graph);

}  // namespace benchwatch::policy

#endif  // CORE_POLICY_WARNINGS_H_
