#include "core/survey/top.h"

#include <algorithm>
#include <map>
#include <numeric>
#include <set>
#include <tuple>
#include <utility>

#include "absl/strings/str_cat.h"
#include "core/model/series.h"
#include "core/model/status_macros.h"
#include "core/model/text.h"
#include "core/survey/budget.h"
#include "core/survey/items.h"
#include "core/survey/list_names.h"
#include "core/survey/origin.h"

namespace benchwatch::survey {
namespace {

// Gives each item the name of its line in the ranking.
class GroupNamer {
 public:
  GroupNamer(const TopOptions& options, const Inventory& now,
             const Inventory& before)
      : options_(options), with_metric_(now.metric.empty()) {
    std::optional<std::string> shared;
    for (const Inventory* inventory : {&now, &before}) {
      for (const Item& item : inventory->items) {
        const std::string& place = PlaceOf(*item.series);
        if (!shared) shared = place;
        shared->erase(std::ranges::mismatch(*shared, place).in1, shared->end());
        if (place.find_first_of("/\\") != std::string::npos) {
          separators_ = "/\\";
        }
      }
    }
    shared_ = shared->find_last_of(separators_) + 1;
  }

  std::string operator()(const v1::Measurement& series) const {
    for (const std::string& pattern : options_.groups) {
      if (PathFits(pattern, series)) return pattern;
    }
    if (options_.grouping == Grouping::kSuite) return PlaceOf(series);
    if (options_.grouping == Grouping::kFolder) return FolderOf(series);
    return absl::StrCat(
        model::BenchmarkName(series),
        with_metric_ && !series.metric().empty() ? " " + series.metric() : "");
  }

 private:
  static const std::string& PlaceOf(const v1::Measurement& series) {
    return series.suite().empty() ? series.benchmark() : series.suite();
  }

  std::string FolderOf(const v1::Measurement& series) const {
    const std::string& place = PlaceOf(series);
    size_t end = shared_;
    for (int level = 0; options_.depth == 0 || level < options_.depth;
         ++level) {
      const size_t next = place.find_first_of(separators_, end);
      if (next == std::string::npos) break;
      end = next + 1;
    }
    return end == 0 ? "./" : place.substr(0, end);
  }

