#include "core/model/history.h"

#include <algorithm>
#include <iterator>
#include <map>
#include <memory>
#include <utility>

#include "core/model/normalize.h"
#include "core/model/series.h"
#include "core/model/times.h"
#include "core/stats/numerics/order.h"

namespace benchwatch::model {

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

void Append(Timeline later, Timeline& timeline) {
  if (timeline.commits.empty() && timeline.environment == later.environment) {
    timeline = std::move(later);
    return;
  }
  for (const TimelineRun& entry : later.runs) {
    timeline.runs.emplace_back(entry).commit +=
        static_cast<int>(timeline.commits.size());
  }
  std::ranges::move(later.commits, std::back_inserter(timeline.commits));
}

Observation Observe(const v1::Measurement& measurement, bool with_samples) {
  Observation observation{.status = measurement.status(),
                          .direction = measurement.direction(),
                          .auxiliary = measurement.auxiliary()};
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
      if (observation.trials.empty())
        observation.trials.Edit() = {first_ok->value()};
      observation.trials.Edit().push_back(trial.value());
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
      observation.samples.Edit().assign(first_ok->samples().begin(),
                                        first_ok->samples().end());
    }
  } else if (measurement.status() == v1::STATUS_OK && measurement.has_value()) {
    observation.value = measurement.value();
  }
  return observation;
}

void SetDirectionAndAuxiliary(SeriesHistory& history) {
  constexpr size_t kVoters = 5;
  const absl::Span<const Observation> all = history.observations;
  if (all.empty()) return;
  const auto voters = all.last(std::min(kVoters, all.size()));
  const auto votes = [&](v1::Direction direction) {
    return direction == v1::DIRECTION_UNSPECIFIED
               ? 0
               : std::ranges::count(voters, direction, &Observation::direction);
  };
  // Of equals, the earlier one stands.
  history.series.set_direction(
      std::ranges::max_element(voters, {}, [&](const Observation& seen) {
        return votes(seen.direction);
      })->direction);
  history.series.set_auxiliary(
      all.back().auxiliary &&
      2 * std::ranges::count(voters, true, &Observation::auxiliary) >=
          std::ssize(voters));
}

History HistoryFromRuns(Timeline timeline) {
  std::map<std::string, SeriesHistory> by_key;
  for (int run = 0; run < std::ssize(timeline.runs); ++run) {
    for (const v1::Measurement& one : timeline.runs[run].run->measurements()) {
      SeriesHistory& history = by_key[SeriesKey(one)];
      if (history.observations.empty()) {
        CopySeriesIdentity(one, &history.series);
        history.series.set_environment(timeline.environment);
      }
      history.observations.emplace_back(Observe(one, false)).run = run;
    }
  }
  History history{std::move(timeline)};
  for (auto& [key, series] : by_key) {
    SetDirectionAndAuxiliary(history.series.emplace_back(std::move(series)));
  }
  return history;
}

v1::Series WithPoints(const SeriesHistory& series, const Timeline& timeline,
                      const CommitGraph& graph, bool with_trials) {
  v1::Series result = series.series;
  const std::vector<Observation>& observations = series.observations;
  for (auto it = observations.begin(); it != observations.end();) {
    const TimelineRun& first = timeline.runs[it->run];
    v1::Point& point = *result.add_points();
    point.set_commit(timeline.commits[first.commit]);
    const v1::Commit& commit = *graph.Find(point.commit());
    const bool later_night =
        first.commit > 0 &&
        timeline.commits[first.commit - 1] == point.commit();
    if (commit.has_time() && !later_night) {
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
