// How much of an earlier loss a head wins back.
#ifndef CORE_ANALYSIS_COMPARE_REGAINS_H_
#define CORE_ANALYSIS_COMPARE_REGAINS_H_

#include <string>

#include "absl/types/span.h"
#include "benchwatch/v1/comparison.pb.h"
#include "benchwatch/v1/finding.pb.h"

namespace benchwatch::analysis {

// `findings` are those of the open incidents that the report's base has.
void AddIncidentRegains(absl::Span<const v1::Finding> findings,
                        v1::Comparison& report);

// `report` has the older revision `since` as its base, and `own` judges the
// same head against its own base. Only series that lost between the two count.
void AddRegainsSince(const std::string& since, const v1::Comparison& own,
                     v1::Comparison& report);

}  // namespace benchwatch::analysis

#endif  // CORE_ANALYSIS_COMPARE_REGAINS_H_
