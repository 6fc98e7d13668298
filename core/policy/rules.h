// What a policy means for each series.
#ifndef CORE_POLICY_RULES_H_
#define CORE_POLICY_RULES_H_

#include <optional>
#include <string>
#include <vector>

#include "absl/strings/string_view.h"
#include "benchwatch/v1/policy.pb.h"
#include "benchwatch/v1/series.pb.h"
#include "core/model/commit_graph.h"
#include "core/model/history.h"

namespace benchwatch::policy {

// For each setting, the rule that decides it for one series, or null.
struct Settings {
  const v1::Rule* threshold = nullptr;
  const v1::Rule* direction = nullptr;
  const v1::Rule* gate = nullptr;
  const v1::Rule* ignore = nullptr;
  const v1::Rule* baseline_from = nullptr;
  const v1::Rule* budget = nullptr;
  const v1::Rule* ratio = nullptr;
};

// `series` has its new name. The answer points into `policy`. A budget in
// another unit than the series' does not apply.
Settings SettingsFor(const v1::Policy& policy, const v1::Series& series);

// Gives `series` its present name; false if that is the one it has.
bool ApplyRenames(const v1::Policy& policy, v1::Series* series);

// Joins renamed series, drops ignored ones, sets directions and `auxiliary`,
// and drops what was measured before a fresh baseline that is on `line`.
void ApplyPolicy(const v1::Policy& policy, const model::Line& line,
                 model::History* history);

}  // namespace benchwatch::policy

#endif  // CORE_POLICY_RULES_H_
