#include "services/statistics/queries.h"

#include <string>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "core/model/reason.h"
#include "core/model/text.h"
#include "core/model/unicode.h"
#include "core/pages/incident_queue.h"
#include "core/query/attribution.h"
#include "core/query/lineage.h"
#include "services/runtime/rpc.h"
#include "storage/findings/analyses.h"
#include "storage/findings/findings.h"
#include "storage/findings/incidents.h"
#include "storage/findings/triage.h"
#include "storage/queues/unanalyzed_runs.h"
#include "storage/runs/postgres_store.h"

namespace benchwatch::statistics {
namespace {

using BranchBody = absl::FunctionRef<absl::Status(storage::Transaction&,
                                                  const storage::Branch&)>;

// An empty list for a branch that was never examined would read as good news.
template <typename Request>
absl::Status ReadTrackedBranch(storage::Database& database,
                               const Request& request, BranchBody body) {
  const auto read = [&](storage::Transaction& transaction,
                        const storage::Project& project) -> absl::Status {
    ASSIGN_OR_RETURN(const auto store,
                     storage::PostgresStore::Open(transaction, project));
    const query::Index& index = store.index();
    const std::string branch = index.BranchOrDefault(request.branch());
    if (!index.Tracks(branch)) {
      return model::WithReason(
          absl::InvalidArgumentError(absl::StrCat(
              "the branch ", model::Quote(branch),
              " is not tracked; findings are kept for the default branch, ",
              model::Quote(index.graph().default_branch()),
              ", and for the policy's tracked_branches")),
          "BRANCH_NOT_TRACKED");
    }
    RETURN_IF_ERROR(index.RequireBranch(branch));
    return body(transaction, {project.id, branch});
  };
  return runtime::ReadProject(database, request.project(), read);
}

absl::Status FillAllTriage(
    storage::Transaction& transaction, const storage::Branch& branch,
    google::protobuf::RepeatedPtrField<v1::Incident>& incidents) {
  return storage::FillTriage(
      transaction, branch.project_id,
      std::vector<v1::Incident*>(incidents.pointer_begin(),
                                 incidents.pointer_end()));
}

absl::Status AddIncidentsOfFindings(storage::Transaction& transaction,
                                    const storage::Branch& branch,
                                    v1::ListFindingsResponse* response) {
  std::vector<int64_t> ids;
  for (const v1::Finding& finding : response->findings()) {
    ids.push_back(finding.incident_id());
  }
  ASSIGN_OR_RETURN(auto incidents,
                   storage::ListIncidents(transaction, branch, {.ids = ids}));
  for (v1::Incident& incident : incidents) {
    incident.clear_findings();
    *response->add_incidents() = std::move(incident);
  }
  return FillAllTriage(transaction, branch, *response->mutable_incidents());
}

}  // namespace

absl::Status Compare(storage::Database& database,
                     const v1::CompareRequest& request,
                     const query::CompareOptions& options,
                     v1::Comparison* comparison) {
  const auto read = [&](storage::PostgresStore& store) -> absl::Status {
    ASSIGN_OR_RETURN(*comparison, query::Compare(store, request, options));
    return absl::OkStatus();
  };
  return runtime::ReadStore(database, request.project(), read);
}

absl::Status ListFindings(storage::Database& database,
                          const v1::ListFindingsRequest& request,
                          v1::ListFindingsResponse* response) {
  ASSIGN_OR_RETURN(const auto paging, runtime::Paging::Of(request));
  int since = -1;
  if (!request.since_revision().empty()) {
    const auto find = [&](storage::PostgresStore& store) -> absl::Status {
      ASSIGN_OR_RETURN(
          since, query::FindSharedPosition(store.index(), request.branch(),
                                           request.since_revision()));
      return absl::OkStatus();
    };
    RETURN_IF_ERROR(runtime::ReadStore(database, request.project(), find));
  }
  const auto read = [&](storage::Transaction& transaction,
                        const storage::Branch& branch) -> absl::Status {
    storage::FindingFilter filter{
        .benchmark = model::ToNfc(request.benchmark()),
        .environment = request.environment(),
        .suite = model::ToNfc(request.suite()),
        .after_position = since,
        .from = paging.from(),
        .limit = paging.size()};
    if (request.incident_id() != 0) {
      ASSIGN_OR_RETURN(
          const v1::Incident incident,
          storage::FindIncident(transaction, branch, request.incident_id()));
      filter.incident_id = incident.id();
    }
    ASSIGN_OR_RETURN(const auto page,
                     storage::ListFindings(transaction, branch, filter));
    ASSIGN_OR_RETURN(const int total,
                     storage::CountFindings(transaction, branch, filter));
    ASSIGN_OR_RETURN(
        const storage::UnanalyzedRuns pending,
        storage::ListUnanalyzedRuns(transaction, branch.project_id));
    response->mutable_findings()->Assign(page.items.begin(), page.items.end());
    response->set_branch(branch.name);
    response->set_total_size(total);
    response->set_pending_run_count(static_cast<int>(pending.run_ids.size()));
    response->set_next_page_token(paging.Token(page.next));
    return AddIncidentsOfFindings(transaction, branch, response);
  };
  return ReadTrackedBranch(database, request, read);
}

absl::Status ListIncidents(storage::Database& database,
                           const v1::ListIncidentsRequest& request,
                           v1::ListIncidentsResponse* response) {
  ASSIGN_OR_RETURN(const auto paging, runtime::Paging::Of(request, 20, 50));
  if (!v1::State_IsValid(request.state())) {
    return absl::InvalidArgumentError(
        "the state is unknown; use a value that the API defines");
  }
  if (!v1::ListIncidentsRequest::Order_IsValid(request.order())) {
    return absl::InvalidArgumentError(
        "the order is unknown; use a value that the API defines");
  }
  std::vector<int64_t> states = {request.state()};
  if (request.state() == v1::STATE_UNSPECIFIED) {
    states = {v1::STATE_PROVISIONAL, v1::STATE_OPEN, v1::STATE_RECOVERED};
  }
  const auto read = [&](storage::Transaction& transaction,
                        const storage::Branch& branch) -> absl::Status {
    // Sizes and decisions are in the stored messages, so all must be read.
    ASSIGN_OR_RETURN(auto all, storage::ListIncidents(transaction, branch,
                                                      {.states = states}));
    std::vector<v1::Incident*> pointers;
    pointers.reserve(all.size());
    for (v1::Incident& incident : all) pointers.push_back(&incident);
    RETURN_IF_ERROR(
        storage::FillTriage(transaction, branch.project_id, pointers));
    *response = pages::PageOfIncidents(std::move(all), request,
                                       paging.from_id(), paging.size());
    response->set_next_page_token(
        paging.TokenAt(response->offset() + response->incidents_size(),
                       response->total_size()));
    return absl::OkStatus();
  };
  return ReadTrackedBranch(database, request, read);
}

absl::Status GetIncident(storage::Database& database,
                         const v1::GetIncidentRequest& request,
                         v1::GetIncidentResponse* response) {
  const auto read = [&](storage::Transaction& transaction,
                        const storage::Branch& branch) -> absl::Status {
    ASSIGN_OR_RETURN(
        *response->mutable_incident(),
        storage::FindIncident(transaction, branch, request.incident_id()));
    return storage::FillTriage(transaction, branch.project_id,
                               {response->mutable_incident()});
  };
  RETURN_IF_ERROR(ReadTrackedBranch(database, request, read));
  if (!request.with_profiles()) return absl::OkStatus();
  return runtime::ReadStore(
      database, request.project(), [&](storage::PostgresStore& store) {
        return query::AttributeFindings(store, *response->mutable_incident());
      });
}

}  // namespace benchwatch::statistics
