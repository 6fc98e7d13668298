// Where a benchmark begins, or ceases, to fail or time out.
#ifndef CORE_ANALYSIS_FINDINGS_FAILURES_H_
#define CORE_ANALYSIS_FINDINGS_FAILURES_H_

#include <vector>

#include "benchwatch/v1/finding.pb.h"
#include "core/analysis/findings/windows.h"
#include "core/model/history.h"

namespace benchwatch::analysis {

// A failure is provisional until it has been seen at this many commits.
inline constexpr int kLastingFailures = 2;

std::vector<v1::Finding> FindFailures(const model::SeriesHistory& series,
                                      const WindowView& window);

}  // namespace benchwatch::analysis

#endif  // CORE_ANALYSIS_FINDINGS_FAILURES_H_
