#include "core/query/levels.h"

#include <algorithm>
#include <cmath>
#include <deque>
#include <iterator>
#include <map>
#include <optional>
#include <set>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/container/inlined_vector.h"
#include "absl/strings/str_cat.h"
#include "core/analysis/compare/row.h"
#include "core/analysis/compare/values.h"
#include "core/analysis/compare/verdict.h"
#include "core/model/hardware.h"
#include "core/model/keep_if.h"
#include "core/model/series.h"
#include "core/model/status_macros.h"
#include "core/policy/rules.h"
#include "core/query/lineage.h"
#include "core/stats/change_points/level_at.h"
#include "core/stats/numerics/order.h"

namespace benchwatch::query {
namespace {

// How many measured commits, on each side of a release, are searched for steps,
// and how many of those may count towards its level.
constexpr int kSearchedCommits = 20;
constexpr int kLevelCommits = 10;

// What one environment measured around a commit.
struct Surroundings {
  model::History history;
  // The commit, or its newest measured ancestor, in the timeline.
  int centre = 0;
  // Those of the timeline's commits that may count towards its level.
  std::vector<bool> usable;
};

// With no series yet, and with no commits if no ancestor was measured.
Surroundings FindSurroundings(const Index& index, const Lineage& lineage,
                              const std::string& environment) {
  std::vector<model::Timeline> past = lineage.Measured(index, environment);
  if (past.empty()) return {};
  const int count = static_cast<int>(past[0].commits.size());
  const int first = std::max(0, count - 1 - kSearchedCommits);
  Surroundings found = {{model::Slice(past[0], first, count)},
                        count - 1 - first};
  for (const model::Timeline& whole : lineage.branch->timelines) {
    const int end =
        std::min<int>(count + kSearchedCommits, whole.commits.size());
    if (whole.environment == environment && lineage.above.empty() &&
        end > count)
      model::Append(model::Slice(whole, count, end), found.history.timeline);
  }
  for (int at = 0; at < std::ssize(found.history.timeline.commits); ++at) {
    found.usable.push_back(std::abs(at - found.centre) <= kLevelCommits);
  }
  return found;
}

// The head gets no commit that the base has, and the base none that the head
// got.
void Separate(const Lineage& below, Surroundings& base, Surroundings& head) {
  std::set<std::string> of_head;
  for (size_t at = 0; at < head.usable.size(); ++at) {
    const std::string& commit = head.history.timeline.commits[at];
    if (below.Find(commit)) head.usable[at] = false;
    if (head.usable[at]) of_head.insert(commit);
  }
  for (size_t at = 0; at < base.usable.size(); ++at) {
    if (of_head.contains(base.history.timeline.commits[at]))
      base.usable[at] = false;
  }
}

std::string CpuModelOf(const model::TimelineRun& entry) {
  return model::CpuModelKey(entry.run->hardware().cpu_model());
}

// A series at one release.
struct Level {
  // One value for each run.
  model::SeriesHistory runs;
  // Whether the release's own run is among them.
  bool has_own = true;
};

// Nothing if the commits around say nothing of the level at the centre.
std::optional<Level> FindLevel(const model::SeriesHistory& series,
                               const Surroundings& around, double min_change) {
  const auto commit_of = [&](const model::Observation& seen) {
    return around.history.timeline.runs[seen.run].commit;
  };
  const auto counts = [](const model::Observation& seen) {
    return seen.status == v1::STATUS_OK && seen.value;
  };
  // The median logarithm of each commit's runs, which are adjacent.
  absl::InlinedVector<int, 32> commits;
  absl::InlinedVector<double, 32> values;
  absl::InlinedVector<double, 8> runs;
  int own_runs = 0;
  for (const model::Observation& seen : series.observations) {
    if (!counts(seen)) continue;
    if (*seen.value <= 0) return std::nullopt;
    if (commits.empty() || commits.back() != commit_of(seen)) {
      if (!runs.empty()) values.push_back(stats::Median(runs));
      commits.push_back(commit_of(seen));
      runs.clear();
    }
    runs.push_back(std::log(*seen.value));
    own_runs += commits.back() == around.centre;
  }
  if (own_runs == 0) return std::nullopt;
  values.push_back(stats::Median(runs));
  const auto found = stats::FindLevelAt(
      values,
      static_cast<int>(std::ranges::find(commits, around.centre) -
                       commits.begin()),
      std::log1p(std::max(min_change, analysis::comparison::kLeastChange)));
  // A spike that a rerun confirmed is the release's own.
  if (!found || (found->is_spike && own_runs > 1)) return std::nullopt;
  Level level = {{series.series}, !found->is_spike};
  level.runs.observations.reserve(series.observations.size());
  for (const model::Observation& seen : series.observations) {
    const int commit = commit_of(seen);
    if (counts(seen) && around.usable[commit] &&
        commit >= commits[found->segment.begin] &&
        commit <= commits[found->segment.end - 1] &&
        (level.has_own || commit != around.centre)) {
      level.runs.observations.push_back({.run = seen.run,
                                         .direction = seen.direction,
                                         .auxiliary = seen.auxiliary,
                                         .value = seen.value});
    }
  }
  if (level.runs.observations.empty()) return std::nullopt;
  return level;
}

// All of its runs, as repeats of its centre.
model::Timeline AsRepeats(const Surroundings& around) {
  model::Timeline repeats = around.history.timeline;
  repeats.commits = {repeats.commits[around.centre]};
  for (model::TimelineRun& entry : repeats.runs) entry.commit = 0;
  return repeats;
}

// Machines drift between releases, and more runs do not average that out. So a
// small change must also stand out from the noise of single runs.
void AllowForDrift(v1::Row& row) {
  constexpr double kDeviations = 3;
  constexpr double kLargestDrift = 0.05;
  const double drift =
      std::min(kLargestDrift,
               kDeviations * std::max(row.base().noise(), row.head().noise()));
  row.set_detectable_change(std::max(row.detectable_change(), drift));
  if (std::abs(row.change()) >= drift) return;
  row.set_verdict(v1::VERDICT_UNCHANGED);
  row.clear_reason();
}

// An environment and a model::SeriesKey.
using RowKey = std::pair<std::string, std::string>;

RowKey KeyOfRow(const v1::Row& row) {
  return {row.environment(), model::SeriesKey(row)};
}

class LevelJudge {
 public:
  LevelJudge(RunStore& store, const analysis::CompareOptions& options,
             v1::Comparison& report)
      : store_(store), options_(options), report_(report) {
    for (v1::Row& row : *report.mutable_rows()) {
      if (row.method() != analysis::comparison::kByHistory) continue;
      rows_[KeyOfRow(row)] = &row;
      ++single_rows_[row.environment()];
    }
  }

