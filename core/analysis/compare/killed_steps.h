// A CI step that is recorded only when it does not finish, as by `submit
// --status`. So if a run of its job lacks the step, the step passed.
#ifndef CORE_ANALYSIS_COMPARE_KILLED_STEPS_H_
#define CORE_ANALYSIS_COMPARE_KILLED_STEPS_H_

#include "core/model/history.h"

namespace benchwatch::analysis {

// Whether the series is such a step: the time of a command, or of a build read
// from a log, that has failures and no values.
bool IsKilledStep(const model::SeriesHistory& series);

// The step with an OK observation, without a value, for each commit at which
// its job and shard ran and did not record it.
model::SeriesHistory WithImpliedPasses(const model::SeriesHistory& step,
                                       const model::Timeline& timeline);

}  // namespace benchwatch::analysis

#endif  // CORE_ANALYSIS_COMPARE_KILLED_STEPS_H_
