#include "core/analysis/incidents/incident_state.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <string>
#include <vector>

#include "core/analysis/findings/placed_finding.h"

namespace benchwatch::analysis {
namespace {

// What counts for the state: each series' newest confirmed finding, which after
// a relapse is the relapse.
std::map<std::string, const v1::Finding*> DecidingFindings(
    absl::Span<const v1::Finding* const> findings,
    const model::FirstParentHistory& first_parents) {
  std::map<std::string, const v1::Finding*> newest;
  for (const v1::Finding* finding : findings) {
    if (finding->auxiliary() || finding->provisional()) continue;
    const v1::Finding*& known = newest[SubjectKey(*finding)];
    if (known == nullptr || first_parents.Find(finding->commit()) >
                                first_parents.Find(known->commit())) {
      known = finding;
    }
  }
  return newest;
}

}  // namespace

double LossOf(const v1::Finding& finding) {
  // A failure ranks above any slowdown. A silence ranks low, as nothing is
  // known to be worse.
  constexpr double kFailureLoss = 10;
  constexpr double kLeastLoss = 1e-3;
  if (finding.kind() == v1::KIND_FAILURE) return kFailureLoss;
  double loss = 0;
  if (finding.has_spread()) {
    loss = std::log1p(std::abs(SpreadWidth(finding.spread(), true) -
                               SpreadWidth(finding.spread(), false)));
  } else if (finding.before() > 0 && finding.after() > 0) {
    loss = std::abs(std::log(finding.after()) - std::log(finding.before()));
  } else if (finding.has_before()) {
    loss = std::log1p(finding.has_change() ? std::abs(finding.change()) : 1);
  }
  return std::clamp(loss, kLeastLoss, kFailureLoss - 1);
}

void SetIncidentState(absl::Span<const v1::Finding* const> findings,
                      const model::FirstParentHistory& first_parents,
                      v1::Incident& incident) {
  // Noise hides the recovery of a few small findings among many.
  constexpr double kRecoveredFindings = 0.8;
  constexpr double kRecoveredLoss = 0.9;
  incident.set_imported(std::ranges::all_of(findings, &v1::Finding::imported));
  const auto deciding = DecidingFindings(findings, first_parents);
  if (deciding.empty()) {
    incident.set_state(v1::STATE_PROVISIONAL);
    return;
  }
  double loss = 0;
  double won_back = 0;
  // The same without what a series gained beyond its own loss.
  double repaid = 0;
  double recovered_loss = 0;
  std::vector<int> recovered_at;
  for (const auto& [key, finding] : deciding) {
    const double size = LossOf(*finding);
    loss += size;
    won_back += size * finding->recovery().share();
    repaid += size * std::min(1.0, finding->recovery().share());
    if (const auto position =
            first_parents.Find(finding->recovery().commit())) {
      recovered_loss += size;
      recovered_at.push_back(*position);
    }
  }
  const bool recovered =
      recovered_loss >= kRecoveredLoss * loss &&
      recovered_at.size() >= kRecoveredFindings * deciding.size();
  incident.set_state(recovered ? v1::STATE_RECOVERED : v1::STATE_OPEN);
  if (recovered) {
    const auto enough = static_cast<size_t>(
        std::ceil(kRecoveredFindings * recovered_at.size()));
    std::ranges::sort(recovered_at);
    incident.mutable_recovery()->set_commit(
        first_parents.commits()[recovered_at[enough - 1]].revision());
  }
  if (won_back > 0) {
    incident.mutable_recovery()->set_share((recovered ? won_back : repaid) /
                                           loss);
  }
}

}  // namespace benchwatch::analysis