  absl::Status Run(const std::string& base) {
    const Index& index = store_.index();
    const AncestryWalker walker(index);
    const Lineage below = walker.Trace(base, index.TrackedBranches());
    const Lineage whole =
        walker.Trace(report_.head_commit(), index.TrackedBranches());
    if (below.Find(report_.head_commit())) return absl::OkStatus();
    std::vector<analysis::ComparisonInput> inputs;
    for (const auto& [environment, count] : single_rows_) {
      Surroundings before = FindSurroundings(index, below, environment);
      Surroundings after = FindSurroundings(index, whole, environment);
      if (before.usable.empty() || after.usable.empty() ||
          after.history.timeline.commits[after.centre] !=
              report_.head_commit()) {
        continue;
      }
      Separate(below, before, after);
      RETURN_IF_ERROR(Load(before, after));
      inputs.push_back(PairLevels(before, after));
    }
    ReplaceRows(analysis::JudgeRows(inputs, options_));
    return absl::OkStatus();
  }

 private:
  // Loads only what ran on the head's CPU model.
  absl::Status Load(Surroundings& base, Surroundings& head) {
    const Index& index = store_.index();
    model::Timeline both = base.history.timeline;
    model::Append(head.history.timeline, both);
    const SeriesNames names(index.runs(), index.catalog(), both,
                            index.policy());
    std::optional<std::string> cpu_model;
    for (Surroundings* side : {&head, &base}) {
      model::Timeline& timeline = side->history.timeline;
      ASSIGN_OR_RETURN(headers_.emplace_back(), store_.LoadHeaders(timeline));
      if (!cpu_model) {
        cpu_model = CpuModelOf(
            model::RunsAt(timeline, side->centre, side->centre + 1).back());
      }
      ASSIGN_OR_RETURN(std::vector<SeriesObservations> stored,
                       store_.LoadObservations(
                           timeline, SeriesOf(index.runs(), timeline.runs), 0));
      std::vector<bool> is_alike;
      is_alike.reserve(timeline.runs.size());
      for (const model::TimelineRun& entry : timeline.runs)
        is_alike.push_back(CpuModelOf(entry) == *cpu_model);
      side->history = names.Assemble(std::move(timeline), std::move(stored));
      policy::ApplyPolicy(index.policy(), {}, &side->history);
      for (model::SeriesHistory& series : side->history.series) {
        std::erase_if(series.observations, [&](const model::Observation& seen) {
          return !is_alike[seen.run];
        });
      }
    }
    return absl::OkStatus();
  }

