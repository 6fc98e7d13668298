// Findings for series that approach or exceed their budgets. The warning level
// and the budget are followed separately, so exceeding the budget is a new
// finding even after a warning.
#ifndef CORE_ANALYSIS_FINDINGS_BUDGETS_H_
#define CORE_ANALYSIS_FINDINGS_BUDGETS_H_

#include <vector>

#include "absl/types/span.h"
#include "benchwatch/v1/finding.pb.h"
#include "benchwatch/v1/policy.pb.h"
#include "core/analysis/findings/placed_finding.h"
#include "core/analysis/findings/windows.h"
#include "core/model/commit_graph.h"
#include "core/model/history.h"

namespace benchwatch::analysis {

// Returns the window's stretches of commits beyond each limit as regressions,
// and those safely within it as improvements. A trend is fitted only to the
// points after the last step in `changes`.
std::vector<v1::Finding> FindBudgetStretches(
    const model::SeriesHistory& series, const WindowView& window,
    const v1::Rule& rule, absl::Span<const v1::Finding> changes);

// Turns all windows' stretches of one series and limit into a regression for
// each time that it went beyond, with its recovery.
void MergeBudgetStretches(std::vector<PlacedFinding>& stretches,
                          const model::FirstParentHistory& first_parents,
                          const model::Timeline& timeline);

// Drops the warnings that begin and end with a finding of `exceeded`.
void DropRedundantWarnings(absl::Span<const PlacedFinding> exceeded,
                           std::vector<PlacedFinding>& warnings);

}  // namespace benchwatch::analysis

#endif  // CORE_ANALYSIS_FINDINGS_BUDGETS_H_
