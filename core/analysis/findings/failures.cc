#include "core/analysis/findings/failures.h"

#include <algorithm>
#include <utility>

#include "core/analysis/findings/hardware_changes.h"
#include "core/model/normalize.h"
#include "core/stats/change_points/outages.h"

namespace benchwatch::analysis {
namespace {

struct CommitOutcome {
  int commit;
  // OK if any run was, else how the newest one ended.
  v1::Status status;
};

std::vector<CommitOutcome> CommitOutcomes(const model::SeriesHistory& series,
                                          const model::Timeline& timeline) {
  std::vector<CommitOutcome> outcomes;
  for (const model::Observation& observation : series.observations) {
    if (observation.status == v1::STATUS_SKIPPED) continue;
    const int commit = timeline.runs[observation.run].commit;
    if (outcomes.empty() || outcomes.back().commit != commit) {
      outcomes.push_back({commit, observation.status});
    } else if (outcomes.back().status != v1::STATUS_OK) {
      outcomes.back().status = observation.status;
    }
  }
  return outcomes;
}

}  // namespace

std::vector<v1::Finding> FindFailures(const model::SeriesHistory& series,
                                      const WindowView& window) {
  if (std::ranges::none_of(series.observations, model::IsFailure,
                           &model::Observation::status)) {
    return {};
  }
  const std::vector<CommitOutcome> outcomes =
      CommitOutcomes(series, window.timeline());
  const int count = static_cast<int>(outcomes.size());
  std::vector<bool> failed(count);
  for (int i = 0; i < count; ++i) {
    failed[i] = model::IsFailure(outcomes[i].status);
  }

  std::vector<v1::Finding> findings;
  const auto add = [&](int begin, int at, int end, v1::Effect effect) {
    if (at == 0 || at == count) return;
    const int last_good = outcomes[at - 1].commit;
    const int commit = outcomes[at].commit;
    const bool broke = effect == v1::EFFECT_REGRESSION;
    const bool provisional = end == count && end - at < kLastingFailures;
    if (!window.Reports(commit, commit) || (provisional && window.closed())) {
      return;
    }
    v1::Finding& finding = findings.emplace_back(window.NewFinding(
        series.series, v1::KIND_FAILURE, last_good, commit, commit));
    finding.set_effect(effect);
    finding.set_status(outcomes[broke ? at : at - 1].status);
    finding.set_provisional(provisional);
    finding.set_points_before(at - begin);
    finding.set_points_after(end - at);
    for (v1::Difference& difference :
         LastingDifferences(series, window.timeline(), last_good, commit)) {
      *finding.add_hardware_changes() = std::move(difference);
    }
  };
  const std::vector<stats::Outage> outages =
      stats::FindFailingStretches(failed);
  for (size_t i = 0; i < outages.size(); ++i) {
    const auto [begin, end] = outages[i];
    add(i == 0 ? 0 : outages[i - 1].end, begin, end, v1::EFFECT_REGRESSION);
    add(begin, end, i + 1 == outages.size() ? count : outages[i + 1].begin,
        v1::EFFECT_IMPROVEMENT);
  }
  return findings;
}

}  // namespace benchwatch::analysis
