// Chooses and loads the profiles that explain a slowdown. Nothing is loaded
// where nothing got slower.
#ifndef CORE_QUERY_ATTRIBUTION_H_
#define CORE_QUERY_ATTRIBUTION_H_

#include "absl/status/status.h"
#include "absl/types/span.h"
#include "benchwatch/v1/comparison.pb.h"
#include "benchwatch/v1/finding.pb.h"
#include "core/analysis/compare/compare.h"
#include "core/query/run_store.h"

namespace benchwatch::query {

// For the worst slowdowns of `report`, which was made from `inputs`. The base's
// profiles are those of the newest commit that measured the series.
absl::Status AttributeRows(RunStore& store,
                           absl::Span<const analysis::ComparisonInput> inputs,
                           bool with_frames, v1::Comparison& report);

// For the incident's largest steps, with flame graphs. The profiles are those
// of each one's last good and first bad commit.
absl::Status AttributeFindings(RunStore& store, v1::Incident& incident);

}  // namespace benchwatch::query

#endif  // CORE_QUERY_ATTRIBUTION_H_
