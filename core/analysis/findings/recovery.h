// Follows what later changes did to a regression.
#ifndef CORE_ANALYSIS_FINDINGS_RECOVERY_H_
#define CORE_ANALYSIS_FINDINGS_RECOVERY_H_

#include <vector>

#include "core/analysis/findings/placed_finding.h"

namespace benchwatch::analysis {

// A regression within this many measured commits of a recovery can be its
// relapse.
inline constexpr int kRelapseCommits = 30;

// Sets `recovery` and `relapse_of`. The findings have one SubjectKey, and are
// in commit order.
void FollowRecoveries(std::vector<PlacedFinding>& findings, double min_change);

}  // namespace benchwatch::analysis

#endif  // CORE_ANALYSIS_FINDINGS_RECOVERY_H_
