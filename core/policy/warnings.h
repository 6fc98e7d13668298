// Likely mistakes in a policy, which only a project's data can show.
#ifndef CORE_POLICY_WARNINGS_H_
#define CORE_POLICY_WARNINGS_H_

#include <initializer_list>
#include <string>
#include <vector>

#include "benchwatch/v1/policy.pb.h"
#include "benchwatch/v1/series.pb.h"
#include "core/model/commit_graph.h"
#include "core/model/history.h"

namespace benchwatch::policy {

// A warning for each rename and rule that does nothing to the series of local
// files, whose runs are as they were read.
std::vector<std::string> FindUnusedRules(
    const v1::Policy& policy, std::initializer_list<const model::Runs*> files);
// The same for the series themselves.
std::vector<std::string> FindUnusedRules(const v1::Policy& policy,
                                         std::vector<v1::Series> series);

// The same for a whole project, which also shows the baselines and the expected
// environments that do not exist. `series` are as they were reported; if there
// are none yet, there are no warnings.
std::vector<std::string> FindUnusedParts(const v1::Policy& policy,
                                         std::vector<v1::Series> series,
                                         const model::CommitGraph& graph);

}  // namespace benchwatch::policy

#endif  // CORE_POLICY_WARNINGS_H_
