#include "core/analysis/compare/attempts.h"

#include <algorithm>
#include <utility>

#include "core/model/normalize.h"
#include "core/model/series.h"
#include "core/policy/rules.h"

namespace benchwatch::analysis::comparison {
namespace {

// The code of a time-out only says how we killed the process, so it is dropped.
FailureGroup MakeFailureGroup(v1::Status status, int code, int count) {
  return {status, status == v1::STATUS_TIMED_OUT ? 0 : code, count};
}

std::vector<FailureGroup> GroupFailedTrials(
    const v1::Measurement& measurement) {
  std::vector<FailureGroup> failure_groups;
  for (const v1::Trial& trial : measurement.trials()) {
    if (!model::IsFailure(trial.status())) continue;
    failure_groups.push_back(MakeFailureGroup(
        trial.status(),
        trial.signal() > 0 ? -trial.signal() : trial.exit_code(), 1));
  }
  return failure_groups;
}

}  // namespace

std::vector<Attempt> AttemptReader::Read(
    absl::Span<const model::Observation> observations,
    const model::Timeline& timeline, const std::string& key) {
  std::vector<Attempt> attempts;
  attempts.reserve(observations.size());
  for (const model::Observation& seen : observations) {
    const bool ran = seen.value.has_value() || seen.status == v1::STATUS_OK;
    const int passed = std::max<int>(seen.trials.size(), ran ? 1 : 0);
    Attempt& attempt = attempts.emplace_back(
        Attempt{timeline.runs[seen.run].run, seen.value.has_value(),
                passed + seen.failed_trials});
    if (!model::IsFailure(seen.status)) continue;
    attempt.failure_groups = {
        MakeFailureGroup(seen.status, seen.failure_code, seen.failed_trials)};
    if (seen.failed_trials < 2) continue;
    const ByKey& exact = FailureGroupsIn(*attempt.run);
    if (const auto found = exact.find(key); found != exact.end()) {
      attempt.failure_groups = found->second;
    }
  }
  return attempts;
}

const AttemptReader::ByKey& AttemptReader::FailureGroupsIn(const v1::Run& run) {
  const auto [entry, added] = by_run_.try_emplace(&run);
  if (!added) return entry->second;
  for (const v1::Measurement& measurement : run.measurements()) {
    std::vector<FailureGroup> failure_groups = GroupFailedTrials(measurement);
    if (failure_groups.empty()) continue;
    v1::Series series;
    model::CopySeriesIdentity(measurement, &series);
    series.set_environment(run.environment());
    policy::ApplyRenames(policy_, &series);
    entry->second[model::SeriesKey(series)] = std::move(failure_groups);
  }
  return entry->second;
}

}  // namespace benchwatch::analysis::comparison
