// Slowdowns that people have accepted.
#ifndef CORE_ANALYSIS_COMPARE_ACCEPTANCE_H_
#define CORE_ANALYSIS_COMPARE_ACCEPTANCE_H_

#include "benchwatch/v1/comparison.pb.h"
#include "benchwatch/v1/finding.pb.h"

namespace benchwatch::analysis {

// How many rows and suite rows are regressions or suspects by their values.
int CountSlowdowns(const v1::Comparison& report);

// The rows that a triage decision about `report` covers: the slowdowns counted
// above, and every row that got worse in a suite that slowed down.
v1::Comparison SlowdownsOf(const v1::Comparison& report);

// Marks a slowdown of `report` as an accepted change if `covered` has the same
// slowdown and it has not clearly grown since. `covered` is one or more results
// of SlowdownsOf, merged. Failures are never accepted. Updates the overall
// verdict.
void AcceptSlowdowns(const v1::Comparison& covered, v1::Comparison& report);

// Whether `report` shows the very slowdowns that `covered` holds: each of its
// regressions again, from the same level and by about as much. This recognises
// a change that landed under new commits, as after a rebase.
bool RepeatsSlowdowns(const v1::Comparison& covered,
                      const v1::Comparison& report);

// Whether a finding on a branch is one of those slowdowns, in the same sense.
bool CoversFinding(const v1::Comparison& covered, const v1::Finding& finding);

}  // namespace benchwatch::analysis

#endif  // CORE_ANALYSIS_COMPARE_ACCEPTANCE_H_
