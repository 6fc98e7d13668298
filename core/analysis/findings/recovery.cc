#include "core/analysis/findings/recovery.h"

#include <algorithm>
#include <cmath>

namespace benchwatch::analysis {
namespace {

// A regression has recovered once this much of it is won back.
constexpr double kRecoveredShare = 0.8;
// A relapse is within this factor of the first regression's size.
constexpr double kRelapseSizeFactor = 2;

// A change on a scale where higher is worse.
struct Move {
  double from = 0;
  double to = 0;

  double loss() const { return to - from; }
  double ShareWonBackAt(double now) const { return (to - now) / loss(); }
};

Move MoveOf(const v1::Finding& finding) {
  const bool worse = finding.effect() == v1::EFFECT_REGRESSION;
  if (finding.has_spread()) {
    return {SpreadWidth(finding.spread(), false),
            SpreadWidth(finding.spread(), true)};
  }
  if (!finding.has_before()) return worse ? Move{0, 1} : Move{1, 0};
  const double sign = worse == (finding.after() > finding.before()) ? 1 : -1;
  return {sign * finding.before(), sign * finding.after()};
}

struct Regression {
  PlacedFinding* placed;
  Move measured;
  // The same with only reported changes adding up, so that a revert counts in
  // full even if noise has moved the level since.
  Move chained;
};

double Chain(double level, const Move& move) {
  const bool proportional = move.from * move.to > 0 && level * move.from > 0;
  return proportional ? level * (move.to / move.from) : level + move.loss();
}

bool CountsAsRecovered(const v1::Finding& finding, double share,
                       double min_change) {
  if (share >= kRecoveredShare) return true;
  // What is left would not have been reported.
  return finding.kind() != v1::KIND_SPREAD && finding.has_change() &&
         share >= 0.5 && (1 - share) * std::abs(finding.change()) < min_change;
}

bool IsRelapse(const Move& again, const Move& first) {
  return again.loss() <= kRelapseSizeFactor * first.loss() &&
         first.loss() <= kRelapseSizeFactor * again.loss();
}

}  // namespace

void FollowRecoveries(std::vector<PlacedFinding>& findings, double min_change) {
  // An improvement goes to the newest open regression first.
  std::vector<Regression> open;
  std::vector<Regression> just_recovered;
  int recovered_at = 0;
  double level = 0;
  for (PlacedFinding& placed : findings) {
    v1::Finding& finding = placed.finding;
    const Move move = MoveOf(finding);
    if (open.empty()) level = move.from;
    const Move chained{level, Chain(level, move)};
    level = chained.to;

    if (finding.effect() == v1::EFFECT_REGRESSION && move.loss() > 0) {
      const auto first = std::ranges::find_if(
          just_recovered,
          [&](const Regression& old) { return IsRelapse(move, old.measured); });
      if (first != just_recovered.end() &&
          placed.index - recovered_at <= kRelapseCommits) {
        const v1::Finding& old = first->placed->finding;
        finding.set_relapse_of(old.relapse_of().empty() ? old.commit()
                                                        : old.relapse_of());
        just_recovered.erase(first);
      }
      open.push_back({&placed, move, chained});
    }
    // A time of exactly zero is what a script reports when the work did not
    // run.
    const bool vanished = finding.unit() == "s" && finding.has_after() &&
                          finding.after() == 0 && !open.empty() &&
                          open.back().measured.from != 0;
    if (finding.effect() != v1::EFFECT_IMPROVEMENT || finding.provisional() ||
        vanished) {
      continue;
    }
    for (; !open.empty(); open.pop_back()) {
      const Regression& newest = open.back();
      const double share = std::max(newest.measured.ShareWonBackAt(move.to),
                                    newest.chained.ShareWonBackAt(level));
      if (!std::isfinite(share) || share <= 0) break;
      v1::Finding& regression = newest.placed->finding;
      regression.mutable_recovery()->set_share(share);
      if (!CountsAsRecovered(regression, share, min_change)) break;
      regression.mutable_recovery()->set_commit(
          finding.has_drift() ? finding.drift().end_commit()
                              : finding.commit());
      if (recovered_at != placed.index) just_recovered.clear();
      recovered_at = placed.index;
      just_recovered.push_back(newest);
    }
  }
}

}  // namespace benchwatch::analysis
