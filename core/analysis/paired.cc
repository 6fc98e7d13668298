#include "core/analysis/paired.h"

#include <algorithm>
#include <map>
#include <set>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "benchwatch/v1/series.pb.h"
#include "core/analysis/compare_verdict.h"
#include "core/analysis/paired_row.h"
#include "core/model/series.h"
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
      ++entry.run_count;
      AppendTrialPairs(measurement, entry.pairs);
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
  double threshold;
};

std::vector<PairedTask> AddPairedRows(const std::vector<PairedSeries>& all,
                                      const CompareOptions& options,
                                      v1::Comparison& report) {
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
    tasks.push_back({&row, &entry, settings.ThresholdOr(options.min_change)});
  }
  return tasks;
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
  const auto tasks = paired::AddPairedRows(all, options, report);
  const double error =
      kPairedFalseAlarms * paired::CountPairedShards(runs, report);
  const auto auxiliary =
      std::ranges::count(report.rows(), true, &v1::Row::auxiliary);
  const auto gating = report.rows_size() - auxiliary;
  for (const auto& [row, entry, threshold] : tasks) {
    const double share = error / (row->auxiliary() ? auxiliary : gating);
    const bool settled =
        paired::JudgeTrialPairs(entry->pairs, {threshold, share}, *row);
    if (options.with_values) paired::AddPairedValues(entry->pairs, *row);
    if (!settled && (!row->auxiliary() || gating == 0)) result.settled = false;
  }
  comparison::SettleVerdict(report);
  paired::DescribePairedRuns(runs, all, report);
  return result;
}

}  // namespace benchwatch::analysis
