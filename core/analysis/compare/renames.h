// Decides, once their rows are judged, which likely renames to report.
#ifndef CORE_ANALYSIS_COMPARE_RENAMES_H_
#define CORE_ANALYSIS_COMPARE_RENAMES_H_

#include "absl/types/span.h"
#include "benchwatch/v1/comparison.pb.h"

namespace benchwatch::analysis::comparison {

// A new series that was judged against the baseline of a missing one.
struct RenamedRow {
  v1::Row* row = nullptr;
  const v1::Row* missing = nullptr;
  // As in LikelyRename.
  bool close = false;
};

// A benchmark counts as renamed if it got worse, or if the two names are close
// and its level is unchanged. The old name's "missing" rows are then removed
// from `report`. Every other benchmark is reported as new, so that a lighter
// workload is not mistaken for an improvement.
void ConfirmRenames(absl::Span<const RenamedRow> renamed,
                    v1::Comparison& report);

}  // namespace benchwatch::analysis::comparison

#endif  // CORE_ANALYSIS_COMPARE_RENAMES_H_
