#include "core/query/histories.h"

#include <algorithm>
#include <iterator>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/status/status.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/string_view.h"
#include "core/model/natural_order.h"
#include "core/model/series.h"
#include "core/model/status_macros.h"
#include "core/model/text.h"
#include "core/model/unicode.h"
#include "core/model/word_search.h"
#include "core/policy/rules.h"
#include "core/query/lineage.h"
#include "core/query/series_listing.h"

namespace benchwatch::query {
namespace {

// A series under its present name, and the stored ones that make it up.
struct ListedSeries {
  // Without a direction, and `auxiliary` as first reported.
  v1::Series series;
  std::vector<int64_t> ids;
};

absl::StatusOr<model::StringMap> ParseWantedParameters(
    const v1::ListHistoriesRequest& request) {
  model::StringMap parameters;
  for (const std::string& written : request.parameters()) {
    const std::string pair = model::ToNfc(written);
    const size_t equals = pair.find('=');
    if (equals == std::string::npos || !model::IsStorableText(pair) ||
        !parameters.insert({pair.substr(0, equals), pair.substr(equals + 1)})
             .second) {
      return absl::InvalidArgumentError(
          absl::StrCat("the parameter ", model::Quote(pair),
                       " must be written as key=value, and each key may be "
                       "given only once"));
    }
  }
  return parameters;
}

class HistoryLister {
 public:
  HistoryLister(RunStore& store, const v1::ListHistoriesRequest& request,
                const SeriesListing& listing)
      : store_(store),
        index_(store.index()),
        request_(request),
        listing_(listing),
        suite_(model::ToNfc(request.suite())),
        metric_(model::ToNfc(request.metric())),
        search_(request.search()) {}

  // Up to `count` of the series that the request names, from `offset` on.
  absl::StatusOr<std::vector<ListedSeries>> List(int64_t offset,
                                                 int64_t count) const {
    ASSIGN_OR_RETURN(const model::StringMap parameters,
                     ParseWantedParameters(request_));
    const std::string wanted = model::ToNfc(request_.benchmark());
    const absl::Span<const Name> all = listing_.names();
    const auto exact =
        std::ranges::equal_range(all, absl::string_view(wanted),
                                 model::NaturallyBefore, &Name::benchmark);
    const absl::Span<const Name> names =
        exact.empty() ? all : absl::MakeConstSpan(exact.begin(), exact.end());
    const model::WordSearch words(exact.empty() ? wanted : "");
    const bool filters = !suite_.empty() || !metric_.empty() ||
                         !parameters.empty() || !search_.empty() ||
                         !words.empty();
    std::vector<ListedSeries> listed;
    for (auto name = names.begin();
         name != names.end() && std::ssize(listed) < count;) {
      const Name& first = *name;
      name = std::ranges::find(name + 1, names.end(), false, &Name::continues);
      if (!request_.environment().empty() &&
          first.environment != request_.environment()) {
        continue;
      }
      if (filters && !PassesFilters(first, words, parameters)) continue;
      if (offset > 0) {
        --offset;
        continue;
      }
      v1::Series series;
      model::ParseSeriesKey(first.key, &series);
      series.set_environment(std::string(first.environment));
      series.set_auxiliary(first.auxiliary);
      policy::ApplySettings(policy::SettingsFor(index_.policy(), series),
                            &series);
      std::vector<int64_t>& ids =
          listed.emplace_back(ListedSeries{std::move(series)}).ids;
      std::ranges::transform(&first, name, std::back_inserter(ids), &Name::id);
    }
    return listed;
  }

  absl::Status AddPoints(std::vector<ListedSeries>& page, int limit) const {
    for (const auto& [environment, measured] : listing_.environments()) {
      absl::flat_hash_map<std::string, ListedSeries*> lacking;
      for (ListedSeries& listed : page) {
        if (listed.series.environment() != environment) continue;
        lacking[model::SeriesKey(listed.series)] = &listed;
      }
      RETURN_IF_ERROR(AddPointsOf(measured, limit, lacking));
    }
    return absl::OkStatus();
  }

 private:
  using Name = SeriesListing::Name;

  bool PassesFilters(const Name& name, const model::WordSearch& words,
                     const model::StringMap& parameters) const {
    v1::Series series;
    model::ParseSeriesKey(name.key, &series);
    return (words.empty() || words.Finds(model::BenchmarkName(series))) &&
           search_.FindsSeries(series, name.environment) &&
           (suite_.empty() || suite_ == series.suite()) &&
           (metric_.empty() || metric_ == series.metric()) &&
           std::ranges::all_of(parameters, [&](const auto& wanted) {
             const auto found = series.parameters().find(wanted.first);
             return found != series.parameters().end() &&
                    found->second == wanted.second;
           });
  }

