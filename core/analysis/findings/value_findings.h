// The steps, drifts and changes of spread of one series in one window.
#ifndef CORE_ANALYSIS_FINDINGS_VALUE_FINDINGS_H_
#define CORE_ANALYSIS_FINDINGS_VALUE_FINDINGS_H_

#include <vector>

#include "benchwatch/v1/finding.pb.h"
#include "core/analysis/compare/machine_pools.h"
#include "core/analysis/findings/windows.h"
#include "core/model/history.h"
#include "core/policy/gating.h"

namespace benchwatch::analysis {

std::vector<v1::Finding> FindValueChanges(const model::SeriesHistory& series,
                                          const WindowView& window,
                                          const MachinePools& pools,
                                          const policy::Gating& gating);

// Sets `before`, `after` and `change`.
void SetLevels(double before, double after, v1::Finding& finding);

// Sets the rate of a drift from its levels and `points_after`.
void SetDriftRate(v1::Finding& finding);

}  // namespace benchwatch::analysis

#endif  // CORE_ANALYSIS_FINDINGS_VALUE_FINDINGS_H_
