#include "services/ingestion/deletion.h"

#include <limits>

#include "core/model/keep_if.h"
#include "services/ingestion/analysis_task.h"
#include "services/ingestion/deletion_plan.h"
#include "services/ingestion/queued_work.h"
#include "storage/projects/tokens.h"
#include "storage/runs/deletion.h"
#include "storage/runs/postgres_store.h"
#include "storage/runs/rewrite.h"

namespace benchwatch::ingestion {
namespace {

using Local = DeletionPlan::Local;

// For a Finding or an Incident.
template <typename Placed>
bool TouchesDeletedRun(const DeletionPlan& plan, const Placed& placed) {
  return plan.commits.contains(placed.commit()) ||
         plan.commits.contains(placed.last_good_commit()) ||
         plan.commits.contains(placed.first_bad_commit());
}

void RemoveFromIncident(const DeletionPlan& plan, v1::Incident& incident) {
  const auto stays = [&](const std::string& name) {
    return !plan.environments.contains(name);
  };
  model::KeepIf(*incident.mutable_environments(), stays);
  model::KeepIf(*incident.mutable_unaffected_environments(), stays);
  if (TouchesDeletedRun(plan, incident)) {
    incident.clear_hardware_changes();
    incident.clear_commit_subject();
  }
}

void RemoveFromDecision(const DeletionPlan& plan, v1::Comparison& covered) {
  model::KeepIf(*covered.mutable_suite_rows(), [&](const v1::SuiteRow& row) {
    return !plan.suites.contains(Local(row.environment(), row.suite()));
  });
  model::KeepIf(*covered.mutable_rows(),
                [&](const v1::Row& row) { return !plan.DeletesSeriesOf(row); });
  // These can quote other series and runs, and play no part in the decision.
  for (v1::SuiteRow& row : *covered.mutable_suite_rows()) row.clear_reason();
  for (v1::Row& row : *covered.mutable_rows()) {
    row.clear_reason();
    row.clear_failures();
    row.clear_attribution();
    row.clear_renamed_from();
  }
}

// A finding of a series that stays is kept, so that its incident keeps its id
// and triage. It loses the texts that it took from deleted runs, and reanalysis
// fills in those of the remaining ones.
storage::ResultEdits RemovalEdits(const DeletionPlan& plan) {
  return {.finding =
              [&plan](v1::Finding& finding) {
                if (TouchesDeletedRun(plan, finding))
                  finding.clear_hardware_changes();
                return !plan.Deletes(finding);
              },
          .incident =
              [&plan](v1::Incident& incident) {
                RemoveFromIncident(plan, incident);
                return !plan.branches.contains(incident.branch());
              },
          .covered =
              [&plan](v1::Comparison& covered) {
                RemoveFromDecision(plan, covered);
              }};
}

absl::Status ApplyDeletion(storage::Transaction& transaction,
                           const storage::Project& project,
                           const DeletionPlan& plan) {
  // A run keeps its digest, so sending it again does not bring the series back.
  const auto drop_renames = [&](v1::Run& run, std::string& /*digest*/) {
    model::KeepIf(*run.mutable_renames(),
                  [&](const v1::ProposedRename& rename) {
                    const std::string& environment = run.environment();
                    return !plan.benchmarks.contains(
                               Local(environment, rename.from_benchmark())) &&
                           !plan.benchmarks.contains(
                               Local(environment, rename.to_benchmark()));
                  });
  };
  RETURN_IF_ERROR(storage::RewriteRuns(transaction, project, plan.cut_runs,
                                       plan.series, drop_renames));
  RETURN_IF_ERROR(
      storage::DeleteRuns(transaction, project.id, plan.whole_runs));
  RETURN_IF_ERROR(storage::DeleteSeries(transaction, project.id, plan.series));
  const storage::ResultEdits edits = RemovalEdits(plan);
  RETURN_IF_ERROR(storage::RewriteResults(transaction, project.id, edits));
  RETURN_IF_ERROR(EditQueuedWork(
      transaction, project.id,
      {.project = project.name,
       .incident =
           [&](v1::Incident& incident) { return edits.EditIncident(incident); },
       .keeps_branch =
           [&](const std::string& name) {
             return !plan.branches.contains(name);
           },
       .keeps_pull_request =
           [&](int number) { return !plan.pull_requests.contains(number); }}));
  return QueueReanalysis(transaction, project);
}

absl::StatusOr<DeletionPlan> LoadPlan(storage::Transaction& transaction,
                                      const storage::Project& project,
                                      const v1::DeleteDataRequest& request) {
  ASSIGN_OR_RETURN(const auto store,
                   storage::PostgresStore::Open(transaction, project));
  ASSIGN_OR_RETURN(const auto series,
                   storage::ListSeriesAfter(transaction, project.id, 0,
                                            std::numeric_limits<int>::max()));
  ASSIGN_OR_RETURN(DeletionPlan plan,
                   PlanDeletion(request, store.index(), series));
  int64_t findings = 0;
  RETURN_IF_ERROR(storage::ForEachFinding(transaction, project.id,
                                          [&](const v1::Finding& finding) {
                                            if (plan.Deletes(finding))
                                              ++findings;
                                          }));
  plan.summary.set_finding_count(findings);
  if (!request.whole_project()) return plan;
  ASSIGN_OR_RETURN(const auto tokens,
                   storage::ListTokens(transaction, project.id, 0, 1));
  if (!tokens.empty()) {
    plan.summary.add_warnings(
        "the project's tokens stop working, and the server goes on asking for "
        "a token; "
        "only the operator's can create the project again");
  }
  return plan;
}

}  // namespace

absl::StatusOr<v1::DeleteDataResponse> DeleteData(
    runtime::Runtime& runtime, const v1::DeleteDataRequest& request) {
  v1::DeleteDataResponse response;
  const bool previews = request.validate_only();
  const auto body = [&](storage::Transaction& transaction) -> absl::Status {
    ASSIGN_OR_RETURN(
        const storage::Project project,
        storage::FindProject(transaction, request.project(),
                             previews ? storage::ProjectLock::kNone
                                      : storage::ProjectLock::kExclusive));
    ASSIGN_OR_RETURN(const DeletionPlan plan,
                     LoadPlan(transaction, project, request));
    response = plan.summary;
    if (previews) return absl::OkStatus();
    return request.whole_project()
               ? storage::DeleteProject(transaction, project.id)
               : ApplyDeletion(transaction, project, plan);
  };
  RETURN_IF_ERROR(previews ? runtime.database.Read(body)
                           : runtime.database.Write(body));
  return response;
}

}  // namespace benchwatch::ingestion
