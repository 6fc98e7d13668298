// Where a whole environment or CI job stops, or resumes, while others go on.
#ifndef CORE_ANALYSIS_FINDINGS_SILENT_JOBS_H_
#define CORE_ANALYSIS_FINDINGS_SILENT_JOBS_H_

#include <vector>

#include "absl/types/span.h"
#include "benchwatch/v1/finding.pb.h"
#include "benchwatch/v1/policy.pb.h"
#include "core/model/commit_graph.h"
#include "core/model/history.h"

namespace benchwatch::analysis {

// Findings with no benchmark, and with `imported` set. They name no series, so
// only those of `rules` that are for whole environments apply to them.
std::vector<v1::Finding> FindSilentJobs(
    const model::FirstParentHistory& first_parents,
    absl::Span<const model::Timeline> timelines, const v1::Policy& rules);

}  // namespace benchwatch::analysis

#endif  // CORE_ANALYSIS_FINDINGS_SILENT_JOBS_H_
