// Slowdowns that people have accepted.
#ifndef CORE_ANALYSIS_COMPARE_ACCEPTANCE_H_
#define CORE_ANALYSIS_COMPARE_ACCEPTANCE_H_

#include "benchwatch/v1/comparison.pb.h"
#include "benchwatch/v1/finding.pb.h"

namespace benchwatch::analysis {

// How many rows and suite rows are regressions or suspects by their values.
int CountSlowdowns(const v1::Comparison& report);

// What a decision about `report` covers: those, and the rows that got worse in
// a suite that is among them.
v1::Comparison SlowdownsOf(const v1::Comparison& report);

// Turns the report's slowdowns into accepted changes where `covered`, which is
// any number of those merged, has the same one and it is not clearly larger
// now. Failures stay. Renews the report's verdict.
void AcceptSlowdowns(const v1::Comparison& covered, v1::Comparison& report);

// Whether `report` shows the very slowdowns that `covered` holds: each of its
// regressions again, from the same level and by about as much. That tells a
// change which landed under new commits, as after a rebase.
bool RepeatsSlowdowns(const v1::Comparison& covered,
                      const v1::Comparison& report);

// Whether a finding on a branch is one of those slowdowns, in the same sense.
bool CoversFinding(const v1::Comparison& covered, const v1::Finding& finding);

}  // namespace benchwatch::analysis

#endif  // CORE_ANALYSIS_COMPARE_ACCEPTANCE_H_
