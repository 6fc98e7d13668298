#include "core/analysis/compare/context.h"

#include <algorithm>
#include <map>
#include <set>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "core/model/hardware.h"
#include "core/model/series.h"

namespace benchwatch::analysis::comparison {
namespace {

// The values that a side's runs recorded under each name.
using Facts = std::map<std::string, std::set<std::string>>;

struct SideFacts {
  Facts hardware;
  Facts labels;
  Facts variables;
};

void AddHardware(const v1::Hardware& hardware, Facts& facts) {
  const auto add = [&](const char* name, const std::string& value) {
    if (!value.empty()) facts[name].insert(value);
  };
  add("architecture", hardware.architecture());
  add("cpu_model", hardware.cpu_model());
  add("kernel", hardware.kernel());
  if (hardware.cores() > 0) add("cores", absl::StrCat(hardware.cores()));
  // Machines of one type differ by a few pages.
  if (const auto bytes = static_cast<double>(hardware.memory_bytes());
      bytes > 0) {
    add("memory", absl::StrFormat("%.1f GiB", bytes / (1 << 30)));
  }
}

SideFacts FactsOfNewestCommit(const model::Timeline& timeline) {
  SideFacts facts;
  for (const auto& [commit, run, row] : timeline.runs) {
    if (commit != timeline.runs.back().commit) continue;
    AddHardware(run->hardware(), facts.hardware);
    for (const auto& entry : run->labels()) {
      facts.labels[entry.first].insert(entry.second);
    }
    for (const auto& entry : run->variables()) {
      facts.variables[entry.first].insert(entry.second);
    }
  }
  return facts;
}

void AddDifferences(Facts before, Facts after, bool only_where_both_known,
                    std::vector<v1::Difference>& differences) {
  for (const auto& [name, values] : after) before.try_emplace(name);
  for (const auto& [name, earlier] : before) {
    const std::set<std::string>& later = after[name];
    if (earlier == later) continue;
    if (only_where_both_known && (earlier.empty() || later.empty())) continue;
    v1::Difference& difference = differences.emplace_back();
    difference.set_name(name);
    difference.set_before(absl::StrJoin(earlier, ", "));
    difference.set_after(absl::StrJoin(later, ", "));
  }
}

}  // namespace

Shards CountShards(const model::Timeline& head) {
  std::map<std::pair<absl::string_view, int>, std::set<int>> by_job;
  for (const auto& [commit, run, row] : head.runs) {
    by_job[{run->job(), std::max(1, run->shard_count())}].insert(run->shard());
  }
  Shards shards;
  for (const auto& [job, reported] : by_job) {
    shards.reported += std::min(job.second, static_cast<int>(reported.size()));
    shards.expected += job.second;
  }
  return shards;
}

HeadJobs::HeadJobs(const ComparisonInput& input) {
  constexpr int kNotSeen = -1;
  absl::flat_hash_map<absl::string_view, int> newest_commits;
  for (const auto& [commit, run, row] : input.head.timeline.runs) {
    if (input.selective_jobs.contains(run->job())) continue;
    newest_commits[run->job()] = kNotSeen;
  }
  const std::vector<model::TimelineRun>& runs = input.baseline.timeline.runs;
  expected_runs_.resize(runs.size());
  for (int i = static_cast<int>(runs.size()) - 1; i >= 0; --i) {
    const auto newest = newest_commits.find(runs[i].run->job());
    if (newest == newest_commits.end()) continue;
    if (newest->second == kNotSeen) newest->second = runs[i].commit;
    if (newest->second != runs[i].commit) continue;
    expected_runs_[i] = true;
    first_expected_run_ = i;
  }
}

bool HeadJobs::Expects(const model::SeriesHistory& series) const {
  const std::vector<model::Observation>& all = series.observations;
  return std::any_of(std::ranges::lower_bound(all, first_expected_run_, {},
                                              &model::Observation::run),
                     all.end(), [&](const model::Observation& observation) {
                       return expected_runs_[observation.run] &&
                              observation.status != v1::STATUS_SKIPPED;
                     });
}

Machines::Machines(const ComparisonInput& input) {
  absl::flat_hash_map<std::string, int> numbers = {{"", kUnknown}};
  absl::flat_hash_map<absl::string_view, int> by_spelling;
  const auto number = [&](const model::TimelineRun& entry) {
    const std::string& spelling = entry.run->hardware().cpu_model();
    const auto [known, is_new] = by_spelling.try_emplace(spelling);
    if (is_new) {
      known->second = numbers
                          .try_emplace(model::CpuModelKey(spelling),
                                       static_cast<int>(numbers.size()))
                          .first->second;
    }
    return known->second;
  };
  std::ranges::transform(input.baseline.timeline.runs, std::back_inserter(base),
                         number);
  std::ranges::transform(input.head.timeline.runs, std::back_inserter(head),
                         number);
}

std::vector<v1::Difference> FindDifferences(const ComparisonInput& input) {
  std::vector<v1::Difference> differences;
  if (input.baseline.timeline.runs.empty()) return differences;
  const SideFacts base = FactsOfNewestCommit(input.baseline.timeline);
  const SideFacts head = FactsOfNewestCommit(input.head.timeline);
  AddDifferences(base.hardware, head.hardware, true, differences);
  AddDifferences(base.labels, head.labels, false, differences);
  AddDifferences(base.variables, head.variables, false, differences);
  return differences;
}

}  // namespace benchwatch::analysis::comparison
