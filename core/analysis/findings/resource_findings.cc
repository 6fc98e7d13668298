#include "core/analysis/findings/resource_findings.h"

#include <algorithm>
#include <string>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "core/model/metrics.h"
#include "core/policy/gating.h"

namespace benchwatch::analysis {

void ExcuseCpuFindings(const v1::Policy& policy,
                       absl::Span<PlacedFinding* const> findings) {
  const auto moves_level = [](const v1::Finding& finding, v1::Effect effect) {
    return finding.effect() == effect && (finding.kind() == v1::KIND_STEP ||
                                          finding.kind() == v1::KIND_DRIFT);
  };
  absl::flat_hash_map<std::string, std::vector<CommitRange>> speedups;
  for (const PlacedFinding* placed : findings) {
    const v1::Finding& finding = placed->finding;
    if (moves_level(finding, v1::EFFECT_IMPROVEMENT) && finding.after() > 0 &&
        model::IsWallTime(finding.metric(), finding.unit())) {
      speedups[model::BenchmarkKeyIn(finding.environment(), finding)].push_back(
          placed->range);
    }
  }
  for (PlacedFinding* placed : findings) {
    v1::Finding& finding = placed->finding;
    if (!moves_level(finding, v1::EFFECT_REGRESSION)) continue;
    const auto found =
        speedups.find(model::BenchmarkKeyIn(finding.environment(), finding));
    if (found == speedups.end() ||
        std::ranges::none_of(found->second, [&](const CommitRange& range) {
          return range.Overlaps(placed->range);
        })) {
      continue;
    }
    v1::Series series;
    model::CopySeriesFields(finding, &series);
    if (policy::YieldsToWallTime(policy::SettingsFor(policy, series), series)) {
      finding.set_auxiliary(true);
    }
  }
}

}  // namespace benchwatch::analysis