  const TopOptions& options_;
  bool with_metric_;
  // Where no name is a path, the folders are packages or namespaces.
  const char* separators_ = ".";
  // The length of the folder that all share.
  size_t shared_ = 0;
};

void AddToRanked(const Item& item, bool adds_up, v1::RankedItem& ranked) {
  ranked.set_series_count(ranked.series_count() + 1);
  if (item.has_value()) ranked.set_value(ranked.value() + item.value);
  ranked.set_at_least(ranked.at_least() || (adds_up && item.timed_out));
  ranked.set_failed_count(ranked.failed_count() + (item.failed ? 1 : 0));
  ranked.set_timed_out_count(ranked.timed_out_count() +
                             (item.timed_out ? 1 : 0));
}

struct Group {
  v1::RankedItem ranked;
  Bundle times;
};

std::vector<Group> GroupItems(const Inventory& now, const Inventory& before,
                              const TopOptions& options) {
  const GroupNamer name_of(options, now, before);
  std::map<std::string, Group> by_name;
  for (const Item& item : now.items) {
    Group& group = by_name[name_of(*item.series)];
    AddToRanked(item, now.adds_up(), group.ranked);
    group.times.push_back(item.value);
  }
  for (const Item& item : before.items) {
    v1::RankedItem& ranked = by_name[name_of(*item.series)].ranked;
    if (item.has_value())
      ranked.set_earlier_value(ranked.earlier_value() + item.value);
  }
  std::vector<Group> groups;
  for (auto& [name, group] : by_name) {
    v1::RankedItem& ranked = group.ranked;
    ranked.set_name(name);
    if (ranked.series_count() == 0 && !ranked.has_earlier_value()) continue;
    if (!before.items.empty() &&
        (ranked.has_value() || ranked.series_count() == 0)) {
      ranked.set_growth(ranked.value() - ranked.earlier_value());
    }
    groups.push_back(std::move(group));
  }
  const double sign = now.higher_is_better ? -1 : 1;
  std::ranges::stable_sort(groups, std::greater(), [&](const Group& group) {
    const v1::RankedItem& ranked = group.ranked;
    return std::tuple(
        options.by_growth || ranked.has_value(),
        sign * (options.by_growth ? ranked.growth() : ranked.value()),
        ranked.series_count() > 0);
  });
  return groups;
}

std::vector<double> TimesOf(const Inventory& inventory) {
  std::vector<double> times;
  times.reserve(inventory.items.size());
  for (const Item& item : inventory.items) times.push_back(item.value);
  return times;
}

// The time that the wholes took beyond what the items need.
double UnitemizedTime(const Inventory& inventory, int jobs) {
  return std::max(
      0.0, inventory.whole_time - ScheduleLength(TimesOf(inventory), jobs));
}

double TotalOf(const Inventory& inventory) {
  if (inventory.nested_total > 0) return inventory.nested_total;
  const std::vector<double> times = TimesOf(inventory);
  return std::max(inventory.whole_time,
                  std::accumulate(times.begin(), times.end(), 0.0));
}

// Each shard's whole is time that passes beside the others'.
int CountShards(const model::Runs& runs) {
  std::set<int> shards;
  for (const v1::Run& run : runs) shards.insert(run.shard());
  return static_cast<int>(shards.size());
}

void AddPlan(const Inventory& now, int shards, const TopOptions& options,
             std::vector<Group>& groups, v1::Ranking& ranking) {
  std::vector<Bundle> bundles;
  bundles.reserve(groups.size());
  for (const Group& group : groups) bundles.push_back(group.times);
  const int at_once = std::min(shards, options.jobs);
  const double fixed = UnitemizedTime(now, options.jobs / at_once) / at_once;
  Moves moves = PlanMoves(bundles, fixed, *options.budget, options.jobs);
  for (const int index : moves.bundles) groups[index].ranked.set_move_out(true);
  *ranking.mutable_plan() = std::move(moves.plan);
  if (shards > 1 && options.jobs == 1) {
    ranking.add_notes(absl::StrCat("The times of ", shards,
                                   " shards are added up. --jobs ", shards,
                                   " runs them side by side."));
  } else if (options.jobs == 1 && now.whole_time > 0 &&
             now.whole_time < 0.9 * ranking.total()) {
    ranking.add_notes(
        "The items add up to more than the whole took, so they ran in "
        "parallel. Say how many at once with --jobs.");
  }
}

absl::Status CheckRankable(const model::Runs& runs) {
  std::set<std::string> environments;
  for (const v1::Run& run : runs) environments.insert(run.environment());
  if (environments.size() < 2) return absl::OkStatus();
  return absl::InvalidArgumentError(absl::StrCat(
      "the runs are from several environments\nChoose one with --environment: ",
      ListNames(environments)));
}

absl::Status CheckTopOptions(const Inventory& now, const TopOptions& options) {
  if (options.budget && now.unit != "s") {
    return absl::InvalidArgumentError(absl::StrCat(
        "a budget is a time, but the items' unit is ", model::Quote(now.unit),
        "\nChoose a time with --metric, or leave out --budget."));
  }
  if (!options.budget && options.groups.empty() &&
      options.grouping == Grouping::kNone) {
    return absl::OkStatus();
  }
  if (!now.adds_up()) {
    return absl::InvalidArgumentError(
        absl::StrCat(now.why_no_sum,
                     " do not add up, so they cannot be grouped or fitted to a "
                     "budget\nLeave out --by, --depth, --group and --budget, "
                     "or compare them with `benchwatch matrix`."));
  }
  if (now.nested_total > 0) {
    return absl::InvalidArgumentError(absl::StrCat(
        "the items' ", now.metric,
        " includes that of other items, so it cannot be added "
        "up\nLeave out --metric to group them or to use --budget."));
  }
  return absl::OkStatus();
}

absl::StatusOr<Inventory> EarlierInventory(const model::Runs& earlier,
                                           const Inventory& now,
                                           const Filter& filter) {
  if (earlier.empty()) return Inventory();
  RETURN_IF_ERROR(CheckRankable(earlier));
  ASSIGN_OR_RETURN(Inventory before, TakeInventory(earlier, filter));
  if (before.unit == now.unit) return before;
  return absl::InvalidArgumentError(
      absl::StrCat("their unit is ", model::Quote(before.unit), ", not ",
                   model::Quote(now.unit),
                   "\nChoose a metric that both have with --metric."));
}

void AddTotals(const Inventory& now, v1::Ranking& ranking) {
  ranking.set_metric(now.metric);
  ranking.set_unit(now.unit);
  for (const std::string& note : now.notes) ranking.add_notes(note);
  if (!now.adds_up()) {
    ranking.add_notes(absl::StrCat(
        "There are no shares or sums, as ", now.why_no_sum, " do not add up.",
        now.higher_is_better ? " Higher is better, so the order is reversed."
                             : ""));
    return;
  }
  ranking.set_total(TotalOf(now));
  ranking.set_unitemized(UnitemizedTime(now, 1));
  ranking.set_at_least(std::ranges::any_of(now.items, &Item::timed_out) ||
                       std::ranges::any_of(now.wholes, &Item::timed_out));
  for (const Item& whole : now.wholes) {
    v1::RankedItem& ranked = *ranking.add_wholes();
    ranked.set_name(absl::StrCat(model::BenchmarkName(*whole.series), " ",
                                 whole.series->metric()));
    AddToRanked(whole, /*adds_up=*/true, ranked);
  }
}

}  // namespace

absl::StatusOr<v1::Ranking> Rank(const model::Runs& runs,
                                 const model::Runs& earlier,
                                 const TopOptions& options) {
  RETURN_IF_ERROR(CheckRankable(runs));
  ASSIGN_OR_RETURN(const Inventory now, TakeInventory(runs, options.filter));
  RETURN_IF_ERROR(CheckTopOptions(now, options));
  const absl::StatusOr<Inventory> before =
      EarlierInventory(earlier, now, options.filter);
  RETURN_IF_ERROR(At("the earlier runs", before.status()));

  v1::Ranking ranking;
  *ranking.mutable_origin() = OriginOf(runs);
  AddTotals(now, ranking);
  if (!earlier.empty()) {
    *ranking.mutable_earlier_origin() = OriginOf(earlier);
    if (now.adds_up()) ranking.set_earlier_total(TotalOf(*before));
  }
  std::vector<Group> groups = GroupItems(now, *before, options);
  if (options.budget) AddPlan(now, CountShards(runs), options, groups, ranking);
  double cumulative = 0;
  for (Group& group : groups) {
    v1::RankedItem& item = *ranking.add_items() = std::move(group.ranked);
    if (!now.adds_up()) continue;
    item.set_share(ranking.total() > 0 ? item.value() / ranking.total() : 0);
    if (now.nested_total == 0) item.set_cumulative(cumulative += item.value());
  }
  for (const std::string& pattern : options.groups) {
    if (std::ranges::count(ranking.items(), pattern, &v1::RankedItem::name) ==
        0) {
      ranking.add_notes(
          absl::StrCat("No item is in the group ", model::Quote(pattern), "."));
    }
  }
  return ranking;
}

}  // namespace benchwatch::survey
