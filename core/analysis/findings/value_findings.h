// The steps, drifts and changes of spread of the series in one window.
#ifndef CORE_ANALYSIS_FINDINGS_VALUE_FINDINGS_H_
#define CORE_ANALYSIS_FINDINGS_VALUE_FINDINGS_H_

#include <cstddef>
#include <optional>
#include <vector>

#include "absl/types/span.h"
#include "benchwatch/v1/finding.pb.h"
#include "core/analysis/findings/commit_series.h"
#include "core/analysis/findings/windows.h"
#include "core/model/history.h"
#include "core/policy/gating.h"
#include "core/stats/change_points/changes.h"

namespace benchwatch::analysis {

// Examines all series together, and then describes each one's changes.
class ValueChanges {
 public:
  // `gatings` are in the order of the series. The arguments must outlive this.
  ValueChanges(const model::History& history, const WindowView& window,
               absl::Span<const policy::Gating> gatings, int threads);

  // Those of the series with this index. Thread-safe.
  std::vector<v1::Finding> Describe(size_t index) const;

 private:
  const model::History& history_;
  const WindowView& window_;
  absl::Span<const policy::Gating> gatings_;
  // Unset for a series that is too short to have changes.
  std::vector<std::optional<CommitSeries>> by_commit_;
  std::vector<stats::Changes> changes_;
};

// Sets `before`, `after` and `change`.
void SetLevels(double before, double after, v1::Finding& finding);

// Sets the rate of a drift from its levels and `points_after`.
void SetDriftRate(v1::Finding& finding);

}  // namespace benchwatch::analysis

#endif  // CORE_ANALYSIS_FINDINGS_VALUE_FINDINGS_H_
