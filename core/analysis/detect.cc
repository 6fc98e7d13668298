#include "core/analysis/detect.h"

#include <algorithm>
#include <set>
#include <utility>
#include <vector>

#include "absl/base/thread_annotations.h"
#include "absl/container/flat_hash_set.h"
#include "absl/synchronization/mutex.h"
#include "core/model/parallel.h"
#include "core/model/series.h"
#include "core/policy/rules.h"

namespace benchwatch::analysis {
namespace {

// Which series each environment has. Thread-safe.
class SeriesCensus {
 public:
  void Add(const model::History& history) {
    const absl::MutexLock lock(&mutex_);
    for (const model::SeriesHistory& series : history.series) {
      keys_.emplace(history.timeline.environment,
                    model::SeriesKey(series.series));
    }
  }

  bool Has(absl::string_view environment, const v1::Finding& finding) const {
    const absl::MutexLock lock(&mutex_);
    return keys_.contains(
        std::pair(std::string(environment), model::SeriesKey(finding)));
  }

  int size() const {
    const absl::MutexLock lock(&mutex_);
    return static_cast<int>(keys_.size());
  }

 private:
  mutable absl::Mutex mutex_;
  absl::flat_hash_set<std::pair<std::string, std::string>> keys_
      ABSL_GUARDED_BY(mutex_);
};

using HistoryOfSlice = absl::FunctionRef<model::History(model::Timeline)>;

std::vector<v1::Finding> FindAllChanges(
    const model::Line& line, absl::Span<const model::Timeline> timelines,
    HistoryOfSlice history_of, DetectorOptions options, SeriesCensus& census) {
  std::vector<std::pair<const model::Timeline*, Window>> tasks;
  for (const model::Timeline& timeline : timelines) {
    for (const Window& window :
         PlanWindows(static_cast<int>(timeline.commits.size()))) {
      tasks.emplace_back(&timeline, window);
    }
  }
  if (tasks.empty()) return {};
  options.policy = policy::PinBaselines(std::move(options.policy), line);
  // The cores that the windows leave idle share each window's series.
  const int threads = model::ThreadCount(options.threads);
  const int count = static_cast<int>(tasks.size());
  options.threads = (threads + count - 1) / count;
  return model::JoinInParallel(tasks.size(), threads, [&](size_t task) {
    const auto& [timeline, window] = tasks[task];
    model::History history =
        history_of(model::Slice(*timeline, window.begin, window.end));
    policy::ApplyPolicy(options.policy, line, &history);
    census.Add(history);
    return FindChanges(history, window, options);
  });
}

int CountMeasuredCommits(absl::Span<const model::Timeline> timelines) {
  if (timelines.size() == 1) {
    return static_cast<int>(timelines.front().commits.size());
  }
  absl::flat_hash_set<absl::string_view> commits;
  for (const model::Timeline& timeline : timelines) {
    commits.insert(timeline.commits.begin(), timeline.commits.end());
  }
  return static_cast<int>(commits.size());
}

v1::Detection DetectAlong(const model::Line& line,
                          absl::Span<const model::Timeline> timelines,
                          HistoryOfSlice history_of,
                          const DetectorOptions& options) {
  SeriesCensus census;
  std::vector<v1::Finding> findings = SettleFindings(
      FindAllChanges(line, timelines, history_of, options, census), line,
      timelines, options);
  std::vector<IncidentGroup> groups = GroupIncidents(
      findings, line, timelines,
      [&](absl::string_view environment, const v1::Finding& finding) {
        return census.Has(environment, finding);
      });

  v1::Detection detection;
  std::ranges::reverse(groups);
  for (IncidentGroup& group : groups) {
    v1::Incident& incident = *detection.add_incidents();
    incident = std::move(group.incident);
    for (const int index :
         absl::MakeSpan(group.findings).subspan(0, kMaxListedFindings)) {
      *incident.add_findings() = findings[index];
    }
  }
  for (v1::Finding& finding : findings) {
    *detection.add_changes() = std::move(finding);
  }
  detection.set_series_count(census.size());
  detection.set_commit_count(CountMeasuredCommits(timelines));
  return detection;
}

}  // namespace

std::string DefaultBranchOf(const model::Runs& runs) {
  std::string named;
  std::set<absl::string_view> branches;
  for (const v1::Run& run : runs) {
    if (run.default_branch() > named) named = run.default_branch();
    if (model::EntersHistory(run)) branches.insert(run.branch());
  }
  if (!named.empty()) return named;
  for (const char* usual : {"main", "master"}) {
    if (branches.contains(usual)) return usual;
  }
  return branches.empty() ? "" : std::string(*branches.begin());
}

v1::Detection Detect(const model::Runs& runs, absl::string_view branch,
                     const DetectorOptions& options) {
  model::CommitGraph graph(DefaultBranchOf(runs));
  for (const v1::Run& run : runs) graph.AddRun(run);
  const model::Line line = std::move(graph).TakeBranchLine(branch);
  return DetectAlong(
      line, model::MakeTimelines(line, runs),
      [](model::Timeline slice) {
        return model::HistoryFromRuns(std::move(slice));
      },
      options);
}

v1::Detection Detect(const model::PackedRuns& runs, absl::string_view branch,
                     const DetectorOptions& options) {
  model::CommitGraph graph(DefaultBranchOf(runs.headers()));
  runs.AddTo(graph);
  const model::Line line = std::move(graph).TakeBranchLine(branch);
  return DetectAlong(
      line, runs.MakeTimelines(line),
      [&](model::Timeline slice) {
        return runs.HistoryFromRuns(std::move(slice));
      },
      options);
}

}  // namespace benchwatch::analysis
