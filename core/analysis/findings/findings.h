// From histories to findings and incidents, in four stages. core/query/detect.h
// runs them.
#ifndef CORE_ANALYSIS_FINDINGS_FINDINGS_H_
#define CORE_ANALYSIS_FINDINGS_FINDINGS_H_

#include <string>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/strings/string_view.h"
#include "absl/types/span.h"
#include "benchwatch/v1/finding.pb.h"
#include "benchwatch/v1/policy.pb.h"
#include "core/model/commit_graph.h"
#include "core/model/history.h"

namespace benchwatch::analysis {

struct DetectorOptions {
  // The smallest relative change of interest.
  double min_change = 0.02;
  // How many series are examined at once; 0 for one on each core.
  int threads = 0;
  v1::Policy policy;
};

// The detector's version and settings. It changes whenever the findings for
// the same data could, which makes a server examine its histories again.
std::string DetectorName(const DetectorOptions& options);

// Indexes into a timeline's commits. A window sees [begin, end), and reports
// the changes in and just around [core_begin, core_end).
struct Window {
  int begin = 0;
  int end = 0;
  int core_begin = 0;
  int core_end = 0;
};

// Overlapping windows of bounded size whose cores tile the commits. Appending
// a commit changes only the last ones.
std::vector<Window> PlanWindows(int commit_count);

// The changes in one window. `history` holds just the window's commits, with
// the policy applied, and nothing else affects the answer.
std::vector<v1::Finding> FindChanges(const model::History& history,
                                     const Window& window,
                                     const DetectorOptions& options);

// Turns the changes of all windows of all of a branch's environments into its
// findings, in commit order: drops what two windows both reported, joins
// drifts, and follows recoveries and relapses.
std::vector<v1::Finding> MergeWindowFindings(
    std::vector<v1::Finding> changes,
    const model::FirstParentHistory& first_parents,
    absl::Span<const model::Timeline> timelines,
    const DetectorOptions& options);

struct IncidentGroup {
  // Complete, except for the id, the branch and the list of findings.
  v1::Incident incident;
  // Indexes of its findings, largest first.
  std::vector<int> findings;
};

// Whether `environment` has a series with the SeriesKey of `finding`.
using HasSeries = absl::FunctionRef<bool(absl::string_view environment,
                                         const v1::Finding& finding)>;

// Groups the regressions among the results of MergeWindowFindings, oldest
// first.
std::vector<IncidentGroup> GroupIncidents(
    absl::Span<const v1::Finding> findings,
    const model::FirstParentHistory& first_parents,
    absl::Span<const model::Timeline> timelines, HasSeries has_series);

// An Incident message lists at most this many findings.
inline constexpr int kMaxListedFindings = 100;

}  // namespace benchwatch::analysis

#endif  // CORE_ANALYSIS_FINDINGS_FINDINGS_H_
