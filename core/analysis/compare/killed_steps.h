// A CI step that is recorded only when it does not finish, as by
// `submit --status`. Its absence from a run of its job is thus good news.
#ifndef CORE_ANALYSIS_COMPARE_KILLED_STEPS_H_
#define CORE_ANALYSIS_COMPARE_KILLED_STEPS_H_

#include "core/model/history.h"

namespace benchwatch::analysis {

// Whether it is the time of a command, or of a build that a log tells of, with
// only failures and no value.
bool IsKilledStep(const model::SeriesHistory& series);

// The step with an OK observation, without a value, for each commit at which
// its job and shard ran and did not record it.
model::SeriesHistory WithImpliedPasses(const model::SeriesHistory& step,
                                       const model::Timeline& timeline);

}  // namespace benchwatch::analysis

#endif  // CORE_ANALYSIS_COMPARE_KILLED_STEPS_H_
