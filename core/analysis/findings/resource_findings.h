// Rules for CPU time, which depend on the benchmark's other findings.
#ifndef CORE_ANALYSIS_FINDINGS_RESOURCE_FINDINGS_H_
#define CORE_ANALYSIS_FINDINGS_RESOURCE_FINDINGS_H_

#include "absl/types/span.h"
#include "benchwatch/v1/policy.pb.h"
#include "core/analysis/findings/placed_finding.h"

namespace benchwatch::analysis {

// Makes a regression of CPU time auxiliary, so that it opens no incident, where
// its benchmark's wall time improved at the same commits.
void ExcuseCpuFindings(const v1::Policy& policy,
                       absl::Span<PlacedFinding* const> findings);

}  // namespace benchwatch::analysis

#endif  // CORE_ANALYSIS_FINDINGS_RESOURCE_FINDINGS_H_
