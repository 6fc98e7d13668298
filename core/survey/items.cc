#include "core/survey/items.h"

#include <algorithm>
#include <map>
#include <set>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_set.h"
#include "absl/strings/str_cat.h"
#include "core/model/name_index.h"
#include "core/model/normalize.h"
#include "core/model/series.h"
#include "core/model/test_total.h"
#include "core/model/text.h"
#include "core/model/times.h"
#include "core/stats/numerics/order.h"
#include "core/survey/cell.h"
#include "core/survey/list_names.h"
#include "core/survey/sums.h"

namespace benchwatch::survey {
namespace {

// What all runs saw of one series.
struct Tally {
  struct Shard {
    v1::Cell cell;
    // What failed and timed-out trials had used when they ended.
    std::vector<double> spent;
  };

  const v1::Measurement* series = nullptr;
  bool gates = false;
  // Whether some run also timed its parts.
  bool is_whole = false;
  absl::string_view why_no_sum;
  // Every shard has a total of its own, under the same name, and they add up.
  // Other series are all under 0.
  std::map<int, Shard> shards;
};

// With their SeriesKeys, and in the order of those.
using Tallies = std::vector<std::pair<std::string, Tally>>;

Scope FinestScope(const v1::Run& run) {
  Scope finest = kCommandScope;
  for (const v1::Measurement& measurement : run.measurements()) {
    if (!measurement.auxiliary() && measurement.unit() == "s") {
      finest = std::min(finest, ScopeOf(measurement.metric()));
    }
  }
  return finest;
}

void AddToShard(const v1::Measurement& measurement, Tally::Shard& shard) {
  AddTrials(measurement, shard.cell);
  if (!model::IsFailure(measurement.status())) return;
  if (measurement.has_value()) shard.spent.push_back(measurement.value());
  for (const v1::Trial& trial : measurement.trials()) {
    if (trial.has_value()) shard.spent.push_back(trial.value());
  }
}

// A benchmark that times one operation has its other metrics for one, too.
void ExplainSums(Tallies& tallies) {
  absl::flat_hash_set<std::string> per_operation;
  for (auto& [key, tally] : tallies) {
    tally.why_no_sum = WhyNoSum(*tally.series);
    if (tally.gates && tally.why_no_sum == kPerOperation) {
      per_operation.insert(model::BenchmarkName(*tally.series));
    }
  }
  for (auto& [key, tally] : tallies) {
    if (tally.why_no_sum.empty() && !tally.gates &&
        per_operation.contains(model::BenchmarkName(*tally.series))) {
      tally.why_no_sum = kPerOperation;
    }
  }
}

Tallies TallySeries(const model::Runs& runs, const Filter& filter) {
  Tallies tallies;
  model::NameIndex places;
  const auto key_at = [&](int place) -> const std::string& {
    return tallies[place].first;
  };
  std::string key;
  for (const v1::Run& run : runs) {
    const Scope finest = FinestScope(run);
    for (const v1::Measurement& measurement : run.measurements()) {
      if (!filter.Admits(measurement)) continue;
      // A sum of the items says nothing about the time around them.
      if (model::IsTestTotal(measurement) &&
          filter.metric != measurement.metric()) {
        continue;
      }
      const Scope scope = ScopeOf(measurement.metric());
      key.clear();
      model::AppendSeriesKey(measurement, &key);
      const int count = static_cast<int>(tallies.size());
      const int place = places.Insert(key, count, key_at);
      if (place == count) tallies.emplace_back(key, Tally());
      Tally& tally = tallies[place].second;
      tally.series = &measurement;
      tally.gates |= !measurement.auxiliary();
      tally.is_whole |= scope > finest && measurement.unit() == "s";
      AddToShard(measurement,
                 tally.shards[scope == kItemScope ? 0 : run.shard()]);
    }
  }
  std::erase_if(tallies, [](const auto& entry) {
    return std::ranges::all_of(entry.second.shards, [](const auto& shard) {
      const v1::Cell& cell = shard.second.cell;
      return cell.values_size() + cell.failed_trials() +
                 cell.timed_out_trials() ==
             0;
    });
  });
  std::ranges::sort(tallies, {}, &Tallies::value_type::first);
  ExplainSums(tallies);
  return tallies;
}

Item ItemOf(const Tally& tally) {
  Item item{.series = tally.series};
  const std::string& metric = tally.series->metric();
  // A limit bounds a whole trial's time on the clock, and neither the time on a
  // processor nor that of one operation.
  const bool on_the_clock = tally.series->unit() == "s" &&
                            tally.why_no_sum.empty() &&
                            (tally.gates || ScopeOf(metric) != kItemScope);
  for (const auto& [number, shard] : tally.shards) {
    const v1::Cell& cell = shard.cell;
    std::vector<double> values(cell.values().begin(), cell.values().end());
    if (values.empty()) values = shard.spent;
    double value = values.empty() ? 0 : stats::Median(values);
    if (cell.timed_out_trials() > 0 && on_the_clock) {
      value = std::max(
          value, absl::ToDoubleSeconds(model::FromProto(cell.time_limit())));
    }
    item.value += value;
    item.failed |= cell.failed_trials() > 0;
    item.timed_out |= cell.timed_out_trials() > 0;
  }
  return item;
}

// A profile's inclusive times are no wholes, as its methods call each other.
bool IsInclusiveTime(const Tally& tally) {
  return !tally.gates && ScopeOf(tally.series->metric()) == kSuiteScope;
}

// Series of one kind can be ranked together. A profile is a kind of its own,
// as its methods take the same time as the tests that call them.
struct ItemKind {
  explicit ItemKind(const Tally& tally)
      : unit(tally.series->unit()),
        why_no_sum(tally.why_no_sum),
        higher_is_better(tally.series->direction() ==
                         v1::DIRECTION_HIGHER_IS_BETTER),
        in_profile(tally.series->metric() == "self_time" ||
                   IsInclusiveTime(tally)) {}

