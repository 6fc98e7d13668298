#include "core/query/histories.h"

#include <algorithm>
#include <deque>
#include <iterator>
#include <map>
#include <optional>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/container/flat_hash_set.h"
#include "absl/status/status.h"
#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/string_view.h"
#include "core/model/series.h"
#include "core/model/status_macros.h"
#include "core/model/text.h"
#include "core/policy/rules.h"
#include "core/query/lineage.h"
#include "core/query/renamed_series.h"

namespace benchwatch::query {
namespace {

// A series under its present name, and the stored ones that make it up.
struct ListedSeries {
  // Without a direction, and `auxiliary` as first reported.
  v1::Series series;
  std::vector<int64_t> ids;
};

// What one environment measured on the branch.
struct NamedTimeline {
  model::Timeline timeline;
  IdSet series;
  SeriesNames names;
};

absl::StatusOr<model::StringMap> ParseWantedParameters(
    const v1::ListHistoriesRequest& request) {
  model::StringMap parameters;
  for (const std::string& pair : request.parameters()) {
    const size_t equals = pair.find('=');
    if (equals == std::string::npos || !model::IsStorableText(pair) ||
        !parameters.insert({pair.substr(0, equals), pair.substr(equals + 1)})
             .second) {
      return absl::InvalidArgumentError(
          absl::StrCat("the parameter ", model::Quote(pair),
                       " must be written key=value, and its key only once"));
    }
  }
  return parameters;
}

// The second field of a key.
absl::string_view BenchmarkOfKey(absl::string_view key) {
  key.remove_prefix(key.find('\0') + 1);
  return key.substr(0, key.find('\0'));
}

class HistoryLister {
 public:
  HistoryLister(RunStore& store, const v1::ListHistoriesRequest& request,
                const Lineage& lineage)
      : store_(store), index_(store.index()), request_(request) {
    std::optional<std::string> only;
    if (!request.environment().empty()) only = request.environment();
    for (model::Timeline& timeline : lineage.Measured(index_, only)) {
      IdSet series = SeriesOf(index_.runs(), timeline.runs);
      SeriesNames names(index_.runs(), index_.catalog(), timeline,
                        index_.policy());
      std::string environment = timeline.environment;
      measured_.emplace(std::move(environment),
                        NamedTimeline{std::move(timeline), std::move(series),
                                      std::move(names)});
    }
  }

  // Up to `count` of the series that the request names, from `offset` on.
  absl::StatusOr<std::vector<ListedSeries>> List(int64_t offset,
                                                 int64_t count) const {
    ASSIGN_OR_RETURN(const model::StringMap parameters,
                     ParseWantedParameters(request_));
    const std::vector<Name> names = SortedNames();
    const bool filters = !request_.suite().empty() ||
                         !request_.metric().empty() || !parameters.empty();
    std::vector<ListedSeries> listed;
    for (auto name = names.begin();
         name != names.end() && std::ssize(listed) < count;) {
      const Name& first = *name;
      std::vector<int64_t> ids;
      for (; name != names.end() && name->key == first.key &&
             name->environment == first.environment;
           ++name) {
        ids.push_back(name->id);
      }
      v1::Series series;
      if (filters || offset == 0) model::ParseSeriesKey(first.key, &series);
      if (filters && !PassesFilters(series, parameters)) continue;
      if (offset > 0) {
        --offset;
        continue;
      }
      series.set_environment(std::string(first.environment));
      series.set_auxiliary(first.auxiliary);
      policy::ApplySettings(policy::SettingsFor(index_.policy(), series),
                            &series);
      listed.push_back({std::move(series), std::move(ids)});
    }
    return listed;
  }

