// Runs laid out for analysis: in commit order, and by series.
#ifndef CORE_MODEL_HISTORY_H_
#define CORE_MODEL_HISTORY_H_

#include <optional>
#include <string>
#include <vector>

#include "absl/strings/string_view.h"
#include "absl/types/span.h"
#include "benchwatch/v1/run.pb.h"
#include "benchwatch/v1/series.pb.h"
#include "core/model/commit_graph.h"
#include "core/model/rare_list.h"

namespace benchwatch::model {

using Runs = google::protobuf::RepeatedPtrField<v1::Run>;

struct TimelineRun {
  // An index into Timeline::commits.
  int commit;
  // Not owned. It may lack its measurements and its ancestry. From PackedRuns
  // it lacks its commit too, so take that from the timeline.
  const v1::Run* run;
  // Its place among the runs of its store.
  int row = 0;
};

// One environment's runs along a first-parent history.
struct Timeline {
  std::string environment;
  // The revisions that it measured, oldest first. One that was measured on
  // several nights stands here once for each.
  std::vector<std::string> commits;
  // By commit, then start time, then request id.
  std::vector<TimelineRun> runs;
};

// Puts runs into a timeline's order.
void SortTimelineRuns(std::vector<TimelineRun>& runs);

// The runs of one environment as repeats of one commit: a comparison's head.
// `runs` must not be empty.
Timeline MakeRepeats(std::vector<const v1::Run*> runs);

// The runs of the commits from `begin` up to but not including `end`.
absl::Span<const TimelineRun> RunsAt(const Timeline& timeline, int begin,
                                     int end);

// Those commits and runs as a timeline of their own.
Timeline Slice(const Timeline& timeline, int begin, int end);

// Adds the commits and runs of `later` at the end of `timeline`.
void Append(Timeline later, Timeline& timeline);

// What one run saw of one series.
struct Observation {
  // An index into Timeline::runs.
  int run = 0;
  v1::Status status = v1::STATUS_OK;
  // How the first bad trial ended: its exit status, minus its signal, or 0.
  int failure_code = 0;
  // How many trials failed or timed out; 1 for a failure without trials.
  int failed_trials = 0;
  // As the run described the series.
  v1::Direction direction = v1::DIRECTION_UNSPECIFIED;
  bool auxiliary = false;
  // The median of the OK trials, else an OK summary. A failure can have one.
  std::optional<double> value;
  // The OK trials' values, where there are two or more.
  RareList trials;
  // The samples of the only OK trial, where they were asked for and there are
  // two or more.
  RareList samples;
};

// Reduces a normalised measurement.
Observation Observe(const v1::Measurement& measurement, bool with_samples);

struct SeriesHistory {
  // Without points.
  v1::Series series;
  // In the order of the timeline's runs.
  std::vector<Observation> observations;
};

// Sets the series' direction and `auxiliary` by the majority of its newest five
// observations, so that one run which describes it wrongly hides nothing. A run
// can make it gate by itself, as a crash does with a harness's wall time.
void SetDirectionAndAuxiliary(SeriesHistory& history);

struct History {
  Timeline timeline;
  // Those that the timeline's runs measured, in SeriesKey order.
  std::vector<SeriesHistory> series;
};

// Reads the measurements of the timeline's runs, which must be normalised.
History HistoryFromRuns(Timeline timeline);

// The series with a point for each of the timeline's commits at which it ran.
v1::Series WithPoints(const SeriesHistory& series, const Timeline& timeline,
                      const CommitGraph& graph, bool with_trials = false);

}  // namespace benchwatch::model

#endif  // CORE_MODEL_HISTORY_H_
