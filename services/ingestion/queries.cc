#include "services/ingestion/queries.h"

#include <algorithm>

#include "core/model/status_macros.h"
#include "core/query/branches.h"
#include "core/query/commits.h"
#include "core/query/histories.h"
#include "core/query/selection.h"
#include "services/runtime/repository.h"
#include "services/runtime/rpc.h"
#include "storage/runs/postgres_store.h"
#include "storage/runs/runs.h"

namespace benchwatch::ingestion {

absl::Status GetRun(storage::Database& database,
                    const v1::GetRunRequest& request, v1::Run* run) {
  const auto read = [&](storage::PostgresStore& store) -> absl::Status {
    ASSIGN_OR_RETURN(const int row, store.index().RowOf(request.run_id()));
    ASSIGN_OR_RETURN(*run, query::LoadWholeRun(store, row));
    return absl::OkStatus();
  };
  return runtime::ReadStore(database, request.project(), read);
}

absl::Status ListRuns(storage::Database& database,
                      const v1::ListRunsRequest& request,
                      v1::ListRunsResponse* response) {
  ASSIGN_OR_RETURN(const auto paging, runtime::Paging::Of(request));
  const auto read = [&](storage::Transaction& transaction,
                        const storage::Project& project) -> absl::Status {
    storage::RunFilter filter{.limit = paging.size() + 1};
    if (paging.from()) filter.below_id = paging.from_id();
    if (request.pull_request() != 0)
      filter.pull_request = request.pull_request();
    if (!request.environment().empty())
      filter.environment = request.environment();
    if (!request.commit().empty()) {
      ASSIGN_OR_RETURN(const auto store,
                       storage::PostgresStore::Open(transaction, project));
      ASSIGN_OR_RETURN(filter.revision,
                       store.index().Resolve(request.commit()));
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

absl::Status ListHistories(storage::Database& database,
                           const v1::ListHistoriesRequest& request,
                           v1::ListHistoriesResponse* response) {
  ASSIGN_OR_RETURN(const auto paging, runtime::Paging::Of(request, 20));
  if (request.point_limit() < 0) {
    return absl::InvalidArgumentError(
        "point_limit is negative; give 0 for the default");
  }
  const query::HistoryPage page{
      .offset = paging.from_id(),
      .size = paging.size(),
      // As many as fit in a client's default message limit.
      .most_points = 40'000,
      .point_limit = request.point_limit() == 0
                         ? 1000
                         : std::min(request.point_limit(), 10'000)};
  const auto read = [&](storage::PostgresStore& store) -> absl::Status {
    ASSIGN_OR_RETURN(const bool more,
                     query::ListHistories(store, request, page, *response));
    if (more) {
      response->set_next_page_token(
          paging.Token({{.id = page.offset + response->series_size()}}));
    }
    return absl::OkStatus();
  };
  return runtime::ReadStore(database, request.project(), read);
}

absl::Status ListBranches(storage::Database& database,
                          const v1::ListBranchesRequest& request,
                          v1::ListBranchesResponse* response) {
  ASSIGN_OR_RETURN(const auto paging, runtime::Paging::Of(request));
  const auto read = [&](storage::PostgresStore& store) {
    if (query::ListBranches(store.index(), paging.from_id(), paging.size(),
                            *response)) {
      response->set_next_page_token(
          paging.Token({{.id = paging.from_id() + paging.size()}}));
    }
    return absl::OkStatus();
  };
  return runtime::ReadStore(database, request.project(), read);
}

absl::Status LocateRepository(storage::Database& database,
                              const runtime::Config& config,
                              const v1::LocateRepositoryRequest& request,
                              v1::LocateRepositoryResponse* response) {
  const auto read = [&](storage::Transaction& transaction,
                        const storage::Project& project) -> absl::Status {
    ASSIGN_OR_RETURN(const report::ForgeLinks links,
                     runtime::LocateRepository(transaction, config, project));
    response->set_forge(links.forge());
    response->set_url(links.url());
    return absl::OkStatus();
  };
  return runtime::ReadProject(database, request.project(), read);
}

absl::Status DescribeCommits(storage::Database& database,
                             const v1::DescribeCommitsRequest& request,
                             v1::DescribeCommitsResponse* response) {
  if (request.revisions_size() > 1000 || request.ranges_size() > 100) {
    return absl::InvalidArgumentError(
        "too many commits are asked for; give at most 1000 revisions and 100 "
        "ranges in one call");
  }
  const auto read = [&](storage::PostgresStore& store) -> absl::Status {
    ASSIGN_OR_RETURN(*response, query::DescribeCommits(store, request));
    return absl::OkStatus();
  };
  return runtime::ReadStore(database, request.project(), read);
}

}  // namespace benchwatch::ingestion
