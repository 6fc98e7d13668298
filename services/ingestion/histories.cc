#include "services/ingestion/histories.h"

#include <algorithm>
#include <map>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "core/model/history.h"
#include "core/model/series.h"
#include "core/model/text.h"
#include "core/policy/rules.h"
#include "services/runtime/rpc.h"
#include "storage/line_reader.h"
#include "storage/points.h"
#include "storage/policies.h"
#include "storage/runs.h"
#include "storage/series.h"

namespace benchwatch::ingestion {
namespace {

// A series under its present name, and the stored ones that make it up.
struct PresentSeries {
  v1::Series series;
  std::vector<int64_t> ids;
};

std::vector<PresentSeries> JoinByPresentName(
    const v1::Policy& rules, std::vector<storage::StoredSeries> stored) {
  std::vector<PresentSeries> joined;
  std::map<std::pair<std::string, std::string>, size_t> places;
  for (auto& [id, series] : stored) {
    policy::ApplyRenames(rules, &series);
    policy::ApplySettings(policy::SettingsFor(rules, series), &series);
    const auto [place, added] = places.try_emplace(
        {series.environment(), model::SeriesKey(series)}, joined.size());
    if (added) joined.push_back({std::move(series)});
    joined[place->second].ids.push_back(id);
  }
  return joined;
}

// As storage::ListSeries, but by present names, which SQL does not know.
absl::StatusOr<std::vector<PresentSeries>> ListPresentSeries(
    storage::Transaction& transaction, int64_t project_id,
    const v1::Policy& rules, const storage::SeriesFilter& filter) {
  const bool renames = !rules.renames().empty();
  ASSIGN_OR_RETURN(
      auto stored,
      storage::ListSeries(
          transaction, project_id,
          renames ? storage::SeriesFilter{.environment = filter.environment,
                                          .metric = filter.metric,
                                          .parameters = filter.parameters}
                  : filter));
  std::vector<PresentSeries> all = JoinByPresentName(rules, std::move(stored));
  if (!renames) return all;
  const auto name_of = [](const PresentSeries& one) -> const std::string& {
    return one.series.benchmark();
  };
  const bool exact = std::ranges::count(all, filter.benchmark, name_of) > 0;
  const std::string part = absl::AsciiStrToLower(filter.benchmark);
  std::erase_if(all, [&](const PresentSeries& one) {
    if (!filter.suite.empty() && one.series.suite() != filter.suite)
      return true;
    return exact
               ? name_of(one) != filter.benchmark
               : !absl::StrContains(absl::AsciiStrToLower(name_of(one)), part);
  });
  std::ranges::stable_sort(all, {}, name_of);
  all.erase(all.begin(), all.begin() + std::clamp<int64_t>(filter.offset, 0,
                                                           std::ssize(all)));
  all.resize(std::min<size_t>(all.size(), *filter.limit));
  return all;
}

absl::StatusOr<storage::SeriesFilter> FilterOfHistories(
    const v1::ListHistoriesRequest& request) {
  storage::SeriesFilter filter{.environment = request.environment(),
                               .benchmark = request.benchmark(),
                               .metric = request.metric(),
                               .suite = request.suite()};
  for (const std::string& pair : request.parameters()) {
    const size_t equals = pair.find('=');
    if (equals == std::string::npos || !model::IsStorableText(pair) ||
        !filter.parameters
             .insert({pair.substr(0, equals), pair.substr(equals + 1)})
             .second) {
      return absl::InvalidArgumentError(
          absl::StrCat("the parameter ", model::Quote(pair),
                       " must be written key=value, and its key only once"));
    }
  }
  return filter;
}

// Gives the page's series of one environment their newest points. It reads
// further back only for those that ran at few of the newest commits.
absl::Status AddPoints(storage::Transaction& transaction,
                       const storage::Project& project, const v1::Policy& rules,
                       const storage::LazyLine& line,
                       const std::string& environment, int limit,
                       bool with_trials, std::vector<PresentSeries>& page) {
  absl::flat_hash_map<std::string, PresentSeries*> lacking;
  for (PresentSeries& stored : page) {
    if (stored.series.environment() == environment) {
      lacking[model::SeriesKey(stored.series)] = &stored;
    }
  }
  for (int reach = limit; !lacking.empty(); reach *= 4) {
    ASSIGN_OR_RETURN(const storage::Stretch stretch,
                     line.Measured(environment, reach, /*outlines=*/true));
    std::vector<int64_t> ids;
    for (const auto& [key, stored] : lacking) {
      ids.insert(ids.end(), stored->ids.begin(), stored->ids.end());
    }
    ASSIGN_OR_RETURN(
        model::History history,
        storage::LoadHistory(transaction, project.id, stretch.timeline,
                             {.series_ids = ids}));
    policy::NameSeries(rules, &history);
    for (const model::SeriesHistory& found : history.series) {
      const auto entry = lacking.find(model::SeriesKey(found.series));
      v1::Series& series = entry->second->series;
      series =
          model::WithPoints(found, history.timeline, stretch.line, with_trials);
      if (series.points_size() < limit) continue;
      series.mutable_points()->DeleteSubrange(0, series.points_size() - limit);
      lacking.erase(entry);
    }
    if (std::ssize(stretch.timeline.commits) < reach) break;
  }
  return absl::OkStatus();
}

absl::StatusOr<storage::LazyLine> LineOfHistories(
    storage::Transaction& transaction, const storage::Project& project,
    const v1::ListHistoriesRequest& request) {
  storage::LineReader lines(transaction, project);
  if (request.last_commit().empty()) return lines.BranchLine(request.branch());
  ASSIGN_OR_RETURN(const std::string last,
                   lines.Resolve(request.last_commit()));
  return lines.LineTo(last, request.branch());
}

}  // namespace

absl::Status ListHistories(storage::Database& database,
                           const v1::ListHistoriesRequest& request,
                           v1::ListHistoriesResponse* response) {
  // As many as fit in a client's default message limit.
  constexpr int kPointsAPage = 40'000;
  ASSIGN_OR_RETURN(const auto paging, runtime::Paging::Of(request, 20));
  if (request.point_limit() < 0) {
    return absl::InvalidArgumentError("point_limit is negative");
  }
  const int point_limit = request.point_limit() == 0
                              ? 1000
                              : std::min(request.point_limit(), 10'000);
  ASSIGN_OR_RETURN(storage::SeriesFilter filter, FilterOfHistories(request));
  const auto read = [&](storage::Transaction& transaction,
                        const storage::Project& project) -> absl::Status {
    response->set_branch(project.BranchOrDefault(request.branch()));
    RETURN_IF_ERROR(
        storage::RequireBranch(transaction, project, response->branch()));
    ASSIGN_OR_RETURN(const storage::LazyLine line,
                     LineOfHistories(transaction, project, request));
    response->set_order_approximate(line.approximate());

    const int longest = std::clamp(line.size(), 1, point_limit);
    const int size = std::min(paging.size(), kPointsAPage / longest);
    ASSIGN_OR_RETURN(const v1::Policy rules,
                     storage::LoadPolicy(transaction, project.id));
    filter.offset = paging.from_id();
    filter.limit = size + 1;
    ASSIGN_OR_RETURN(std::vector<PresentSeries> page,
                     ListPresentSeries(transaction, project.id, rules, filter));
    if (std::ssize(page) > size) {
      page.pop_back();
      response->set_next_page_token(
          paging.Token({{.id = paging.from_id() + size}}));
    }
    std::set<std::string> environments;
    for (const PresentSeries& stored : page) {
      environments.insert(stored.series.environment());
    }
    for (const std::string& environment : environments) {
      RETURN_IF_ERROR(AddPoints(transaction, project, rules, line, environment,
                                point_limit, request.with_trials(), page));
    }
    for (PresentSeries& stored : page) {
      *response->add_series() = std::move(stored.series);
    }
    return absl::OkStatus();
  };
  return runtime::ReadProject(database, request.project(), read);
}

}  // namespace benchwatch::ingestion
