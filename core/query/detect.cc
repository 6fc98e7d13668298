#include "core/query/detect.h"

#include <algorithm>
#include <deque>
#include <iterator>
#include <memory>
#include <numeric>
#include <set>
#include <utility>

#include "absl/container/flat_hash_set.h"
#include "absl/types/span.h"
#include "core/analysis/findings/hardware_changes.h"
#include "core/analysis/findings/silent_jobs.h"
#include "core/analysis/findings/windows.h"
#include "core/model/digest.h"
#include "core/model/metrics.h"
#include "core/model/series.h"
#include "core/model/status_macros.h"
#include "core/policy/rules.h"
#include "core/query/nightly_history.h"
#include "core/query/selective_jobs.h"
#include "core/stats/numerics/parallel.h"

namespace benchwatch::query {
namespace {

struct PlannedWindow {
  const model::Timeline* timeline;
  const SeriesNames* names;
  analysis::Window window;
  // Those of its series that were measured before it too.
  IdSet earlier;
};

// Keeps what MarkMovedSuites reads of each series.
void AddToOutline(const model::History& part, model::History& outline) {
  for (const auto& [series, observations] : part.series) {
    model::SeriesHistory& kept = outline.series.emplace_back();
    kept.series.set_suite(series.suite());
    kept.series.set_auxiliary(series.auxiliary());
    kept.observations = {{.run = observations.front().run},
                         {.run = observations.back().run}};
  }
}

class BranchDetector {
 public:
  BranchDetector(RunStore& store, const BranchHistory& branch,
                 const DetectOptions& options)
      : store_(store),
        index_(store.index()),
        branch_(branch),
        options_(options),
        detector_{options.min_change, options.threads,
                  policy::PinBaselines(index_.policy(), branch.first_parents)},
        nights_(branch) {
    for (const model::Timeline& timeline : nights_.timelines()) {
      const SeriesNames& names = names_.emplace_back(
          index_.runs(), index_.catalog(), timeline, index_.policy());
      IdSet seen;
      for (int seen_until = 0;
           const analysis::Window& window :
           analysis::PlanWindows(static_cast<int>(timeline.commits.size()))) {
        seen |= SeriesAt(timeline, std::exchange(seen_until, window.begin),
                         window.begin);
        plan_.push_back({&timeline, &names, window,
                         names.WithAliases(seen) &
                             SeriesAt(timeline, window.begin, window.end)});
      }
    }
  }

  absl::StatusOr<BranchFindings> Run() {
    ASSIGN_OR_RETURN(
        std::vector<v1::Detection> windows,
        options_.cache == nullptr ? ExamineAll() : ExamineChanged());
    std::vector<v1::Finding> changes = analysis::FindSilentJobs(
        branch_.first_parents, branch_.timelines, detector_.policy);
    for (v1::Detection& window : windows) {
      std::ranges::move(*window.mutable_changes(), std::back_inserter(changes));
    }
    DropSilencesOfSelectiveJobs(changes);
    const auto known = ListJudgedSeries();
    BranchFindings found{.series_count = static_cast<int>(known.size())};
    found.findings = analysis::MergeWindowFindings(
        std::move(changes), nights_.first_parents(), nights_.timelines(),
        detector_);
    found.incidents = analysis::GroupIncidents(
        found.findings, nights_.first_parents(), nights_.timelines(),
        [&](absl::string_view environment, const v1::Finding& finding) {
          return known.contains({environment, model::SeriesKey(finding)});
        });
    for (v1::Finding& finding : found.findings) nights_.NameCommits(finding);
    for (auto& group : found.incidents) nights_.NameCommits(group.incident);
    return found;
  }

 private:
  IdSet SeriesAt(const model::Timeline& timeline, int begin, int end) const {
    return SeriesOf(index_.runs(), model::RunsAt(timeline, begin, end));
  }

  absl::StatusOr<std::vector<v1::Detection>> ExamineAll() {
    // The cores that the windows leave idle share each window's series.
    const int threads = stats::ThreadCount(options_.threads);
    const int count = std::max(1, static_cast<int>(plan_.size()));
    detector_.threads = (threads + count - 1) / count;
    std::vector<absl::StatusOr<v1::Detection>> results(plan_.size());
    stats::RunInParallel(plan_.size(), threads,
                         [&](size_t i) { results[i] = Examine(plan_[i]); });
    std::vector<v1::Detection> windows;
    for (absl::StatusOr<v1::Detection>& result : results) {
      ASSIGN_OR_RETURN(windows.emplace_back(), std::move(result));
    }
    return windows;
  }

