// What a row says of its two sides, whatever the verdict.
#ifndef CORE_ANALYSIS_COMPARE_SIDES_H_
#define CORE_ANALYSIS_COMPARE_SIDES_H_

#include "absl/types/span.h"
#include "benchwatch/v1/comparison.pb.h"
#include "core/analysis/compare/failures.h"
#include "core/analysis/compare/pair.h"
#include "core/model/history.h"

namespace benchwatch::analysis::comparison {

// Sets the status, the counts, the level and the noise. `valued` are those of
// `observations` that have values.
void DescribeSide(Observations observations, const model::Timeline& timeline,
                  absl::Span<const ValuedObservation> valued, v1::Side& side);

void WriteTrend(absl::Span<const ValuedObservation> base, v1::Row& row);

// If the pair asks for them, sets the sides' values: those of the runs, their
// trials or their samples, whichever the row's method compares. `base` are the
// runs that gave the base's level.
void WriteValues(const Pair& pair, absl::Span<const ValuedObservation> base);

}  // namespace benchwatch::analysis::comparison

#endif  // CORE_ANALYSIS_COMPARE_SIDES_H_