  // It reads further back only for series that ran at few of the newest
  // commits.
  absl::Status AddPointsOf(
      const SeriesListing::Environment& measured, int limit,
      absl::flat_hash_map<std::string, ListedSeries*>& lacking) const {
    const int end = static_cast<int>(measured.timeline.commits.size());
    // The direction is decided by the majority of several runs.
    constexpr int64_t kLeastReach = 5;
    for (int64_t reach = std::max<int64_t>(limit, kLeastReach);
         !lacking.empty(); reach *= 4) {
      const int begin = static_cast<int>(std::max<int64_t>(0, end - reach));
      std::vector<int64_t> ids;
      for (const auto& [key, listed] : lacking) {
        ids.insert(ids.end(), listed->ids.begin(), listed->ids.end());
      }
      model::Timeline slice = model::Slice(measured.timeline, begin, end);
      ASSIGN_OR_RETURN(auto stored, store_.LoadObservations(
                                        slice, IdSet::Of(std::move(ids)), 0));
      model::History history =
          measured.names.Assemble(std::move(slice), std::move(stored));
      policy::ApplySettings(index_.policy(), &history);
      for (const model::SeriesHistory& found : history.series) {
        const auto entry = lacking.find(model::SeriesKey(found.series));
        if (entry == lacking.end()) continue;
        v1::Series& series = entry->second->series;
        series = model::WithPoints(found, history.timeline, index_.graph(),
                                   request_.with_trials());
        if (series.points_size() < limit) continue;
        series.mutable_points()->DeleteSubrange(0,
                                                series.points_size() - limit);
        lacking.erase(entry);
      }
      const IdSet earlier =
          SeriesOf(index_.runs(), model::RunsAt(measured.timeline, 0, begin));
      absl::erase_if(lacking, [&](const auto& entry) {
        return std::ranges::none_of(entry.second->ids, [&](int64_t id) {
          return earlier.contains(id);
        });
      });
    }
    return absl::OkStatus();
  }

  RunStore& store_;
  const Index& index_;
  const v1::ListHistoriesRequest& request_;
  const SeriesListing& listing_;
  const std::string suite_;
  const std::string metric_;
  const model::WordSearch search_;
};

// The position of the oldest commit that the request wants.
absl::StatusOr<int> FirstPosition(const Index& index, const Lineage& lineage,
                                  const std::string& first_commit) {
  if (first_commit.empty()) return 0;
  ASSIGN_OR_RETURN(const std::string first, index.Resolve(first_commit));
  if (const std::optional<int> position = lineage.Find(first)) return *position;
  return absl::InvalidArgumentError(absl::StrCat(
      "the history does not pass through ", model::Quote(first_commit),
      " before its end; begin it at an earlier commit of the same branch"));
}

void DropPointsBefore(const Lineage& lineage, int position,
                      v1::Series& series) {
  auto& points = *series.mutable_points();
  const auto first =
      std::ranges::partition_point(points, [&](const v1::Point& point) {
        return lineage.Find(point.commit()) < position;
      });
  points.DeleteSubrange(0, static_cast<int>(first - points.begin()));
}

}  // namespace

absl::StatusOr<bool> ListHistories(RunStore& store,
                                   const v1::ListHistoriesRequest& request,
                                   const HistoryPage& page,
                                   v1::ListHistoriesResponse& response) {
  const Index& index = store.index();
  for (const std::string& name : {request.benchmark(), request.suite(),
                                  request.metric(), request.environment()}) {
    if (model::IsStorableText(name)) continue;
    return absl::InvalidArgumentError(
        model::Quote(name) + " is not a valid name; remove its NUL character");
  }
  RETURN_IF_ERROR(index.RequireBranch(request.branch()));
  Lineage lineage = Lineage::Of(index.Branch(request.branch()));
  response.set_branch(lineage.branch->name);
  if (!request.last_commit().empty()) {
    ASSIGN_OR_RETURN(const std::string last,
                     index.Resolve(request.last_commit()));
    lineage = AncestryWalker(index).Trace(last, {request.branch()});
  }
  response.set_order_approximate(lineage.has_gap ||
                                 lineage.branch->first_parents.approximate());
  ASSIGN_OR_RETURN(const int first,
                   FirstPosition(index, lineage, request.first_commit()));

  int longest = std::max(1, lineage.size());
  for (const model::Timeline& timeline : lineage.branch->timelines) {
    longest = std::max(longest, static_cast<int>(timeline.commits.size()));
  }
  const int64_t size = std::min<int64_t>(
      page.size, page.most_points / std::min(longest, page.point_limit));
  const std::shared_ptr<const SeriesListing> listing =
      request.last_commit().empty()
          ? index.Listing(request.branch())
          : std::make_shared<const SeriesListing>(
                index, lineage.Measured(index, std::nullopt));
  const HistoryLister lister(store, request, *listing);
  ASSIGN_OR_RETURN(std::vector<ListedSeries> listed,
                   lister.List(page.offset, size + 1));
  const bool more = std::ssize(listed) > size;
  if (more) listed.pop_back();
  RETURN_IF_ERROR(lister.AddPoints(listed, page.point_limit));
  for (ListedSeries& one : listed) {
    if (first > 0) DropPointsBefore(lineage, first, one.series);
    *response.add_series() = std::move(one.series);
  }
  return more;
}

}  // namespace benchwatch::query
