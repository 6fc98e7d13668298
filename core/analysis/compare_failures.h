// Failures and time-outs: which are the head's doing, and which the base has.
#ifndef CORE_ANALYSIS_COMPARE_FAILURES_H_
#define CORE_ANALYSIS_COMPARE_FAILURES_H_

#include "absl/types/span.h"
#include "benchwatch/v1/comparison.pb.h"
#include "core/model/history.h"

namespace benchwatch::analysis::comparison {

using Observations = absl::Span<const model::Observation>;

// The end of `observations` that belongs to the newest commit among them.
Observations OfNewestCommit(Observations observations,
                            const model::Timeline& timeline);

// How a side ended: its newest failure, else OK if anything ran.
v1::Status OverallStatus(Observations observations);

// Revises a row that its values have decided. `base` belongs to `timeline`.
void JudgeFailures(Observations base, const model::Timeline& timeline,
                   Observations head, v1::Row& row);

}  // namespace benchwatch::analysis::comparison

#endif  // CORE_ANALYSIS_COMPARE_FAILURES_H_
