#include "core/analysis/compare/paired.h"

#include <algorithm>
#include <limits>
#include <map>
#include <set>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "benchwatch/v1/series.pb.h"
#include "core/analysis/compare/counts.h"
#include "core/analysis/compare/likely_renames.h"
#include "core/analysis/compare/paired_row.h"
#include "core/analysis/compare/renames.h"
#include "core/analysis/compare/resources.h"
#include "core/analysis/compare/values.h"
#include "core/analysis/compare/verdict.h"
#include "core/model/series.h"
#include "core/policy/gating.h"
#include "core/policy/rules.h"

namespace benchwatch::analysis {
namespace paired {
namespace {

using PairedRuns = absl::Span<const v1::Run* const>;

struct PairedSeries {
  // As in its newest run.
  v1::Series series;
  std::string base;
  int run_count = 0;
  std::vector<TrialPair> pairs;
};

std::vector<PairedSeries> GatherPairs(PairedRuns runs,
                                      const v1::Policy& policy) {
  std::map<std::pair<std::string, std::string>, PairedSeries> by_key;
  for (const v1::Run* run : runs) {
    // A renamed series has the base's trials under one name, and the head's
    // under another.
    std::map<PairedSeries*, std::vector<TrialPair>> of_run;
    for (const v1::Measurement& measurement : run->measurements()) {
      v1::Series series;
      model::CopySeriesFields(measurement, &series);
      series.set_environment(run->environment());
      policy::ApplyRenames(policy, &series);
      PairedSeries& entry =
          by_key[{run->environment(), model::SeriesKey(series)}];
      if (entry.base != run->paired_base()) {
        entry = {.base = run->paired_base()};
      }
      entry.series = std::move(series);
      std::vector<TrialPair> pairs;
      AppendTrialPairs(measurement, pairs);
      const auto [known, added] = of_run.try_emplace(&entry, pairs);
      if (!added) FillSkippedTrials(pairs, known->second);
    }
    for (const auto& [entry, pairs] : of_run) {
      ++entry->run_count;
      entry->pairs.insert(entry->pairs.end(), pairs.begin(), pairs.end());
    }
  }
  std::vector<PairedSeries> all;
  all.reserve(by_key.size());
  for (auto& [key, entry] : by_key) all.push_back(std::move(entry));
  return all;
}

// Counts the shards that are still to report, and returns the share that have.
double CountPairedShards(PairedRuns runs, v1::Comparison& report) {
  std::map<std::tuple<std::string, std::string, int>, std::set<int>> splits;
  for (const v1::Run* run : runs) {
    splits[{run->environment(), run->job(), std::max(1, run->shard_count())}]
        .insert(run->shard());
  }
  double expected = 0;
  double reported = 0;
  for (const auto& [split, shards] : splits) {
    const int count = std::get<int>(split);
    expected += count;
    reported += std::min<double>(count, shards.size());
  }
  report.set_pending_shard_count(static_cast<int>(expected - reported));
  return reported / expected;
}

// A row with what it is to be judged by.
struct PairedTask {
  v1::Row* row;
  const PairedSeries* entry;
  std::vector<TrialPair> pairs;
  policy::Gating gating;
};

std::vector<PairedTask> AddPairedRows(const std::vector<PairedSeries>& all,
                                      const CompareOptions& options,
                                      v1::Comparison& report) {
  policy::GatingRules rules(options.policy, options.min_change,
                            options.min_count_change);
  for (const PairedSeries& entry : all) rules.Add(entry.series);
  std::vector<PairedTask> tasks;
  for (const PairedSeries& entry : all) {
    const policy::Settings settings =
        policy::SettingsFor(options.policy, entry.series);
    if (settings.ignored()) continue;
    v1::Row& row = *report.add_rows();
    model::CopySeriesFields(entry.series, &row);
    row.mutable_base()->set_run_count(entry.run_count);
    row.mutable_head()->set_run_count(entry.run_count);
    if (settings.direction) row.set_direction(settings.direction->direction());
    if (settings.gate) row.set_auxiliary(!settings.gate->gate());
    for (const v1::Rule* rule :
         {settings.direction, settings.threshold, settings.gate}) {
      if (rule != nullptr) row.set_rule(rule->name());
    }
    tasks.push_back(
        {&row, &entry, entry.pairs, rules.For(settings, entry.series)});
  }
  return tasks;
}

// Gives a series that only the head has the base's trials of its likely old
// name.
std::vector<comparison::RenamedRow> PairLikelyRenames(
    std::vector<PairedTask>& tasks) {
  struct OneSided {
    std::vector<PairedTask*> tasks;
    std::vector<const v1::Series*> series;
  };
  std::map<std::string, std::pair<OneSided, OneSided>> by_environment;
  for (PairedTask& task : tasks) {
    const bool on_base = SizeOfSide(task.pairs, &TrialPair::base).has_value();
    if (on_base == SizeOfSide(task.pairs, &TrialPair::head).has_value())
      continue;
    auto& [gone, added] = by_environment[task.row->environment()];
    (on_base ? gone : added).tasks.push_back(&task);
    (on_base ? gone : added).series.push_back(&task.entry->series);
  }
  std::vector<comparison::RenamedRow> renamed;
  for (const auto& [environment, sides] : by_environment) {
    const auto& [gone, added] = sides;
    for (const auto& [from, to, close] :
         FindLikelyRenames(gone.series, added.series)) {
      FillSkippedTrials(gone.tasks[from]->pairs, added.tasks[to]->pairs);
      renamed.push_back({added.tasks[to]->row, gone.tasks[from]->row, close});
    }
  }
  return renamed;
}

// Any growth from zero is infinite, so there the difference alone decides.
double MinChangeOfPairs(const PairedTask& task) {
  const double base = SizeOfSide(task.pairs, &TrialPair::base).value_or(0);
  const double head = SizeOfSide(task.pairs, &TrialPair::head).value_or(0);
  return base == 0 && head < task.gating.min_difference
             ? std::numeric_limits<double>::infinity()
             : task.gating.MinChange(base);
}

// Whether an undecided row that gates holds up the end of measuring. Memory and
// CPU time do only while they look worse, as ruling out a small change in them
// can take for ever.
bool NeedsMorePairs(const PairedTask& task, double threshold) {
  if (!task.gating.promoted) return true;
  const v1::Row& row = *task.row;
  return row.has_change() ? row.change() >= threshold : row.head().value() > 0;
}

OpenBenchmarks JudgePairedTasks(std::vector<PairedTask>& tasks, double error,
                                const CompareOptions& options) {
  comparison::TestCounts tested;
  int auxiliary = 0;
  for (auto& [row, entry, pairs, gating] : tasks) {
    gating.promoted &= SizeOfSide(pairs, &TrialPair::base) &&
                       SizeOfSide(pairs, &TrialPair::head);
    gating.Promote(*row);
    ++(row->auxiliary()  ? auxiliary
       : gating.promoted ? tested.promoted
                         : tested.main);
  }
  std::vector<v1::Row*> rows;
  std::vector<RowProgress> progress;
  for (const PairedTask& task : tasks) {
    const auto& [row, entry, pairs, gating] = task;
    const stats::SequentialLimits limits = {
        MinChangeOfPairs(task),
        error * (row->auxiliary() ? 1.0 / auxiliary
                                  : tested.ShareOfOne(gating.promoted))};
    progress.push_back(
        {row, limits.threshold, JudgeTrialPairs(pairs, limits, *row)});
    if (gating.promoted && row->method() == comparison::kByStatus) {
      row->set_auxiliary(true);
      row->set_verdict(v1::VERDICT_INCONCLUSIVE);
    }
    if (options.with_values) AddPairedValues(pairs, *row);
    rows.push_back(row);
  }
  comparison::ExcuseCpuTimes(options.policy, rows);
  std::vector<RowProgress> deciding;
  for (size_t i = 0; i < tasks.size(); ++i) {
    if (tested.main > 0 && tasks[i].row->auxiliary()) continue;
    RowProgress& added = deciding.emplace_back(progress[i]);
    added.settled |=
        tested.main > 0 && !NeedsMorePairs(tasks[i], added.threshold);
  }
  return FindOpenBenchmarks(deciding);
}

void DescribePairedRuns(PairedRuns runs, const std::vector<PairedSeries>& all,
                        v1::Comparison& report) {
  report.set_base_commit(runs.back()->paired_base());
  report.set_head_commit(runs.back()->commit());
  report.set_baseline_commit_count(1);
  report.set_head_run_count(static_cast<int>(runs.size()));
  size_t pairs = 0;
  for (const PairedSeries& entry : all) {
    pairs = std::max(pairs, entry.pairs.size());
  }
  report.add_notes(absl::StrCat(
      "Base and head ran in turn on one machine: ", pairs,
      pairs == 1 ? " pair" : " pairs", " of trials, each in random order."));
}

}  // namespace
}  // namespace paired

PairedReport ComparePaired(absl::Span<const v1::Run* const> runs,
                           const CompareOptions& options) {
  PairedReport result = {.settled = true};
  v1::Comparison& report = result.comparison;
  report.set_verdict(v1::VERDICT_INCONCLUSIVE);
  if (runs.empty()) return result;
  const auto all = paired::GatherPairs(runs, options.policy);
  auto tasks = paired::AddPairedRows(all, options, report);
  const auto renamed = paired::PairLikelyRenames(tasks);
  result.open = paired::JudgePairedTasks(
      tasks, kPairedFalseAlarms * paired::CountPairedShards(runs, report),
      options);
  result.settled = result.open.all.empty();
  comparison::ConfirmRenames(renamed, report);
  comparison::SetOverallVerdict(report);
  paired::DescribePairedRuns(runs, all, report);
  comparison::NoteLimitsOfCounts(report);
  return result;
}

}  // namespace benchwatch::analysis