  absl::StatusOr<std::vector<v1::Detection>> ExamineChanged() {
    std::vector<std::string> fingerprints;
    fingerprints.reserve(plan_.size());
    for (const PlannedWindow& planned : plan_) {
      fingerprints.push_back(Fingerprint(planned));
    }
    ASSIGN_OR_RETURN(auto kept, options_.cache->Keep(fingerprints));
    std::vector<v1::Detection> windows(plan_.size());
    for (size_t i = 0; i < plan_.size(); ++i) {
      if (const auto found = kept.find(fingerprints[i]); found != kept.end()) {
        windows[i] = std::move(found->second);
        continue;
      }
      ASSIGN_OR_RETURN(windows[i], Examine(plan_[i]));
      RETURN_IF_ERROR(options_.cache->Add(fingerprints[i], windows[i]));
    }
    return windows;
  }

  // Runs never change, so their ids stand for their points.
  std::string Fingerprint(const PlannedWindow& planned) const {
    const auto& [timeline, names, window, earlier] = planned;
    model::Digest digest;
    digest.AddText(analysis::DetectorName(detector_))
        .AddInteger(options_.cache->version())
        .AddInteger(window.begin)
        .AddInteger(window.core_begin)
        .AddInteger(window.core_end)
        .AddText(timeline->commits[window.begin]);
    for (const v1::Rule& rule : detector_.policy.rules()) {
      digest.AddText(rule.baseline_from());
    }
    const auto runs = model::RunsAt(*timeline, window.begin, window.end);
    for (const model::TimelineRun& entry : runs) {
      digest.AddInteger(entry.run->id()).AddInteger(entry.commit);
    }
    for (const int64_t bound : earlier.bounds()) digest.AddInteger(bound);
    names->AddToDigest(SeriesOf(index_.runs(), runs), digest);
    return digest.Finish();
  }

  absl::StatusOr<v1::Detection> Examine(const PlannedWindow& planned) const {
    const auto& [whole, names, window, earlier] = planned;
    model::Timeline timeline = model::Slice(*whole, window.begin, window.end);
    ASSIGN_OR_RETURN(const model::Runs headers, store_.LoadHeaders(timeline));
    std::vector<v1::Finding> changes;
    model::History outline{timeline};
    // A series that starts after the window's core has no change to report.
    const IdSet series =
        names->WithAliases(
            SeriesAt(timeline, 0,
                     window.core_end + analysis::kBorderSlack - window.begin)) &
        SeriesOf(index_.runs(), timeline.runs);
    for (const IdSet& part : SplitSeries(timeline, series, *names)) {
      if (options_.is_cancelled()) {
        return absl::CancelledError("the call was cancelled");
      }
      ASSIGN_OR_RETURN(auto stored, store_.LoadObservations(timeline, part, 0));
      model::History history = names->Assemble(timeline, std::move(stored));
      policy::ApplyPolicy(detector_.policy, nights_.first_parents(), &history);
      analysis::EarlierSeries earlier_keys;
      for (const int64_t id : (earlier & part).ids()) {
        for (std::string& key : names->PresentKeys(id))
          earlier_keys.insert(std::move(key));
      }
      std::ranges::move(
          analysis::FindChanges(history, window, earlier_keys, detector_),
          std::back_inserter(changes));
      AddToOutline(history, outline);
    }
    // Whether most of a suite moved is the one thing that no part can tell.
    analysis::MarkMovedSuites(outline, changes);
    v1::Detection result;
    for (v1::Finding& change : changes)
      *result.add_changes() = std::move(change);
    return result;
  }

  // Parts of about `part_points` points, each with all metrics and all names of
  // its benchmarks. A part's series are examined together, so the parts follow
  // the names, and not the ids, which depend on the order of arrival.
  std::vector<IdSet> SplitSeries(const model::Timeline& timeline,
                                 const IdSet& all,
                                 const SeriesNames& names) const {
    // A series takes about this many points' worth of memory by itself.
    int64_t points = 4 * all.size();
    for (const model::TimelineRun& entry : timeline.runs) {
      points += index_.runs()[entry.row].series->size();
    }
    if (points <= options_.part_points) return {all};
    const size_t size = 1 + all.size() / (1 + points / options_.part_points);
    std::vector<std::vector<int64_t>> parts(1);
    absl::flat_hash_map<std::string, size_t> part_of_benchmark;
    v1::Series series;
    std::vector<std::pair<absl::string_view, int64_t>> by_key;
    for (const int64_t id : all.ids()) by_key.emplace_back(names.KeyOf(id), id);
    std::ranges::sort(by_key);
    for (const auto& [key, id] : by_key) {
      if (parts.back().size() >= size) parts.emplace_back();
      model::ParseSeriesKey(key, &series);
      const auto part = part_of_benchmark.try_emplace(
          model::BenchmarkKey(series), parts.size() - 1);
      parts[part.first->second].push_back(id);
    }
    std::vector<IdSet> sets(parts.size());
    std::ranges::transform(parts, sets.begin(), IdSet::Of);
    return sets;
  }

