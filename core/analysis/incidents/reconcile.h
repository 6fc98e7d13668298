// Carries ids over from one analysis to the next, so that links, triage and
// what people were told survive when a range moves.
#ifndef CORE_ANALYSIS_INCIDENTS_RECONCILE_H_
#define CORE_ANALYSIS_INCIDENTS_RECONCILE_H_

#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "benchwatch/v1/finding.pb.h"
#include "core/analysis/findings/findings.h"
#include "core/model/commit_graph.h"

namespace benchwatch::analysis {

// The findings and incidents that earlier analyses stored for a branch.
struct PreviousAnalysis {
  std::string branch;
  std::vector<v1::Finding> findings;
  std::vector<v1::Finding> withdrawn_findings;
  std::vector<v1::Incident> incidents;
  // Those of the other branches.
  std::vector<v1::Incident> incidents_elsewhere;
  int64_t last_finding_id = 0;
  int64_t last_incident_id = 0;
};

struct Reconciled {
  // The new findings, with ids, incident ids and the branch.
  std::vector<v1::Finding> findings;
  // One for each group, complete; and the known ones that nothing supports any
  // more, as withdrawn.
  std::vector<v1::Incident> incidents;
  // Incidents that are gone, each with the older one that took it in.
  std::map<int64_t, int64_t> merges;
  // The incidents that someone may have to be told of.
  std::set<int64_t> news;
};

// A finding is a known one if series, kind and direction agree and their ranges
// overlap or touch. An incident's id goes where most of its findings went.
// One that another branch has at the same commit has the id that it has there.
Reconciled Reconcile(const PreviousAnalysis& known,
                     const model::FirstParentHistory& first_parents,
                     std::vector<v1::Finding> findings,
                     std::vector<IncidentGroup> groups);

}  // namespace benchwatch::analysis

#endif  // CORE_ANALYSIS_INCIDENTS_RECONCILE_H_
