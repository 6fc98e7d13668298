#include "core/query/nights.h"

#include <algorithm>
#include <iterator>
#include <map>
#include <utility>

#include "absl/container/flat_hash_map.h"
#include "absl/strings/string_view.h"
#include "core/model/times.h"

namespace benchwatch::query {
namespace {

// Some CI services give each rerun a new build. More than these are a schedule.
constexpr int kMostRerunBuilds = 5;

absl::Time StartOf(const model::TimelineRun& entry) {
  return model::FromProto(entry.run->start_time());
}

// Indexes into `runs`, for each job and shard.
std::vector<std::vector<int>> GroupByJob(
    absl::Span<const model::TimelineRun> runs) {
  std::map<std::pair<absl::string_view, int>, size_t> places;
  std::vector<std::vector<int>> groups;
  for (int i = 0; i < std::ssize(runs); ++i) {
    const v1::Run& run = *runs[i].run;
    const auto [place, added] =
        places.try_emplace({run.job(), run.shard()}, groups.size());
    if (added) groups.emplace_back();
    groups[place->second].push_back(i);
  }
  return groups;
}

}  // namespace

std::vector<int> CountNights(absl::Span<const model::TimelineRun> runs) {
  std::vector<int> nights(runs.size());
  for (const std::vector<int>& group : GroupByJob(runs)) {
    constexpr int kNotYet = -1;
    absl::flat_hash_map<absl::string_view, int> night_of_build;
    for (const int i : group) night_of_build[runs[i].run->build()] = kNotYet;
    const bool scheduled = std::ssize(night_of_build) > kMostRerunBuilds;
    int night = kNotYet;
    absl::Time dusk = absl::InfinitePast();
    for (const int i : group) {
      const bool has_build = !runs[i].run->build().empty();
      int& own = night_of_build[runs[i].run->build()];
      if (!has_build || own == kNotYet) {
        if ((scheduled && has_build) || StartOf(runs[i]) - dusk > kNightApart) {
          ++night;
          dusk = StartOf(runs[i]);
        }
        own = night;
      }
      nights[i] = own;
    }
  }
  return nights;
}

void SplitNights(model::Timeline& timeline) {
  if (timeline.runs.size() == timeline.commits.size()) return;
  model::Timeline split{timeline.environment};
  for (int commit = 0; commit < std::ssize(timeline.commits); ++commit) {
    const auto runs = model::RunsAt(timeline, commit, commit + 1);
    const std::vector<int> nights = CountNights(runs);
    const int first = static_cast<int>(split.commits.size());
    split.commits.resize(first + std::ranges::max(nights) + 1,
                         timeline.commits[commit]);
    for (size_t i = 0; i < runs.size(); ++i) {
      split.runs.emplace_back(runs[i]).commit = first + nights[i];
    }
  }
  model::SortTimelineRuns(split.runs);
  timeline = std::move(split);
}

std::vector<model::TimelineRun> KeepLatestNight(
    absl::Span<const model::TimelineRun> runs, std::optional<int> given) {
  const std::vector<int> nights = CountNights(runs);
  std::vector<model::TimelineRun> kept;
  for (const std::vector<int>& group : GroupByJob(runs)) {
    std::vector<absl::Time> dusks;
    std::optional<int> named;
    for (const int i : group) {
      if (nights[i] == std::ssize(dusks)) dusks.push_back(StartOf(runs[i]));
      if (runs[i].row == given) named = nights[i];
    }
    const int last = named.value_or(static_cast<int>(dusks.size()) - 1);
    for (const int i : group) {
      if (nights[i] <= last && nights[i] > last - kMostRerunBuilds &&
          dusks[last] - dusks[nights[i]] <= kNightApart) {
        kept.push_back(runs[i]);
      }
    }
  }
  model::SortTimelineRuns(kept);
  return kept;
}

}  // namespace benchwatch::query