  void DropSilencesOfSelectiveJobs(std::vector<v1::Finding>& changes) const {
    const auto is_silence = [](const v1::Finding& change) {
      return change.kind() == v1::KIND_SILENCE && !change.benchmark().empty();
    };
    if (std::ranges::none_of(changes, is_silence)) return;
    for (const model::Timeline& timeline : nights_.timelines()) {
      const std::set<std::string> jobs =
          FindSelectiveJobs(index_.runs(), timeline);
      std::erase_if(changes, [&](const v1::Finding& change) {
        return is_silence(change) &&
               change.environment() == timeline.environment &&
               jobs.contains(change.job());
      });
    }
  }

  // The environment and the key of each series that the policy does not ignore.
  absl::flat_hash_set<std::pair<absl::string_view, std::string>>
  ListJudgedSeries() const {
    absl::flat_hash_set<std::pair<absl::string_view, std::string>> known;
    v1::Series series;
    for (size_t i = 0; i < names_.size(); ++i) {
      const model::Timeline& timeline = nights_.timelines()[i];
      series.set_environment(timeline.environment);
      for (const int64_t id : SeriesOf(index_.runs(), timeline.runs).ids()) {
        for (std::string& key : names_[i].PresentKeys(id)) {
          if (!detector_.policy.rules().empty()) {
            model::ParseSeriesKey(key, &series);
            if (policy::SettingsFor(detector_.policy, series).ignored())
              continue;
          }
          known.emplace(timeline.environment, std::move(key));
        }
      }
    }
    return known;
  }

  RunStore& store_;
  const Index& index_;
  const BranchHistory& branch_;
  const DetectOptions& options_;
  analysis::DetectorOptions detector_;
  const NightlyHistory nights_;
  // One for each timeline.
  std::deque<SeriesNames> names_;
  std::vector<PlannedWindow> plan_;
};

int CountMeasuredCommits(const BranchHistory& branch) {
  if (branch.timelines.size() == 1) {
    const std::vector<std::string>& commits = branch.timelines.front().commits;
    return std::inner_product(commits.begin() + 1, commits.end(),
                              commits.begin(), 1, std::plus(),
                              std::not_equal_to());
  }
  absl::flat_hash_set<absl::string_view> commits;
  for (const model::Timeline& timeline : branch.timelines) {
    commits.insert(timeline.commits.begin(), timeline.commits.end());
  }
  return static_cast<int>(commits.size());
}

}  // namespace

absl::StatusOr<BranchFindings> FindOnBranch(RunStore& store,
                                            const BranchHistory& branch,
                                            const DetectOptions& options) {
  return BranchDetector(store, branch, options).Run();
}

absl::StatusOr<v1::Detection> Detect(RunStore& store, absl::string_view branch,
                                     const DetectOptions& options) {
  RETURN_IF_ERROR(store.index().RequireBranch(branch));
  const std::shared_ptr<const BranchHistory> history =
      store.index().Branch(branch);
  ASSIGN_OR_RETURN(BranchFindings found,
                   FindOnBranch(store, *history, options));
  v1::Detection detection;
  std::ranges::reverse(found.incidents);
  for (analysis::IncidentGroup& group : found.incidents) {
    v1::Incident& incident = *detection.add_incidents();
    incident = std::move(group.incident);
    for (const int index : absl::MakeSpan(group.findings)
                               .subspan(0, analysis::kMaxListedFindings)) {
      *incident.add_findings() = found.findings[index];
    }
  }
  for (v1::Finding& finding : found.findings) {
    *detection.add_changes() = std::move(finding);
  }
  detection.set_series_count(found.series_count);
  detection.set_commit_count(CountMeasuredCommits(*history));
  return detection;
}

}  // namespace benchwatch::query
