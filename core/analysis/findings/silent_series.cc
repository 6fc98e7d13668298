#include "core/analysis/findings/silent_series.h"

#include <algorithm>
#include <map>
#include <set>

#include "absl/strings/string_view.h"
#include "absl/time/time.h"
#include "core/model/times.h"
#include "core/stats/change_points/outages.h"

namespace benchwatch::analysis {
namespace {

// Runs of its job that a series must miss to be provisionally silent, to be
// silent, and to be silent however little time has passed.
constexpr int kMissedToSuspect = 3;
constexpr int kMissedToConfirm = 5;
constexpr int kMissedInAnyTime = 20;

// A job's shards at one commit.
struct ShardTally {
  std::set<int> reported;
  int expected = 0;
};

// Whether a job that has not run since `commit` can be expected to run again.
bool StillToRun(const std::vector<int>& commits, int commit, int newest) {
  if (commits.empty() || commits.back() > commit) return false;
  int cadence = commits.size() == 1 ? kWindowMargin : 0;
  for (size_t i = 1; i < commits.size(); ++i) {
    cadence = std::max(cadence, commits[i] - commits[i - 1]);
  }
  return newest - commits.back() <= 3 * cadence;
}

}  // namespace

JobSchedule::JobSchedule(const WindowView& window) : window_(window) {
  // Shards of the newest commits may still be running.
  constexpr int kCommitsInFlight = 8;
  const model::Timeline& timeline = window.timeline();
  const int in_flight =
      static_cast<int>(timeline.commits.size()) - kCommitsInFlight;
  std::map<absl::string_view, int> numbers;
  std::map<std::pair<int, int>, ShardTally> unfinished;
  for (const auto& [commit, run, row] : timeline.runs) {
    const auto [entry, added] =
        numbers.try_emplace(run->job(), static_cast<int>(jobs_.size()));
    if (added) jobs_.push_back({run->job()});
    const int job = job_of_run_.emplace_back(entry->second);
    if (commit >= in_flight && run->shard_count() > 1) {
      ShardTally& shards = unfinished[{job, commit}];
      shards.reported.insert(run->shard());
      shards.expected = std::max(shards.expected, run->shard_count());
      if (std::ssize(shards.reported) < shards.expected) continue;
    }
    std::vector<int>& commits = jobs_[job].commits;
    if (commits.empty() || commits.back() != commit) commits.push_back(commit);
  }
}

std::vector<v1::Finding> JobSchedule::FindSilences(
    const model::SeriesHistory& series) const {
  const model::Timeline& timeline = window_.timeline();
  std::vector<Report> reports;
  reports.reserve(series.observations.size());
  std::vector<bool> reported_by(jobs_.size());
  for (const model::Observation& observation : series.observations) {
    const int commit = timeline.runs[observation.run].commit;
    if (!reports.empty() && reports.back().commit == commit) reports.pop_back();
    reports.push_back({commit, observation.run});
    reported_by[job_of_run_[observation.run]] = true;
  }
  std::vector<v1::Finding> findings;
  if (reports.empty() || reports.size() == timeline.commits.size()) {
    return findings;
  }
  const auto [first, first_run] = reports.front();
  if (first > 0 && window_.Reports(first, first) &&
      window_.HasPast(series.series)) {
    findings.push_back(NewSilence(series.series, job_of_run_[first_run],
                                  first - 1, first, v1::EFFECT_IMPROVEMENT));
    findings.back().set_points_after(static_cast<int>(reports.size()));
  }
  for (int job = 0; job < std::ssize(jobs_); ++job) {
    if (reported_by[job]) {
      AddSilencesOfJob(series.series, reports, job, findings);
    }
  }
  return findings;
}

void JobSchedule::AddSilencesOfJob(const v1::Series& series,
                                   const std::vector<Report>& reports, int job,
                                   std::vector<v1::Finding>& findings) const {
  const std::vector<int>& chances = jobs_[job].commits;
  std::vector<int> taken;
  for (int chance = 0; const Report& report : reports) {
    while (chance < std::ssize(chances) && chances[chance] < report.commit) {
      ++chance;
    }
    if (chance < std::ssize(chances) && chances[chance] == report.commit) {
      taken.push_back(chance);
    }
  }
  for (const auto [begin, end] : stats::FindLongGaps(
           taken, static_cast<int>(chances.size()), kMissedToSuspect)) {
    const auto next = std::ranges::upper_bound(reports, chances[begin - 1], {},
                                               &Report::commit);
    const Report& last = *(next - 1);
    const bool resumed = next != reports.end();
    // Another job has taken it over.
    if (job_of_run_[last.run] != job ||
        (resumed && job_of_run_[next->run] != job)) {
      continue;
    }
    const int missed = end - begin;
    const bool provisional =
        resumed ? missed < kMissedToConfirm
                : !window_.closed() && CouldHaveMoved(last, missed);
    if (resumed && provisional) continue;
    if (window_.Reports(last.commit + 1, last.commit + 1)) {
      v1::Finding& finding = findings.emplace_back(NewSilence(
          series, job, last.commit, chances[begin], v1::EFFECT_REGRESSION));
      finding.set_provisional(provisional);
      finding.set_points_before(static_cast<int>(next - reports.begin()));
      finding.set_points_after(missed);
    }
    if (resumed && window_.Reports(next->commit, next->commit)) {
      v1::Finding& finding = findings.emplace_back(NewSilence(
          series, job, chances[end - 1], next->commit, v1::EFFECT_IMPROVEMENT));
      finding.set_points_before(missed);
      finding.set_points_after(static_cast<int>(reports.end() - next));
    }
  }
}

// Whether a job that runs less often may yet report the series: a known one
// that has not run since, or a nightly one that has never run.
bool JobSchedule::CouldHaveMoved(const Report& last, int missed) const {
  constexpr absl::Duration kNight = absl::Hours(36);
  const model::Timeline& timeline = window_.timeline();
  const int newest = timeline.runs.back().commit;
  if (missed < kMissedToConfirm || std::ranges::any_of(
                                       jobs_,
                                       [&](const Job& job) {
                                         return StillToRun(job.commits,
                                                           last.commit, newest);
                                       })) {
    return true;
  }
  const v1::Run& then = *timeline.runs[last.run].run;
  const v1::Run& now = *timeline.runs.back().run;
  const bool timed =
      then.has_start_time() && now.has_start_time() && !now.imported();
  return timed && missed < kMissedInAnyTime &&
         model::FromProto(now.start_time()) -
                 model::FromProto(then.start_time()) <
             kNight;
}

v1::Finding JobSchedule::NewSilence(const v1::Series& series, int job,
                                    int last_good, int commit,
                                    v1::Effect effect) const {
  v1::Finding finding =
      window_.NewFinding(series, v1::KIND_SILENCE, last_good, commit, commit);
  finding.set_effect(effect);
  finding.set_job(jobs_[job].name);
  return finding;
}

}  // namespace benchwatch::analysis