  auto Key() const {
    return std::tie(unit, why_no_sum, higher_is_better, in_profile);
  }
  bool operator<(const ItemKind& other) const { return Key() < other.Key(); }

  absl::string_view unit;
  absl::string_view why_no_sum;
  bool higher_is_better;
  bool in_profile;
};

// Keeps a job's times if there are any, else a profile's, else other times,
// else the commonest kind. Returns a note on the rest, if there is a rest.
std::string KeepOneKind(std::vector<const Tally*>& tallies) {
  std::map<ItemKind, std::vector<const Tally*>> by_kind;
  for (const Tally* tally : tallies) by_kind[ItemKind(*tally)].push_back(tally);
  const auto best =
      std::ranges::max_element(by_kind, {}, [](const auto& entry) {
        const ItemKind& kind = entry.first;
        const bool is_time = kind.unit == "s";
        return std::tuple(is_time, is_time && kind.why_no_sum.empty(),
                          !kind.in_profile, entry.second.size());
      });
  const size_t rest = tallies.size() - best->second.size();
  tallies = std::move(by_kind.extract(best).mapped());
  if (rest == 0) return "";
  std::set<std::string> metrics;
  for (const auto& [kind, others] : by_kind) {
    for (const Tally* tally : others) metrics.insert(tally->series->metric());
  }
  metrics.erase("");
  return absl::StrCat("Series of another unit or kind are left out: ", rest,
                      ". --benchmark or --metric chooses them",
                      metrics.empty() ? "" : ": ", ListNames(metrics), ".");
}

// Go reports TestA as well as TestA/b, whose time it includes.
void SubtractSubtests(std::vector<Item>& items) {
  std::map<std::string, Item*> by_key;
  for (Item& item : items) {
    if (item.series->benchmark().starts_with("Test")) {
      by_key[model::SeriesKey(*item.series)] = &item;
    }
  }
  // A parent sorts first, so each item is subtracted before it shrinks itself.
  for (const auto& [key, item] : by_key) {
    v1::Measurement parent;
    model::CopySeriesIdentity(*item->series, &parent);
    std::string& name = *parent.mutable_benchmark();
    while (name.rfind('/') != std::string::npos) {
      name.resize(name.rfind('/'));
      const auto found = by_key.find(model::SeriesKey(parent));
      if (found == by_key.end()) continue;
      found->second->value = std::max(0.0, found->second->value - item->value);
      break;
    }
  }
}

// Adds the times of one scope that contain the items.
void AddWholes(const Tallies& tallies, Scope scope, Inventory& inventory) {
  // The medians of reruns need not be those of one run.
  constexpr double kSlack = 1.1;
  std::vector<Item> wholes;
  std::set<std::string> names;
  double sum = 0;
  // A total that gates may have come from another file than the items.
  bool may_be_foreign = true;
  for (const auto& [key, tally] : tallies) {
    if (!tally.is_whole || IsInclusiveTime(tally) ||
        ScopeOf(tally.series->metric()) != scope)
      continue;
    const Item& whole = wholes.emplace_back(ItemOf(tally));
    sum += whole.value;
    may_be_foreign &= tally.gates && whole.has_value() && !whole.timed_out;
    names.insert(model::BenchmarkName(*tally.series));
  }
  if (wholes.empty()) return;
  double longest_part = 0;
  // A command that is an item ran beside those that are wholes.
  double beside = 0;
  for (const Item& item : inventory.items) {
    if (ScopeOf(item.series->metric()) >= scope) {
      beside += item.value;
    } else if (!item.timed_out) {
      longest_part = std::max(longest_part, item.value);
    }
  }
  if (may_be_foreign && sum * kSlack < longest_part) {
    inventory.notes.push_back(
        absl::StrCat("Totals that are shorter than one item cannot be of these "
                     "items, and are left out: ",
                     ListNames(names), "."));
    return;
  }
  inventory.wholes.insert(inventory.wholes.end(), wholes.begin(), wholes.end());
  inventory.whole_time = std::max(inventory.whole_time, sum + beside);
}

double SumOfOwnTimes(const Tallies& tallies) {
  double sum = 0;
  for (const auto& [key, tally] : tallies) {
    if (tally.gates && !tally.is_whole && tally.series->unit() == "s" &&
        tally.why_no_sum.empty()) {
      sum += ItemOf(tally).value;
    }
  }
  return sum;
}

absl::Status NothingToRank(const Tallies& tallies, const std::string& metric) {
  std::set<std::string> metrics;
  for (const auto& [key, tally] : tallies) {
    metrics.insert(tally.series->metric());
  }
  if (metrics.empty()) return NothingAdmitted();
  return absl::InvalidArgumentError(absl::StrCat(
      metric.empty() ? "there are only totals and auxiliary series"
                     : "no series has the metric " + model::Quote(metric),
      "\nChoose one with --metric: ", ListNames(metrics)));
}

}  // namespace

absl::StatusOr<Inventory> TakeInventory(const model::Runs& runs,
                                        const Filter& filter) {
  const Tallies tallies = TallySeries(runs, filter);
  std::vector<const Tally*> chosen;
  for (const auto& [key, tally] : tallies) {
    if (filter.metric.empty() ? tally.gates && !tally.is_whole
                              : tally.series->metric() == filter.metric) {
      chosen.push_back(&tally);
    }
  }
  if (chosen.empty()) return NothingToRank(tallies, filter.metric);

  std::string note = KeepOneKind(chosen);
  const ItemKind kind(*chosen.front());
  Inventory inventory{.unit = std::string(kind.unit),
                      .why_no_sum = kind.why_no_sum,
                      .higher_is_better = kind.higher_is_better};
  if (!note.empty()) inventory.notes.push_back(std::move(note));
  inventory.metric = chosen.front()->series->metric();
  for (const Tally* tally : chosen) {
    inventory.items.push_back(ItemOf(*tally));
    if (tally->series->metric() != inventory.metric) inventory.metric.clear();
  }
  if (inventory.metric == "time") SubtractSubtests(inventory.items);
  if (IsInclusiveTime(*chosen.front())) {
    inventory.nested_total =
        SumOfOwnTimes(TallySeries(runs, {.parameters = filter.parameters}));
  } else if (filter.benchmark.empty() && chosen.front()->gates &&
             !chosen.front()->is_whole && inventory.unit == "s" &&
             inventory.adds_up()) {
    AddWholes(tallies, kSuiteScope, inventory);
    AddWholes(tallies, kCommandScope, inventory);
  }
  return inventory;
}

}  // namespace benchwatch::survey
