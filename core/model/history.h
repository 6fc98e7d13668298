// Runs laid out for analysis: in commit order, and by series. The offline
// commands fill these from files and the server from its tables.
#ifndef CORE_MODEL_HISTORY_H_
#define CORE_MODEL_HISTORY_H_

#include <optional>
#include <string>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/strings/string_view.h"
#include "absl/types/span.h"
#include "benchwatch/v1/run.pb.h"
#include "benchwatch/v1/series.pb.h"
#include "core/model/commit_graph.h"

namespace benchwatch::model {

using Runs = google::protobuf::RepeatedPtrField<v1::Run>;

struct TimelineRun {
  // An index into Timeline::commits.
  int commit;
  // Not owned. On the server it has neither measurements nor ancestry. From
  // PackedRuns it is a header, so take its commit from the timeline.
  const v1::Run* run;
  // Its place among the runs that MakeTimelines was given.
  int row = 0;
};

// One environment's runs along a line.
struct Timeline {
  std::string environment;
  // The revisions that it measured, oldest first.
  std::vector<std::string> commits;
  // By commit, then start time, then request id.
  std::vector<TimelineRun> runs;
};

// A timeline for each environment with a run on `line` that enters history,
// by name. They point into `runs`.
std::vector<Timeline> MakeTimelines(const Line& line, const Runs& runs);

// The same for `count` runs whose commits are kept apart from them.
struct RunOfCommit {
  const v1::Run* run;
  absl::string_view commit;
};
std::vector<Timeline> MakeTimelines(
    const Line& line, int count,
    absl::FunctionRef<RunOfCommit(int row)> run_at);

// The runs of one environment as repeats of one commit: a comparison's head.
// `runs` must not be empty.
Timeline MakeRepeats(std::vector<const v1::Run*> runs);

// The runs of the commits from `begin` up to but not including `end`.
absl::Span<const TimelineRun> RunsAt(const Timeline& timeline, int begin,
                                     int end);

// Those commits and runs as a timeline of their own.
Timeline Slice(const Timeline& timeline, int begin, int end);

// What one run saw of one series.
struct Observation {
  // An index into Timeline::runs.
  int run = 0;
  v1::Status status = v1::STATUS_OK;
  // How the first bad trial ended: its exit status, minus its signal, or 0.
  int failure_code = 0;
  // How many trials failed or timed out; 1 for a failure without trials.
  int failed_trials = 0;
  // The median of the OK trials, else an OK summary. A failure can have one.
  std::optional<double> value;
  // The OK trials' values, where there are two or more.
  std::vector<double> trials;
  // The samples of the only OK trial, where they were asked for and there are
  // two or more.
  std::vector<double> samples;
};

// Reduces a normalised measurement.
Observation Observe(const v1::Measurement& measurement, bool with_samples);

struct SeriesHistory {
  // Without points. Direction and `auxiliary` are as last reported.
  v1::Series series;
  // In the order of the timeline's runs.
  std::vector<Observation> observations;
};

struct History {
  Timeline timeline;
  // Those that the timeline's runs measured, in SeriesKey order.
  std::vector<SeriesHistory> series;
};

// Reads the measurements of the timeline's runs, which must be normalised.
// The newest `sampled_commits` commits keep their samples.
History HistoryFromRuns(Timeline timeline, int sampled_commits = 0);

// Takes what a run saw of the series that a measurement names.
using ObservationSink =
    absl::FunctionRef<void(const v1::Measurement& series, Observation)>;

// Sorts into series what `observe` says that each of the timeline's runs saw.
History GatherHistory(
    Timeline timeline,
    absl::FunctionRef<void(const TimelineRun&, ObservationSink)> observe);

// Whether both name the same series, and one without parameters.
template <typename Named>
bool IsSamePlainSeries(const v1::Measurement& a, const Named& b) {
  return a.benchmark() == b.benchmark() && a.metric() == b.metric() &&
         a.suite() == b.suite() && a.unit() == b.unit() &&
         a.parameters().empty() && b.parameters().empty();
}

// The series with one point for each commit at which it ran, oldest first.
v1::Series WithPoints(const SeriesHistory& series, const Timeline& timeline,
                      const Line& line, bool with_trials = false);

}  // namespace benchwatch::model

#endif  // CORE_MODEL_HISTORY_H_
