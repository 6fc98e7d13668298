#include "core/analysis/findings/silent_jobs.h"

#include <algorithm>
#include <map>
#include <optional>
#include <string>

#include "absl/strings/string_view.h"
#include "absl/time/time.h"
#include "core/analysis/findings/placed_finding.h"
#include "core/model/times.h"
#include "core/stats/change_points/outages.h"
#include "core/stats/numerics/order.h"

namespace benchwatch::analysis {
namespace {

constexpr int kMinMissedByJob = 5;

// The commits that a job, an environment or all of them measured.
struct MeasuredCommits {
  // Ascending positions in the first-parent history.
  std::vector<int> positions;
  // A run of each.
  std::vector<const v1::Run*> runs;

  void Add(int position, const v1::Run* run) {
    if (!positions.empty() && positions.back() == position) return;
    positions.push_back(position);
    runs.push_back(run);
  }
};

std::optional<absl::Duration> TimeBetween(const v1::Run& earlier,
                                          const v1::Run& later) {
  if (!earlier.has_start_time() || !later.has_start_time() ||
      earlier.imported() || later.imported()) {
    return std::nullopt;
  }
  return model::FromProto(later.start_time()) -
         model::FromProto(earlier.start_time());
}

// A burst of commits can pass a nightly or a slow job that is still on time.
bool OnTime(const MeasuredCommits& own, int last,
            const v1::Run& latest_missed) {
  constexpr int kRecentRuns = 20;
  const auto waited = TimeBetween(*own.runs[last], latest_missed);
  if (!waited) return false;
  absl::Duration cadence = absl::ZeroDuration();
  for (int i = std::max(1, last - kRecentRuns); i <= last; ++i) {
    cadence = std::max(cadence, TimeBetween(*own.runs[i - 1], *own.runs[i])
                                    .value_or(absl::ZeroDuration()));
  }
  // Runs that are seconds apart were replayed, and follow no schedule.
  return cadence >= absl::Minutes(1) && *waited <= 2 * cadence;
}

// Whether a job's earlier runs came in bursts with irregular pauses, as when
// only changes to some paths start it. A pause is then no sign that it has
// stopped.
bool RunsIrregularly(absl::Span<const int> chances,
                     const MeasuredCommits& own) {
  std::vector<double> steps;
  std::vector<double> waits;
  for (size_t i = 1; i < chances.size(); ++i) {
    steps.push_back(chances[i] - chances[i - 1]);
    waits.push_back(
        absl::ToDoubleSeconds(TimeBetween(*own.runs[i - 1], *own.runs[i])
                                  .value_or(absl::ZeroDuration())));
  }
  if (steps.empty()) return false;
  // A nightly job waits about a day, and at most a long weekend.
  const double usual_wait = stats::Median(waits);
  if (usual_wait >= 60 && std::ranges::max(waits) <= 4.5 * usual_wait)
    return false;
  const double pause = 2 * std::ranges::min(steps);
  return std::ranges::count_if(steps, [&](double step) {
           return step > pause;
         }) >= std::max(2.0, 0.1 * static_cast<double>(steps.size()));
}

// The silences of `own`, which is part of `all`. `successors` are the positions
// at which other jobs first ran: a job that gives way to one was renamed.
void AddSilences(const model::FirstParentHistory& first_parents,
                 const MeasuredCommits& own, const MeasuredCommits& all,
                 const std::vector<int>& successors,
                 std::vector<v1::Finding>& findings) {
  std::vector<int> taken;
  taken.reserve(own.positions.size());
  for (int chance = 0; const int position : own.positions) {
    while (all.positions[chance] < position) ++chance;
    taken.push_back(chance);
  }
  const int count = static_cast<int>(all.positions.size());
  for (const auto [begin, end] :
       stats::FindLongGaps(taken, count, kMinMissedByJob)) {
    const auto reports = static_cast<int>(
        std::ranges::lower_bound(taken, begin) - taken.begin());
    const int last = reports - 1;
    const auto successor =
        std::ranges::lower_bound(successors, own.positions[last]);
    const int cadence = own.positions[last] - own.positions[last - 1];
    if (OnTime(own, last, *all.runs[end - 1]) ||
        RunsIrregularly(absl::MakeConstSpan(taken).first(reports), own) ||
        (successor != successors.end() &&
         *successor <= all.positions[begin] + 3 * cadence)) {
      continue;
    }
    const auto add = [&](int at, v1::Effect effect, const v1::Run& run,
                         int before, int after) {
      v1::Finding& finding = findings.emplace_back();
      finding.set_environment(run.environment());
      finding.set_job(own.runs[last]->job());
      finding.set_kind(v1::KIND_SILENCE);
      finding.set_effect(effect);
      finding.set_last_good_commit(
          first_parents.commits()[all.positions[at - 1]].revision());
      finding.set_commit(first_parents.commits()[all.positions[at]].revision());
      finding.set_first_bad_commit(finding.commit());
      finding.set_points_before(before);
      finding.set_points_after(after);
      finding.set_imported(run.imported());
    };
    add(begin, v1::EFFECT_REGRESSION, *own.runs[last], reports, end - begin);
    if (end < count) {
      add(end, v1::EFFECT_IMPROVEMENT, *own.runs[reports], end - begin,
          static_cast<int>(taken.size()) - reports);
    }
  }
}

bool HasSeveralJobs(const model::Timeline& timeline) {
  return std::ranges::any_of(timeline.runs, [&](const auto& entry) {
    return entry.run->job() != timeline.runs.front().run->job();
  });
}

std::vector<v1::Finding> FindAllSilentJobs(
    const model::FirstParentHistory& first_parents,
    absl::Span<const model::Timeline> timelines) {
  std::vector<v1::Finding> findings;
  if (timelines.size() == 1 && !HasSeveralJobs(timelines[0])) return findings;

  std::vector<MeasuredCommits> environments;
  std::vector<const v1::Run*> run_at(first_parents.commits().size());
  for (const model::Timeline& timeline : timelines) {
    MeasuredCommits& environment = environments.emplace_back();
    std::map<absl::string_view, MeasuredCommits> jobs;
    std::vector<int> debuts;
    for (const auto& [commit, run, row] : timeline.runs) {
      const std::optional<int> position =
          first_parents.Find(timeline.commits[commit]);
      if (!position) continue;
      if (!jobs.contains(run->job())) debuts.push_back(*position);
      jobs[run->job()].Add(*position, run);
      environment.Add(*position, run);
      run_at[*position] = run;
    }
    // Jobs are judged within their environment, so that one which stops
    // altogether is a single finding.
    for (const auto& [name, job] : jobs) {
      AddSilences(first_parents, job, environment, debuts, findings);
    }
  }

  MeasuredCommits all;
  for (int position = 0; const v1::Run* run : run_at) {
    if (run != nullptr) all.Add(position, run);
    ++position;
  }
  const size_t of_jobs = findings.size();
  for (const MeasuredCommits& environment : environments) {
    AddSilences(first_parents, environment, all, {}, findings);
  }
  for (size_t i = of_jobs; i < findings.size(); ++i) {
    const auto timeline = std::ranges::find(
        timelines, findings[i].environment(), &model::Timeline::environment);
    if (timeline != timelines.end() && HasSeveralJobs(*timeline)) {
      findings[i].clear_job();
    }
  }
  return findings;
}

}  // namespace

std::vector<v1::Finding> FindSilentJobs(
    const model::FirstParentHistory& first_parents,
    absl::Span<const model::Timeline> timelines, const v1::Policy& rules) {
  std::vector<v1::Finding> kept;
  for (v1::Finding& silence : FindAllSilentJobs(first_parents, timelines)) {
    const policy::Settings settings = SettingsOfFinding(rules, silence);
    if (settings.ignored()) continue;
    if (settings.gate != nullptr) {
      silence.set_auxiliary(!settings.gate->gate());
      silence.set_rule(settings.gate->name());
    }
    kept.push_back(std::move(silence));
  }
  return kept;
}

}  // namespace benchwatch::analysis
