// What was recorded differently about the machine after a finding than before.
#ifndef CORE_ANALYSIS_FINDINGS_HARDWARE_CHANGES_H_
#define CORE_ANALYSIS_FINDINGS_HARDWARE_CHANGES_H_

#include <vector>

#include "benchwatch/v1/finding.pb.h"
#include "core/model/history.h"

namespace benchwatch::analysis {

// The facts of hardware and the labels that changed for good after commit
// `last_good` and no later than `first_bad`, in the runs that measured
// `series`. Those that vary from run to run anyway are left out.
std::vector<v1::Difference> LastingDifferences(
    const model::SeriesHistory& series, const model::Timeline& timeline,
    int last_good, int first_bad);

// Sets `suite_moved` on the steps with hardware changes at which most of their
// suite stepped too. `findings` are all those of `history`. Of each series it
// reads only the first and the last observation.
void MarkMovedSuites(const model::History& history,
                     std::vector<v1::Finding>& findings);

}  // namespace benchwatch::analysis

#endif  // CORE_ANALYSIS_FINDINGS_HARDWARE_CHANGES_H_
