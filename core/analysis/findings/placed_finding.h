// A finding with its commits looked up, for the stages that follow the windows.
#ifndef CORE_ANALYSIS_FINDINGS_PLACED_FINDING_H_
#define CORE_ANALYSIS_FINDINGS_PLACED_FINDING_H_

#include <optional>
#include <string>

#include "benchwatch/v1/finding.pb.h"
#include "core/model/commit_graph.h"
#include "core/model/history.h"
#include "core/policy/rules.h"

namespace benchwatch::analysis {

// Positions in a first-parent history.
struct CommitRange {
  int last_good = 0;
  int commit = 0;
  int first_bad = 0;

  bool Overlaps(const CommitRange& other) const {
    return last_good < other.first_bad && other.last_good < first_bad;
  }
};

// Nothing if one of the finding's commits is not in `first_parents`. For a
// series that began beyond its budget, `last_good` is the position before,
// which can be -1.
std::optional<CommitRange> RangeOf(
    const v1::Finding& finding, const model::FirstParentHistory& first_parents);

// Equal for the findings that can undo one another: those of one series, or
// job, in one environment and of one kind, with steps and drifts as one.
std::string SubjectKey(const v1::Finding& finding);

// The index of the timeline's first commit at or after `position` in
// `first_parents`.
int TimelineIndex(const model::Timeline& timeline,
                  const model::FirstParentHistory& first_parents, int position);

// What `rules` say of the finding's series.
policy::Settings SettingsOfFinding(const v1::Policy& rules,
                                   const v1::Finding& finding);

// How wide a spread is, before or after, with its slow mode.
double SpreadWidth(const v1::Spread& spread, bool after);

struct PlacedFinding {
  v1::Finding finding;
  CommitRange range;
  // The place of its commit in its environment's timeline.
  int index = 0;
};

}  // namespace benchwatch::analysis

#endif  // CORE_ANALYSIS_FINDINGS_PLACED_FINDING_H_
