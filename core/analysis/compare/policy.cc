#include "core/analysis/compare/policy.h"

#include "core/model/series.h"

namespace benchwatch::analysis::comparison {

policy::Settings SettingsOfRow(const v1::Policy& policy, const v1::Row& row) {
  if (policy.rules().empty()) return {};
  v1::Series series;
  model::CopySeriesFields(row, &series);
  return policy::SettingsFor(policy, series);
}

void NameDecidingRule(const policy::Settings& settings, v1::Row& row) {
  const bool kept_from_gating = settings.gate != nullptr && row.auxiliary();
  if (!kept_from_gating && row.verdict() == v1::VERDICT_NEW) {
    if (settings.baseline_from) row.set_rule(settings.baseline_from->name());
  } else if (!kept_from_gating && row.has_change() &&
             row.verdict() != v1::VERDICT_FAILED) {
    for (const v1::Rule* rule : {settings.baseline_from, settings.gate,
                                 settings.direction, settings.threshold}) {
      if (rule != nullptr) row.set_rule(rule->name());
    }
  } else if (settings.gate != nullptr) {
    row.set_rule(settings.gate->name());
  }
}

}  // namespace benchwatch::analysis::comparison
