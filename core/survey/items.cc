#include "core/survey/items.h"

#include <algorithm>
#include <map>
#include <set>

#include "absl/strings/str_cat.h"
#include "core/model/normalize.h"
#include "core/model/series.h"
#include "core/model/text.h"
#include "core/model/times.h"
#include "core/stats/order.h"
#include "core/survey/cell.h"
#include "core/survey/list_names.h"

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
  // Every shard has a total of its own, under the same name, and they add up.
  // Other series are all under 0.
  std::map<int, Shard> shards;
};

using Tallies = std::map<std::string, Tally>;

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

Tallies TallySeries(const model::Runs& runs, const Filter& filter) {
  Tallies tallies;
  for (const v1::Run& run : runs) {
    const Scope finest = FinestScope(run);
    for (const v1::Measurement& measurement : run.measurements()) {
      if (!filter.Admits(measurement)) continue;
      const Scope scope = ScopeOf(measurement.metric());
      Tally& tally = tallies[model::SeriesKey(measurement)];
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
  return tallies;
}

Item ItemOf(const Tally& tally) {
  Item item{.series = tally.series};
  const std::string& metric = tally.series->metric();
  // A limit bounds the time on the clock, and not the time on a processor.
  const bool on_the_clock = tally.series->unit() == "s" &&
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

// Seconds if there are any, else the unit of the most series.
std::string UsualUnit(const std::vector<const Tally*>& tallies) {
  std::map<std::string, int> counts;
  for (const Tally* tally : tallies) ++counts[tally->series->unit()];
  if (counts.contains("s")) return "s";
  return std::ranges::max_element(counts, {},
                                  [](const auto& one) { return one.second; })
      ->first;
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

// A profile's inclusive times are no wholes, as its methods call each other.
bool IsInclusiveTime(const Tally& tally) {
  return !tally.gates && ScopeOf(tally.series->metric()) == kSuiteScope;
}

// Go's benchmarks and Google Benchmark give the time of one of many iterations,
// which is no part of the command's.
bool IsTimePerIteration(const Item& item) {
  const v1::Measurement& series = *item.series;
  return series.metric() == "real_time" ||
         (series.metric() == "time" &&
          series.benchmark().starts_with("Benchmark"));
}

void AddWholes(const Tallies& tallies, Inventory& inventory) {
  std::map<Scope, double> sums;
  for (const auto& [key, tally] : tallies) {
    if (!tally.is_whole || IsInclusiveTime(tally)) continue;
    sums[ScopeOf(tally.series->metric())] +=
        inventory.wholes.emplace_back(ItemOf(tally)).value;
  }
  for (auto& [scope, sum] : sums) {
    // A command that is an item ran beside those that are wholes.
    for (const Item& item : inventory.items) {
      if (ScopeOf(item.series->metric()) >= scope) sum += item.value;
    }
    inventory.whole_time = std::max(inventory.whole_time, sum);
  }
}

double SumOfOwnTimes(const Tallies& tallies) {
  double sum = 0;
  for (const auto& [key, tally] : tallies) {
    if (tally.gates && !tally.is_whole) sum += ItemOf(tally).value;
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

  Inventory inventory{.unit = UsualUnit(chosen)};
  inventory.other_units = std::erase_if(chosen, [&](const Tally* tally) {
    return tally->series->unit() != inventory.unit;
  });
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
             !std::ranges::all_of(inventory.items, IsTimePerIteration)) {
    AddWholes(tallies, inventory);
  }
  return inventory;
}

}  // namespace benchwatch::survey
