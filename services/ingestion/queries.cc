#include "services/ingestion/queries.h"

#include <algorithm>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "core/model/history.h"
#include "core/model/series.h"
#include "services/runtime/rpc.h"
#include "storage/commits.h"
#include "storage/points.h"
#include "storage/runs.h"
#include "storage/series.h"

namespace benchwatch::ingestion {
namespace {

using ::benchwatch::runtime::Paging;
using ::benchwatch::storage::Project;
using ::benchwatch::storage::Transaction;

// Gives the page's series of the timeline's environment their newest points.
// It reads further back only for those that ran at few of the newest commits.
absl::Status AddPoints(Transaction& transaction, const Project& project,
                       const model::Line& line, const model::Timeline& timeline,
                       int limit, std::vector<storage::StoredSeries>& page) {
  absl::flat_hash_map<std::string, storage::StoredSeries*> lacking;
  for (storage::StoredSeries& stored : page) {
    if (stored.series.environment() == timeline.environment) {
      lacking[model::SeriesKey(stored.series)] = &stored;
    }
  }
  const int end = static_cast<int>(timeline.commits.size());
  for (int begin = end, reach = limit; begin > 0 && !lacking.empty();
       reach = std::min(end, 4 * reach)) {
    begin = std::max(0, end - reach);
    std::vector<int64_t> ids;
    for (const auto& [key, stored] : lacking) ids.push_back(stored->id);
    ASSIGN_OR_RETURN(const model::History history,
                     storage::LoadHistory(transaction, project.id,
                                          model::Slice(timeline, begin, end),
                                          {.series_ids = ids}));
    for (const model::SeriesHistory& found : history.series) {
      const auto entry = lacking.find(model::SeriesKey(found.series));
      v1::Series& series = entry->second->series;
      series = model::WithPoints(found, history.timeline, line);
      if (series.points_size() < limit) continue;
      series.mutable_points()->DeleteSubrange(0, series.points_size() - limit);
      lacking.erase(entry);
    }
  }
  return absl::OkStatus();
}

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
    if (!request.commit().empty()) {
      ASSIGN_OR_RETURN(const storage::Ledger ledger,
                       storage::LoadLedger(transaction, project));
      ASSIGN_OR_RETURN(filter.revision, ledger.graph.Resolve(request.commit()));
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
  // As many as fit in a client's default message limit.
  constexpr int kPointsAPage = 40'000;
  ASSIGN_OR_RETURN(const Paging paging, Paging::Of(request, 20));
  if (request.point_limit() < 0) {
    return absl::InvalidArgumentError("point_limit is negative");
  }
  const int point_limit = request.point_limit() == 0
                              ? 1000
                              : std::min(request.point_limit(), 10'000);
  const auto read = [&](Transaction& transaction,
                        const Project& project) -> absl::Status {
    response->set_branch(project.BranchOrDefault(request.branch()));
    RETURN_IF_ERROR(
        storage::RequireBranch(transaction, project, response->branch()));
    ASSIGN_OR_RETURN(const storage::Ledger ledger,
                     storage::LoadLedger(transaction, project));
    const model::Line line = ledger.graph.BranchLine(response->branch());
    response->set_order_approximate(line.approximate());

    const int longest = static_cast<int>(
        std::clamp<size_t>(line.commits().size(), 1, point_limit));
    const int size = std::min(paging.size(), kPointsAPage / longest);
    ASSIGN_OR_RETURN(std::vector<storage::StoredSeries> page,
                     storage::ListSeries(transaction, project.id,
                                         {.environment = request.environment(),
                                          .benchmark = request.benchmark(),
                                          .metric = request.metric(),
                                          .offset = paging.from_id(),
                                          .limit = size + 1}));
    if (std::ssize(page) > size) {
      page.pop_back();
      response->set_next_page_token(
          paging.Token({{.id = paging.from_id() + size}}));
    }
    for (const auto& timeline : model::MakeTimelines(line, ledger.runs)) {
      RETURN_IF_ERROR(
          AddPoints(transaction, project, line, timeline, point_limit, page));
    }
    for (storage::StoredSeries& stored : page) {
      *response->add_series() = std::move(stored.series);
    }
    return absl::OkStatus();
  };
  return runtime::ReadProject(database, request.project(), read);
}

absl::Status ListProjects(storage::Database& database,
                          const v1::ListProjectsRequest& request,
                          v1::ListProjectsResponse* response) {
  ASSIGN_OR_RETURN(const Paging paging, Paging::Of(request));
  return database.Read([&](Transaction& transaction) -> absl::Status {
    ASSIGN_OR_RETURN(std::vector<Project> projects,
                     storage::ListProjects(transaction, paging.from_id(),
                                           paging.size() + 1));
    if (std::ssize(projects) > paging.size()) {
      projects.pop_back();
      response->set_next_page_token(
          paging.Token({{.id = paging.from_id() + paging.size()}}));
    }
    for (const Project& project : projects) {
      v1::Project& listed = *response->add_projects();
      listed.set_name(project.name);
      listed.set_default_branch(project.default_branch);
    }
    return absl::OkStatus();
  });
}

}  // namespace benchwatch::ingestion