  analysis::ComparisonInput PairLevels(const Surroundings& base,
                                       const Surroundings& head) {
    absl::flat_hash_map<std::string, const model::SeriesHistory*> earlier;
    for (const model::SeriesHistory& series : base.history.series) {
      earlier[model::SeriesKey(series.series)] = &series;
    }
    analysis::ComparisonInput input = {.baseline = {AsRepeats(base)},
                                       .head = {AsRepeats(head)}};
    for (const model::SeriesHistory& series : head.history.series) {
      const RowKey key = {head.history.timeline.environment,
                          model::SeriesKey(series.series)};
      const auto old = earlier.find(key.second);
      if (old == earlier.end() || !rows_.contains(key)) continue;
      auto before = FindLevel(*old->second, base, options_.min_change);
      auto after = FindLevel(series, head, options_.min_change);
      if (!before || !after || after->runs.observations.size() < 2) continue;
      if (!before->has_own || !after->has_own) {
        remarks_[key] =
            absl::StrCat("leaves out the ", after->has_own ? "base" : "head",
                         "'s own run, which stands apart from the commits "
                         "around it; measure "
                         "it again to confirm it");
      }
      input.baseline.series.push_back(std::move(before->runs));
      input.head.series.push_back(std::move(after->runs));
    }
    return input;
  }

  void ReplaceRows(v1::Comparison levels) {
    std::map<std::string, int> replaced;
    for (v1::Row& row : *levels.mutable_rows()) {
      const RowKey key = KeyOfRow(row);
      if (!rows_.contains(key) || row.verdict() == v1::VERDICT_INCONCLUSIVE)
        continue;
      v1::Row& single = *rows_.extract(key).mapped();
      if (row.method() == analysis::comparison::kByTrials) {
        row.set_method(kByLevels);
        AllowForDrift(row);
      }
      if (const auto remark = remarks_.find(key); remark != remarks_.end())
        analysis::comparison::AddReason(remark->second, row);
      *row.mutable_trend() = single.trend();
      if (single.has_stand_in()) *row.mutable_stand_in() = single.stand_in();
      if (single.has_attribution() &&
          analysis::comparison::IsAlarming(row.verdict()))
        row.mutable_attribution()->Swap(single.mutable_attribution());
      single.Swap(&row);
      ++replaced[single.environment()];
    }
    if (replaced.empty()) return;
    for (const auto& [key, row] : rows_) {
      if (analysis::comparison::IsAlarming(row->verdict()))
        analysis::comparison::AddReason("rests on the head's own runs", *row);
    }
    // A suite's row tells of the head's own runs.
    model::KeepIf(*report_.mutable_suite_rows(), [&](const v1::SuiteRow& row) {
      return 2 * replaced[row.environment()] <= single_rows_[row.environment()];
    });
    report_.add_notes(absl::StrCat(
        "Base and head are levels: each takes in up to ", 2 * kLevelCommits,
        " measured commits around it, as far as the benchmark did not step."));
    analysis::comparison::SetOverallVerdict(report_);
  }

  static constexpr char kByLevels[] = "levels";

  RunStore& store_;
  const analysis::CompareOptions& options_;
  v1::Comparison& report_;
  // The rows that were judged by the head's own runs, and how many of them each
  // environment had at first.
  absl::flat_hash_map<RowKey, v1::Row*> rows_;
  std::map<std::string, int> single_rows_;
  absl::flat_hash_map<RowKey, std::string> remarks_;
  std::deque<model::Runs> headers_;
};

}  // namespace

absl::Status JudgeByLevels(RunStore& store, const std::string& base,
                           const analysis::CompareOptions& options,
                           v1::Comparison& report) {
  return LevelJudge(store, options, report).Run(base);
}

}  // namespace benchwatch::query
