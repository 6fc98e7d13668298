// Follows what later changes did to a regression.
#ifndef CORE_ANALYSIS_RECOVERY_H_
#define CORE_ANALYSIS_RECOVERY_H_

#include <vector>

#include "core/analysis/placed_finding.h"

namespace benchwatch::analysis {

// Sets `recovery` and `relapse_of`. The findings have one SubjectKey, and are
// in commit order.
void FollowRecoveries(std::vector<PlacedFinding>& findings, double min_change);

}  // namespace benchwatch::analysis

#endif  // CORE_ANALYSIS_RECOVERY_H_
