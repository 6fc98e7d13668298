#include "core/analysis/compare/history.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <utility>

#include "absl/strings/str_cat.h"
#include "core/analysis/compare/row.h"
#include "core/analysis/compare/sides.h"
#include "core/analysis/compare/values.h"
#include "core/model/metrics.h"
#include "core/stats/gate/settings.h"
#include "core/stats/numerics/order.h"
#include "core/stats/numerics/parallel.h"

namespace benchwatch::analysis::comparison {
namespace {

// Returns the first slot of each commit. A slot groups values that were
// measured together: a commit's first slot holds the first run of every series,
// the next slot the second run, and so on. The shards of one build thus share a
// slot.
std::vector<int> FirstSlots(const model::Timeline& timeline) {
  std::vector<int> firsts(timeline.commits.size());
  for (int i = static_cast<int>(timeline.runs.size()) - 1; i >= 0; --i) {
    firsts[timeline.runs[i].commit] = i;
  }
  return firsts;
}

// Trials cannot show all of the noise between runs, but runs are seldom
// steadier than their trials. That matters while the history is short.
double TrialNoise(const ScaledPair& entry) {
  constexpr size_t kNewestRuns = 10;
  const absl::Span<const ValuedObservation> base = entry.pair->base;
  std::vector<double> noises;
  for (const ValuedObservation& valued :
       base.last(std::min(kNewestRuns, base.size()))) {
    const absl::Span<const double> trials = TrialsOf(valued);
    if (trials.size() < 2) continue;
    noises.push_back(stats::NeighbourNoise(entry.scale.To(trials)));
  }
  return noises.empty() ? 0 : stats::Median(noises);
}

stats::GateSeries MakeGateSeries(const ScaledPair& entry,
                                 absl::Span<const int> slots,
                                 const Ticks& ticks) {
  const auto& [pair, scale] = entry;
  // The noise to assume until the history outweighs it. Noisy trials raise it.
  const double expected =
      IsCounted(*pair->row) ? kCountNoise : stats::kGate.run_noise;
  stats::GateSeries series{
      .gates = Gates(*pair->row) && !pair->promoted,
      .gates_apart = pair->promoted,
      .benchmark = std::hash<std::string>()(model::BenchmarkKey(*pair->row)),
      .prior_noise = std::max(expected, TrialNoise(entry))};
  if (pair->threshold != nullptr ||
      model::ResourceOf(*pair->row) != model::Resource::kNone) {
    series.min_change = scale.Limit(pair->min_change);
  }
  series.past.reserve(pair->base.size());
  for (const ValuedObservation& valued : pair->base) {
    const bool rerun =
        !series.past.empty() && series.past.back().commit == valued.commit;
    series.past.push_back(
        {rerun ? series.past.back().slot + 1 : slots[valued.commit],
         valued.commit, valued.machine, scale.To(valued.value)});
  }
  for (const ValuedObservation& valued : pair->head) {
    series.head.push_back(
        {valued.observation->run, 0, valued.machine, scale.To(valued.value)});
  }
  const double newest = pair->base.back().value;
  series.tick = std::abs(scale.To(newest + ticks.Of(*pair)) - scale.To(newest));
  return series;
}

// The series of one suite that one run of the head measured. A shard is thus a
// group of its own, as it has a machine of its own.
struct Group {
  std::string suite;
  int run = 0;
  std::vector<const Pair*> gating;
};

bool SharesNoise(const ScaledPair& entry) {
  const v1::Row& row = *entry.pair->row;
  return entry.scale.logarithmic() && !IsCounted(row) &&
         model::ResourceOf(row) != model::Resource::kPeakMemory;
}

// Sets the group of each series. Suites that are too small to stand alone form
// one group without a name.
std::vector<Group> AssignGroups(const model::Timeline& head,
                                absl::Span<const ScaledPair> pairs,
                                std::vector<stats::GateSeries>& all_series) {
  std::vector<int> run_sizes(head.runs.size());
  for (const stats::GateSeries& series : all_series) {
    for (const stats::RunValue& reading : series.head)
      ++run_sizes[reading.slot];
  }
  using Key = std::pair<absl::string_view, int>;
  std::vector<Key> keys;
  std::map<Key, size_t> sizes;
  for (size_t i = 0; i < pairs.size(); ++i) {
    // Take the run with most series, and not a rerun of a few.
    const stats::RunValue fullest = std::ranges::max(
        all_series[i].head, {}, [&](const stats::RunValue& reading) {
          return run_sizes[reading.slot];
        });
    keys.emplace_back(pairs[i].pair->row->suite(), fullest.slot);
    sizes[keys.back()] += all_series[i].gates && SharesNoise(pairs[i]);
  }

  std::vector<Group> groups;
  std::map<Key, int> indexes;
  for (size_t i = 0; i < pairs.size(); ++i) {
    if (!SharesNoise(pairs[i])) continue;
    Key key = keys[i];
    if (sizes[key] < 2 * stats::kGate.min_group) key.first = "";
    const auto [found, added] =
        indexes.try_emplace(key, static_cast<int>(groups.size()));
    const std::string& suite = pairs[i].pair->row->suite();
    if (added) groups.push_back({suite, key.second});
    Group& group = groups[found->second];
    if (group.suite != suite) group.suite.clear();
    if (all_series[i].gates) group.gating.push_back(pairs[i].pair);
    all_series[i].group = found->second;
  }
  return groups;
}

// A suite row is about the typical series, and so has that one's threshold.
const Pair* TypicalPair(const Group& group) {
  if (group.gating.empty()) return nullptr;
  std::vector<const Pair*> pairs = group.gating;
  const auto middle = pairs.begin() + std::ssize(pairs) / 2;
  std::ranges::nth_element(pairs, middle, {}, &Pair::min_change);
  return *middle;
}

// A suite that several runs measured in parts is as bad as its worst part.
std::vector<v1::SuiteRow> MakeSuiteRows(const model::Timeline& head,
                                        absl::Span<const Group> groups,
                                        const stats::GateResult& result) {
  std::map<absl::string_view, std::vector<size_t>> parts_by_suite;
  for (size_t g = 0; g < groups.size(); ++g) {
    if (result.groups[g]) parts_by_suite[groups[g].suite].push_back(g);
  }
  std::vector<v1::SuiteRow> rows;
  for (const auto& [suite, parts] : parts_by_suite) {
    const size_t worst = std::ranges::max(parts, {}, [&](size_t g) {
      return std::pair(result.groups[g]->conclusion, result.groups[g]->head);
    });
    v1::SuiteRow& row = rows.emplace_back();
    row.set_suite(std::string(suite));
    row.set_environment(head.environment);
    row.set_series_count(static_cast<int>(groups[worst].gating.size()));
    if (const Pair* typical = TypicalPair(groups[worst]);
        typical != nullptr && typical->threshold != nullptr) {
      row.set_rule(typical->threshold->name());
    }
    WriteSuiteTestResult(*result.groups[worst], row);
    const int shard = head.runs[groups[worst].run].run->shard();
    if (shard > 0 && row.verdict() != v1::VERDICT_UNCHANGED) {
      row.set_reason(absl::StrCat(
          "in shard ", shard, row.reason().empty() ? "" : ": ", row.reason()));
    }
  }
  return rows;
}

// A timer that has only ever shown zero has not revealed its tick.
bool FirstTickOfTimer(const Pair& pair) {
  return IsTimed(*pair.row) && pair.head.size() == 1 &&
         std::ranges::all_of(pair.base, [](const ValuedObservation& valued) {
           return valued.value == 0;
         });
}

// The runs since the last step. Those on other CPU models only count after an
// offset, so they are left out where the head's own models have any.
std::vector<ValuedObservation> RunsOfBaseLevel(
    const Pair& pair, const stats::TestResult& test_result) {
  const auto level =
      absl::MakeConstSpan(pair.base).subspan(test_result.base_begin);
  std::vector<ValuedObservation> runs = OnHeadMachines(pair, level);
  if (runs.empty()) runs.assign(level.begin(), level.end());
  return runs;
}

}  // namespace

std::vector<v1::SuiteRow> JudgeByHistory(const ComparisonInput& input,
                                         absl::Span<const ScaledPair> pairs,
                                         const Ticks& ticks,
                                         stats::GateOptions options) {
  const std::vector<int> slots = FirstSlots(input.baseline.timeline);
  std::vector<stats::GateSeries> all_series(pairs.size());
  stats::RunInParallel(pairs.size(), stats::ThreadsForSeries(pairs.size()),
                       [&](size_t i) {
                         all_series[i] = MakeGateSeries(pairs[i], slots, ticks);
                       });
  const model::Timeline& head = input.head.timeline;
  const std::vector<Group> groups = AssignGroups(head, pairs, all_series);
  for (const Group& group : groups) {
    const Pair* typical = TypicalPair(group);
    options.group_min_changes.push_back(typical != nullptr
                                            ? std::log1p(typical->min_change)
                                            : options.min_change);
  }
  options.trust_base_commit = input.stacked;
  stats::GateResult result = stats::JudgeAgainstPast(all_series, options);

  for (size_t i = 0; i < pairs.size(); ++i) {
    const auto& [pair, scale] = pairs[i];
    stats::TestResult& test_result = result.all_series[i];
    if (test_result.conclusion == stats::Conclusion::kWorse &&
        FirstTickOfTimer(*pair)) {
      test_result.conclusion = stats::Conclusion::kSuspect;
      AddReason("always zero before, so this may be one tick", *pair->row);
    }
    pair->row->set_method(kByHistory);
    if (pair->with_values)
      WriteValues(*pair, RunsOfBaseLevel(*pair, test_result));
    WriteTestResult(test_result, scale, *pair->row);
    MarkIfUnderpowered(test_result, pair->base.size() + pair->head.size(),
                       *pair->row);
  }
  return MakeSuiteRows(head, groups, result);
}

}  // namespace benchwatch::analysis::comparison
