#include "core/model/history.h"

#include <algorithm>
#include <map>
#include <memory>
#include <utility>

#include "absl/container/node_hash_map.h"
#include "core/model/normalize.h"
#include "core/model/series.h"
#include "core/model/times.h"
#include "core/stats/order.h"

namespace benchwatch::model {
namespace {

void SortTimelineRuns(std::vector<TimelineRun>& runs) {
  const auto tie_break = [](const TimelineRun& entry) {
    return std::pair(FromProto(entry.run->start_time()),
                     absl::string_view(entry.run->request_id()));
  };
  const auto before = [&](const TimelineRun& a, const TimelineRun& b) {
    return a.commit != b.commit ? a.commit < b.commit
                                : tie_break(a) < tie_break(b);
  };
  if (!std::ranges::is_sorted(runs, before))
    std::ranges::stable_sort(runs, before);
}

}  // namespace

std::vector<Timeline> MakeTimelines(const Line& line, const Runs& runs) {
  return MakeTimelines(line, runs.size(), [&](int row) {
    return RunOfCommit{&runs[row], runs[row].commit()};
  });
}

std::vector<Timeline> MakeTimelines(
    const Line& line, int count,
    absl::FunctionRef<RunOfCommit(int row)> run_at) {
  std::map<std::string, std::vector<TimelineRun>> by_environment;
  std::optional<int> position;
  for (int row = 0; row < count; ++row) {
    const auto [run, commit] = run_at(row);
    // Runs mostly come in the line's order, which saves looking them up.
    const int next = position.value_or(-1) + 1;
    const bool follows = next < std::ssize(line.commits()) &&
                         line.commits()[next].revision() == commit;
    position = follows ? next : line.Find(commit);
    if (position && EntersHistory(*run)) {
      by_environment[run->environment()].push_back({*position, run, row});
    }
  }
  std::vector<Timeline> timelines;
  for (auto& [environment, entries] : by_environment) {
    SortTimelineRuns(entries);
    std::vector<std::string> commits;
    commits.reserve(std::min(entries.size(), line.commits().size()));
    for (int previous = -1; TimelineRun & entry : entries) {
      if (std::exchange(previous, entry.commit) != entry.commit) {
        commits.emplace_back(run_at(entry.row).commit);
      }
      entry.commit = static_cast<int>(commits.size()) - 1;
    }
    timelines.push_back({environment, std::move(commits), std::move(entries)});
  }
  return timelines;
}

Timeline MakeRepeats(std::vector<const v1::Run*> runs) {
  Timeline timeline{runs.front()->environment()};
  for (const v1::Run* run : runs) timeline.runs.push_back({0, run});
  SortTimelineRuns(timeline.runs);
  timeline.commits = {timeline.runs.back().run->commit()};
  return timeline;
}

absl::Span<const TimelineRun> RunsAt(const Timeline& timeline, int begin,
                                     int end) {
  const auto first_of = [&](int commit) {
    return std::to_address(std::ranges::lower_bound(timeline.runs, commit, {},
                                                    &TimelineRun::commit));
  };
  return absl::MakeConstSpan(first_of(begin), first_of(end));
}

Timeline Slice(const Timeline& timeline, int begin, int end) {
  Timeline slice{
      timeline.environment,
      {timeline.commits.begin() + begin, timeline.commits.begin() + end}};
  for (const auto& [commit, run, row] : RunsAt(timeline, begin, end)) {
    slice.runs.push_back({commit - begin, run, row});
  }
  return slice;
}

Observation Observe(const v1::Measurement& measurement, bool with_samples) {
  Observation observation{.status = measurement.status()};
  const v1::Trial* first_ok = nullptr;
  for (const v1::Trial& trial : measurement.trials()) {
    if (IsFailure(trial.status())) {
      if (observation.failed_trials++ == 0) {
        observation.failure_code =
            trial.signal() > 0 ? -trial.signal() : trial.exit_code();
      }
    } else if (trial.status() == v1::STATUS_OK && trial.has_value()) {
      if (first_ok == nullptr) {
        first_ok = &trial;
        continue;
      }
      if (observation.trials.empty()) observation.trials = {first_ok->value()};
      observation.trials.push_back(trial.value());
    }
  }
  if (IsFailure(measurement.status())) {
    observation.failed_trials = std::max(1, observation.failed_trials);
  }
  if (!observation.trials.empty()) {
    observation.value = stats::Median(observation.trials);
  } else if (first_ok != nullptr) {
    observation.value = first_ok->value();
    if (with_samples && first_ok->samples_size() > 1) {
      observation.samples.assign(first_ok->samples().begin(),
                                 first_ok->samples().end());
    }
  } else if (measurement.status() == v1::STATUS_OK && measurement.has_value()) {
    observation.value = measurement.value();
  }
  return observation;
}

History HistoryFromRuns(Timeline timeline, int sampled_commits) {
  const int first_sampled =
      static_cast<int>(timeline.commits.size()) - sampled_commits;
  return GatherHistory(std::move(timeline), [&](const TimelineRun& entry,
                                                ObservationSink sink) {
    for (const v1::Measurement& measurement : entry.run->measurements()) {
      sink(measurement, Observe(measurement, entry.commit >= first_sampled));
    }
  });
}

History GatherHistory(
    Timeline timeline,
    absl::FunctionRef<void(const TimelineRun&, ObservationSink)> observe) {
  absl::node_hash_map<std::string, SeriesHistory> by_key;
  // Runs mostly list the same series in the same order, which saves a key.
  std::vector<SeriesHistory*> previous;
  for (int index = 0; const TimelineRun& entry : timeline.runs) {
    size_t place = 0;
    observe(entry, [&](const v1::Measurement& measurement, Observation seen) {
      if (place == previous.size()) previous.push_back(nullptr);
      SeriesHistory*& history = previous[place++];
      if (history == nullptr ||
          !IsSamePlainSeries(measurement, history->series)) {
        const auto [found, added] = by_key.try_emplace(SeriesKey(measurement));
        history = &found->second;
        if (added) {
          CopySeriesFields(measurement, &history->series);
          history->series.set_environment(timeline.environment);
        }
      }
      history->series.set_direction(measurement.direction());
      history->series.set_auxiliary(measurement.auxiliary());
      history->observations.emplace_back(std::move(seen)).run = index;
    });
    ++index;
  }

  std::vector<std::pair<absl::string_view, SeriesHistory*>> sorted;
  sorted.reserve(by_key.size());
  for (auto& [key, series] : by_key) sorted.emplace_back(key, &series);
  std::ranges::sort(sorted);
  History history{std::move(timeline)};
  for (const auto& [key, series] : sorted) {
    history.series.push_back(std::move(*series));
  }
  return history;
}

v1::Series WithPoints(const SeriesHistory& series, const Timeline& timeline,
                      const Line& line, bool with_trials) {
  v1::Series result = series.series;
  const std::vector<Observation>& observations = series.observations;
  for (auto it = observations.begin(); it != observations.end();) {
    const TimelineRun& first = timeline.runs[it->run];
    v1::Point& point = *result.add_points();
    point.set_commit(first.run->commit());
    const v1::Commit& commit = line.commits()[*line.Find(point.commit())];
    if (commit.has_time()) {
      *point.mutable_time() = commit.time();
    } else if (first.run->has_start_time() && !first.run->imported()) {
      *point.mutable_time() = first.run->start_time();
    }
    std::vector<double> values;
    for (; it != observations.end() &&
           timeline.runs[it->run].commit == first.commit;
         ++it) {
      point.add_run_ids(timeline.runs[it->run].run->id());
      if (point.status() != v1::STATUS_OK) point.set_status(it->status);
      if (!it->value) continue;
      values.push_back(*it->value);
      if (!with_trials) continue;
      if (it->trials.empty()) point.add_trial_values(*it->value);
      point.mutable_trial_values()->Add(it->trials.begin(), it->trials.end());
    }
    if (!values.empty()) point.set_value(stats::Median(values));
  }
  return result;
}

}  // namespace benchwatch::model
