#include "services/statistics/record.h"

#include <algorithm>
#include <optional>
#include <utility>

#include "absl/strings/str_cat.h"
#include "benchwatch/v1/alerting.pb.h"
#include "core/analysis/compare/acceptance.h"
#include "core/analysis/incidents/reconcile.h"
#include "core/query/decisions.h"
#include "services/runtime/topics.h"
#include "storage/findings/findings.h"
#include "storage/findings/incidents.h"
#include "storage/findings/tracked_branches.h"
#include "storage/findings/triage.h"
#include "storage/queues/outbox.h"

namespace benchwatch::statistics {
namespace {

absl::StatusOr<analysis::PreviousAnalysis> LoadKnown(
    storage::Transaction& transaction, const storage::Branch& branch) {
  ASSIGN_OR_RETURN(auto findings,
                   storage::ListFindings(transaction, branch, {}));
  ASSIGN_OR_RETURN(auto withdrawn, storage::ListFindings(transaction, branch,
                                                         {.withdrawn = true}));
  ASSIGN_OR_RETURN(auto incidents,
                   storage::ListIncidents(transaction, branch, {}));
  analysis::PreviousAnalysis known{
      .branch = branch.name,
      .findings = std::move(findings.items),
      .withdrawn_findings = std::move(withdrawn.items),
      .incidents = std::move(incidents)};
  ASSIGN_OR_RETURN(known.incidents_elsewhere,
                   storage::ListIncidentsElsewhere(transaction, branch));
  ASSIGN_OR_RETURN(known.last_finding_id,
                   storage::LastFindingId(transaction, branch.project_id));
  ASSIGN_OR_RETURN(known.last_incident_id,
                   storage::LastIncidentId(transaction, branch.project_id));
  return known;
}

// Whether `incident` came with the accepted pull request, and holds only its
// accepted slowdowns.
bool IsCoveredBy(const query::Acceptance& acceptance,
                 const v1::Incident& incident,
                 const model::FirstParentHistory& first_parents) {
  const std::optional<int> good =
      first_parents.Find(incident.last_good_commit());
  const std::optional<int> bad =
      first_parents.Find(incident.first_bad_commit());
  if (!good || !bad || incident.findings().empty()) return false;
  const auto commits = first_parents.commits();
  return std::any_of(commits.begin() + *good + 1, commits.begin() + *bad + 1,
                     [&](const v1::Commit& commit) {
                       return acceptance.LandsWith(commit);
                     }) &&
         std::ranges::all_of(
             incident.findings(), [&](const v1::Finding& finding) {
               return finding.auxiliary() ||
                      analysis::CoversFinding(acceptance.slowdowns, finding);
             });
}

// Accepts each open incident without a decision that an acceptance covers.
absl::Status InheritAcceptances(storage::Transaction& transaction,
                                const AnalysisInput& input,
                                const model::FirstParentHistory& first_parents,
                                absl::Span<const v1::Incident> incidents) {
  if (incidents.empty()) return absl::OkStatus();
  ASSIGN_OR_RETURN(const auto acceptances, query::ListAcceptances(input.store));
  for (const query::Acceptance& acceptance : acceptances) {
    for (const v1::Incident& incident : incidents) {
      if (incident.state() != v1::STATE_OPEN ||
          !IsCoveredBy(acceptance, incident, first_parents)) {
        continue;
      }
      v1::Incident known;
      known.set_id(incident.id());
      RETURN_IF_ERROR(
          storage::FillTriage(transaction, input.project.id, {&known}));
      if (known.disposition() != v1::DISPOSITION_UNSPECIFIED) continue;
      RETURN_IF_ERROR(storage::AddIncidentTriage(
          transaction, input.project.id, incident.id(), acceptance.triage));
    }
  }
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<bool> RecordFindings(storage::Transaction& transaction,
                                    const AnalysisInput& input,
                                    const query::BranchHistory& history,
                                    query::BranchFindings found) {
  const storage::Project& project = input.project;
  const storage::Branch branch{project.id, history.name};
  const model::FirstParentHistory& first_parents = history.first_parents;
  ASSIGN_OR_RETURN(const analysis::PreviousAnalysis known,
                   LoadKnown(transaction, branch));
  const analysis::Reconciled result =
      analysis::Reconcile(known, first_parents, std::move(found.findings),
                          std::move(found.incidents));
  RETURN_IF_ERROR(storage::SaveIncidents(transaction, branch, first_parents,
                                         result.incidents));
  RETURN_IF_ERROR(storage::ReplaceFindings(transaction, branch, first_parents,
                                           result.findings));
  for (const auto& [from, into] : result.merges) {
    RETURN_IF_ERROR(
        storage::MergeIncident(transaction, project.id, from, into));
  }
  RETURN_IF_ERROR(
      InheritAcceptances(transaction, input, first_parents, result.incidents));
  for (const int64_t id : result.news) {
    if (input.only_imports && id > known.last_incident_id) continue;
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
    for (v1::Incident& incident : incidents)
      incident.set_state(v1::STATE_WITHDRAWN);
    RETURN_IF_ERROR(storage::SaveIncidents(transaction, branch, {}, incidents));
    RETURN_IF_ERROR(storage::ReplaceFindings(transaction, branch, {}, {}));
  }
  return absl::OkStatus();
}

}  // namespace benchwatch::statistics
