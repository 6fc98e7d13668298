#include "services/ingestion/run_queries.h"

#include <string>
#include <vector>

#include "services/runtime/rpc.h"
#include "storage/commits.h"
#include "storage/line_reader.h"
#include "storage/points.h"
#include "storage/runs.h"

namespace benchwatch::ingestion {
namespace {

using ::benchwatch::runtime::Paging;
using ::benchwatch::storage::Project;
using ::benchwatch::storage::Transaction;

}  // namespace

absl::Status GetRun(storage::Database& database,
                    const v1::GetRunRequest& request, v1::Run* run) {
  const auto read = [&](Transaction& transaction,
                        const Project& project) -> absl::Status {
    ASSIGN_OR_RETURN(
        *run, storage::FindRun(transaction, project.id, request.run_id()));
    ASSIGN_OR_RETURN(
        const std::vector<v1::Commit> own,
        storage::FindCommits(transaction, project.id, {run->commit()}));
    run->mutable_ancestry()->Assign(own.begin(), own.end());
    return storage::LoadMeasurements(transaction, project.id, run);
  };
  return runtime::ReadProject(database, request.project(), read);
}

absl::Status ListRuns(storage::Database& database,
                      const v1::ListRunsRequest& request,
                      v1::ListRunsResponse* response) {
  ASSIGN_OR_RETURN(const Paging paging, Paging::Of(request));
  const auto read = [&](Transaction& transaction,
                        const Project& project) -> absl::Status {
    storage::RunFilter filter{.limit = paging.size() + 1};
    if (paging.from()) filter.below_id = paging.from_id();
    if (request.pull_request() != 0) {
      filter.pull_request = request.pull_request();
    }
    if (!request.environment().empty())
      filter.environment = request.environment();
    if (!request.commit().empty()) {
      ASSIGN_OR_RETURN(
          const std::string revision,
          storage::LineReader(transaction, project).Resolve(request.commit()));
      filter.revisions = std::vector<storage::Value>{revision};
    }
    model::Runs& runs = *response->mutable_runs();
    ASSIGN_OR_RETURN(runs, storage::ListRuns(transaction, project.id, filter));
    if (runs.size() > paging.size()) {
      runs.RemoveLast();
      response->set_next_page_token(
          paging.Token({{.id = runs.rbegin()->id()}}));
    }
    return absl::OkStatus();
  };
  return runtime::ReadProject(database, request.project(), read);
}

}  // namespace benchwatch::ingestion
