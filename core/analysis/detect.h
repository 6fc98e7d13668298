// The findings and incidents of runs that are all in memory.
#ifndef CORE_ANALYSIS_DETECT_H_
#define CORE_ANALYSIS_DETECT_H_

#include <string>

#include "absl/strings/string_view.h"
#include "benchwatch/v1/finding.pb.h"
#include "core/analysis/findings.h"
#include "core/model/history.h"
#include "core/model/packed_runs.h"

namespace benchwatch::analysis {

// The branch that the runs name as the default one. Else "main", "master" or
// the first by name, whichever they have.
std::string DefaultBranchOf(const model::Runs& runs);

// All stages, on normalised runs. An empty `branch` means the default one.
v1::Detection Detect(const model::Runs& runs, absl::string_view branch,
                     const DetectorOptions& options);
v1::Detection Detect(const model::PackedRuns& runs, absl::string_view branch,
                     const DetectorOptions& options);

}  // namespace benchwatch::analysis

#endif  // CORE_ANALYSIS_DETECT_H_
