#include "core/query/matrix_legs.h"

#include <algorithm>
#include <iterator>
#include <tuple>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/strings/str_split.h"
#include "absl/strings/string_view.h"

namespace benchwatch::query {
namespace {

// A job, from its first to its last commit of a timeline.
struct JobSpan {
  absl::string_view name;
  int first = 0;
  int last = 0;
};

// Those that stand under two or more keys of `reports`.
template <typename Key>
IdSet SharedSeries(const std::map<Key, IdSet>& reports) {
  IdSet seen;
  IdSet shared;
  for (const auto& [reporter, series] : reports) {
    shared |= seen & series;
    seen |= series;
  }
  return shared;
}

// What each job of one build reports.
using BuildReports = std::map<absl::string_view, IdSet>;

void AddLegsOfBuild(const BuildReports& reports, Legs& legs) {
  const IdSet shared = SharedSeries(reports);
  for (const auto& [job, series] : reports) {
    const IdSet own = series & shared;
    if (own.empty()) continue;
    Leg& leg = legs[std::string(job)];
    leg.name = std::string(job);
    leg.series |= own;
  }
}

// "(3.9, linux)" of "bench (3.9, linux)"; empty without brackets.
absl::string_view MatrixValues(absl::string_view job) {
  return job.substr(std::min(job.size(), job.find_first_of("([")));
}

// Whether the two names stand for the same values of a matrix, as "bench (gcc)"
// and "perf (gcc)" do, or "bench-gcc" and "perf-gcc".
bool NameSameLeg(absl::string_view a, absl::string_view b) {
  if (!MatrixValues(a).empty()) return MatrixValues(a) == MatrixValues(b);
  const auto words = [](absl::string_view name) {
    return std::vector<absl::string_view>(
        absl::StrSplit(name, absl::ByAnyChar(" -_/:")));
  };
  return words(a).back() == words(b).back() &&
         words(a).front() != words(b).front();
}

// The job that `job` is a new name for, or null. Without a hint in the names,
// it is the only one that ended just as this one alone began. That cannot be
// told at the newest commit, whose other jobs may still be running.
const JobSpan* FormerJob(const JobSpan& job, absl::Span<const JobSpan> all,
                         int newest_commit) {
  std::vector<const JobSpan*> alike;
  std::vector<const JobSpan*> just_ended;
  for (const JobSpan& other : all) {
    if (other.last >= job.first) continue;
    if (NameSameLeg(other.name, job.name)) alike.push_back(&other);
    if (other.last + 1 == job.first) just_ended.push_back(&other);
  }
  if (!alike.empty()) return std::ranges::max(alike, {}, &JobSpan::last);
  const bool takes_over =
      just_ended.size() == 1 && job.first < newest_commit &&
      std::ranges::count(all, job.first, &JobSpan::first) == 1 &&
      (MatrixValues(job.name).empty() ||
       MatrixValues(just_ended.front()->name).empty());
  return takes_over ? just_ended.front() : nullptr;
}

// Makes all names of a leg lead to the same series.
void FollowRenamedJobs(const model::Timeline& timeline, Legs& legs) {
  std::vector<JobSpan> jobs;
  absl::flat_hash_map<absl::string_view, size_t> places;
  for (const auto& [commit, run, row] : timeline.runs) {
    const auto [place, added] = places.try_emplace(run->job(), jobs.size());
    if (added) jobs.push_back({run->job(), commit});
    jobs[place->second].last = commit;
  }
  // Each job's names, oldest first.
  std::vector<std::vector<absl::string_view>> name_histories;
  for (const JobSpan& job : jobs) {
    const JobSpan* former = FormerJob(job, jobs, timeline.runs.back().commit);
    auto career = std::ranges::find_if(name_histories, [&](const auto& names) {
      return former != nullptr && names.back() == former->name;
    });
    if (career == name_histories.end())
      career = name_histories.emplace(name_histories.end());
    career->push_back(job.name);
  }
  for (const std::vector<absl::string_view>& names : name_histories) {
    Leg joined{std::string(names.back())};
    for (const absl::string_view name : names) {
      const auto own = legs.find(name);
      if (own != legs.end()) joined.series |= own->second.series;
    }
    if (joined.series.empty()) continue;
    for (const absl::string_view name : names) legs[std::string(name)] = joined;
  }
}

}  // namespace

Legs FindLegs(absl::Span<const RunEntry> entries,
              const model::Timeline& timeline) {
  Legs legs;
  if (timeline.runs.size() == timeline.commits.size() ||
      std::ranges::all_of(timeline.runs, [&](const model::TimelineRun& entry) {
        return entry.run->job() == timeline.runs.front().run->job();
      })) {
    return legs;
  }
  for (int commit = 0; commit < std::ssize(timeline.commits); ++commit) {
    const auto runs = model::RunsAt(timeline, commit, commit + 1);
    if (runs.size() < 2) continue;
    std::map<absl::string_view, BuildReports> builds;
    for (const auto& [at, run, row] : runs) {
      if (run->job().empty()) continue;
      builds[run->build()][run->job()] |= *entries[row].series;
    }
    for (const auto& [build, reports] : builds) AddLegsOfBuild(reports, legs);
  }
  if (!legs.empty()) FollowRenamedJobs(timeline, legs);
  return legs;
}

IdSet FindSeriesOfEachShard(absl::Span<const RunEntry> entries,
                            const model::Timeline& timeline) {
  std::map<std::tuple<int, absl::string_view, absl::string_view, int>,
           std::map<int, IdSet>>
      jobs;
  for (const auto& [commit, run, row] : timeline.runs) {
    if (run->shard_count() < 2) continue;
    jobs[{commit, run->build(), run->job(), run->shard_count()}]
        [run->shard()] |= *entries[row].series;
  }
  IdSet shared;
  for (const auto& [job, shards] : jobs) shared |= SharedSeries(shards);
  return shared;
}

}  // namespace benchwatch::query