  absl::Status AddPoints(std::vector<ListedSeries>& page, int limit) const {
    for (const auto& [environment, measured] : measured_) {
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
  struct Name {
    absl::string_view benchmark;
    bool auxiliary;
    absl::string_view key;
    absl::string_view environment;
    int64_t id;
  };

  // A series that the branch never measured has only the policy's renames.
  std::vector<std::string> KeysOf(int64_t id,
                                  const StoredSeries& stored) const {
    const auto measured = measured_.find(stored.environment);
    if (measured != measured_.end() && measured->second.series.contains(id)) {
      return measured->second.names.PresentKeys(id);
    }
    return {KeyByPolicy(index_.policy(), stored)};
  }

  // Those of the request's environment and benchmark. The ids of one series
  // are neighbours.
  std::vector<Name> SortedNames() const {
    std::vector<Name> names;
    for (int64_t id = 0; id < std::ssize(index_.catalog()); ++id) {
      const StoredSeries* stored = index_.catalog()[id];
      if (stored == nullptr ||
          (!request_.environment().empty() &&
           stored->environment != request_.environment())) {
        continue;
      }
      for (std::string& own : KeysOf(id, *stored)) {
        const std::string& key = own == stored->key
                                     ? stored->key
                                     : new_keys_.emplace_back(std::move(own));
        names.push_back({BenchmarkOfKey(key), stored->auxiliary, key,
                         stored->environment, id});
      }
    }
    if (const std::string& wanted = request_.benchmark(); !wanted.empty()) {
      const bool exact =
          std::ranges::count(names, wanted, &Name::benchmark) > 0;
      const std::string part = absl::AsciiStrToLower(wanted);
      std::erase_if(names, [&](const Name& name) {
        return exact ? name.benchmark != wanted
                     : !absl::StrContains(absl::AsciiStrToLower(name.benchmark),
                                          part);
      });
    }
    // A renamed series gates if any of its names did.
    if (!new_keys_.empty()) {
      absl::flat_hash_set<absl::string_view> gating;
      for (const Name& name : names) {
        if (!name.auxiliary) gating.insert(name.key);
      }
      for (Name& name : names) name.auxiliary = !gating.contains(name.key);
    }
    std::ranges::sort(names, {}, [](const Name& name) {
      return std::tie(name.benchmark, name.auxiliary, name.key,
                      name.environment);
    });
    return names;
  }

  bool PassesFilters(const v1::Series& series,
                     const model::StringMap& parameters) const {
    return (request_.suite().empty() || request_.suite() == series.suite()) &&
           (request_.metric().empty() ||
            request_.metric() == series.metric()) &&
           std::ranges::all_of(parameters, [&](const auto& wanted) {
             const auto found = series.parameters().find(wanted.first);
             return found != series.parameters().end() &&
                    found->second == wanted.second;
           });
  }

  // It reads further back only for series that ran at few of the newest
  // commits.
  absl::Status AddPointsOf(
      const NamedTimeline& measured, int limit,
      absl::flat_hash_map<std::string, ListedSeries*>& lacking) const {
    const int end = static_cast<int>(measured.timeline.commits.size());
    // The direction is settled by several runs.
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
  // By environment.
  std::map<std::string, NamedTimeline> measured_;
  // The present keys that differ from the stored ones.
  mutable std::deque<std::string> new_keys_;
};

}  // namespace

absl::StatusOr<bool> ListHistories(RunStore& store,
                                   const v1::ListHistoriesRequest& request,
                                   const HistoryPage& page,
                                   v1::ListHistoriesResponse& response) {
  const Index& index = store.index();
  for (const std::string& name : {request.benchmark(), request.suite(),
                                  request.metric(), request.environment()}) {
    if (model::IsStorableText(name)) continue;
    return absl::InvalidArgumentError(model::Quote(name) +
                                      " cannot be a name, as it holds a NUL");
  }
  RETURN_IF_ERROR(index.RequireBranch(request.branch()));
  Lineage lineage = Lineage::Of(index.Branch(request.branch()));
  response.set_branch(lineage.branch->name);
  if (!request.last_commit().empty()) {
    ASSIGN_OR_RETURN(const std::string last,
                     index.Resolve(request.last_commit()));
    lineage = Tracer(index).Trace(last, {request.branch()});
  }
  response.set_order_approximate(lineage.has_gap ||
                                 lineage.branch->line.approximate());

  int longest = std::max(1, lineage.size());
  for (const model::Timeline& timeline : lineage.branch->timelines) {
    longest = std::max(longest, static_cast<int>(timeline.commits.size()));
  }
  const int64_t size = std::min<int64_t>(
      page.size, page.most_points / std::min(longest, page.point_limit));
  const HistoryLister lister(store, request, lineage);
  ASSIGN_OR_RETURN(std::vector<ListedSeries> listed,
                   lister.List(page.offset, size + 1));
  const bool more = std::ssize(listed) > size;
  if (more) listed.pop_back();
  RETURN_IF_ERROR(lister.AddPoints(listed, page.point_limit));
  for (ListedSeries& one : listed)
    *response.add_series() = std::move(one.series);
  return more;
}

}  // namespace benchwatch::query
