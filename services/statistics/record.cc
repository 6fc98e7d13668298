#include "services/statistics/record.h"

#include <algorithm>
#include <utility>

#include "absl/strings/str_cat.h"
#include "benchwatch/v1/alerting.pb.h"
#include "core/analysis/reconcile.h"
#include "services/runtime/topics.h"
#include "services/statistics/decisions.h"
#include "storage/findings.h"
#include "storage/incidents.h"
#include "storage/outbox.h"
#include "storage/tracked_branches.h"

namespace benchwatch::statistics {
namespace {

absl::StatusOr<analysis::Known> LoadKnown(storage::Transaction& transaction,
                                          const storage::Branch& branch) {
  ASSIGN_OR_RETURN(auto findings,
                   storage::ListFindings(transaction, branch, {}));
  ASSIGN_OR_RETURN(auto withdrawn, storage::ListFindings(transaction, branch,
                                                         {.withdrawn = true}));
  ASSIGN_OR_RETURN(auto incidents,
                   storage::ListIncidents(transaction, branch, {}));
  analysis::Known known{.branch = branch.name,
                        .findings = std::move(findings.items),
                        .withdrawn_findings = std::move(withdrawn.items),
                        .incidents = std::move(incidents.items)};
  ASSIGN_OR_RETURN(known.incidents_elsewhere,
                   storage::ListIncidentsElsewhere(transaction, branch));
  ASSIGN_OR_RETURN(known.last_finding_id,
                   storage::LastFindingId(transaction, branch.project_id));
  ASSIGN_OR_RETURN(known.last_incident_id,
                   storage::LastIncidentId(transaction, branch.project_id));
  return known;
}

}  // namespace

absl::StatusOr<bool> RecordFindings(storage::Transaction& transaction,
                                    const storage::Project& project,
                                    const storage::Branch& branch,
                                    const model::Line& line,
                                    std::vector<v1::Finding> findings,
                                    std::vector<analysis::IncidentGroup> groups,
                                    bool only_imports) {
  ASSIGN_OR_RETURN(const analysis::Known known, LoadKnown(transaction, branch));
  const analysis::Reconciled result =
      analysis::Reconcile(known, line, std::move(findings), std::move(groups));
  RETURN_IF_ERROR(
      storage::SaveIncidents(transaction, branch, line, result.incidents));
  RETURN_IF_ERROR(
      storage::ReplaceFindings(transaction, branch, line, result.findings));
  for (const auto& [from, into] : result.merges) {
    RETURN_IF_ERROR(
        storage::MergeIncident(transaction, project.id, from, into));
  }
  RETURN_IF_ERROR(
      InheritAcceptances(transaction, project.id, line, result.incidents));
  for (const int64_t id : result.news) {
    if (only_imports && id > known.last_incident_id) continue;
    v1::AnnounceIncidentRequest task;
    task.set_project(project.name);
    task.set_incident_id(id);
    task.set_branch(branch.name);
    RETURN_IF_ERROR(storage::Enqueue(
        transaction, project.id, {runtime::kAnnounceTopic},
        absl::StrCat("incident ", id, " on ", branch.name), task));
  }
  return std::ranges::any_of(known.incidents_elsewhere,
                             [&](const v1::Incident& other) {
                               return result.merges.contains(other.id());
                             });
}

absl::Status RetireUntrackedBranches(storage::Transaction& transaction,
                                     int64_t project_id,
                                     const std::vector<std::string>& tracked) {
  ASSIGN_OR_RETURN(
      const std::vector<std::string> names,
      storage::ForgetOtherBranches(transaction, project_id, tracked));
  for (const std::string& name : names) {
    const storage::Branch branch{project_id, name};
    ASSIGN_OR_RETURN(auto incidents,
                     storage::ListIncidents(transaction, branch, {}));
    for (v1::Incident& incident : incidents.items)
      incident.set_state(v1::STATE_WITHDRAWN);
    RETURN_IF_ERROR(
        storage::SaveIncidents(transaction, branch, {}, incidents.items));
    RETURN_IF_ERROR(storage::ReplaceFindings(transaction, branch, {}, {}));
  }
  return absl::OkStatus();
}

}  // namespace benchwatch::statistics
