// How large a regression is, and where an incident made of several stands.
#ifndef CORE_ANALYSIS_INCIDENTS_INCIDENT_STATE_H_
#define CORE_ANALYSIS_INCIDENTS_INCIDENT_STATE_H_

#include "absl/types/span.h"
#include "benchwatch/v1/finding.pb.h"
#include "core/model/commit_graph.h"

namespace benchwatch::analysis {

// Comparable across kinds: for a step, the logarithm of its ratio. Positive.
double LossOf(const v1::Finding& finding);

// Sets `state`, `recovery` and `imported` from the incident's findings.
void SetIncidentState(absl::Span<const v1::Finding* const> findings,
                      const model::FirstParentHistory& first_parents,
                      v1::Incident& incident);

}  // namespace benchwatch::analysis

#endif  // CORE_ANALYSIS_INCIDENTS_INCIDENT_STATE_H_
