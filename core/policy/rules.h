// What a policy means for each series.
#ifndef CORE_POLICY_RULES_H_
#define CORE_POLICY_RULES_H_

#include <optional>
#include <string>

#include "absl/strings/string_view.h"
#include "benchwatch/v1/policy.pb.h"
#include "benchwatch/v1/series.pb.h"
#include "core/model/commit_graph.h"
#include "core/model/history.h"

namespace benchwatch::policy {

bool Selects(const v1::Selector& selector, const v1::Series& series);

// For each setting, the rule that decides it for one series, or null.
struct Settings {
  bool ignored() const { return ignore != nullptr && ignore->ignore(); }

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

// Sets the series' direction, `auxiliary` and budget where rules decide them.
void ApplySettings(const Settings& settings, v1::Series* series);

// Whether there is a `rule`, and it chooses its series by their metric.
bool NamesMetric(const v1::Rule* rule);

// Whether passing its budget counts against `series`, to which the settings are
// applied. It also does for an auxiliary metric that the budget's rule names.
bool BudgetGates(const Settings& settings, const v1::Series& series);

// The series that `ratio` holds `series` against. Unset for that variant
// itself, and for a series without such parameters.
std::optional<v1::Series> OtherVariant(const v1::RatioLimit& ratio,
                                       v1::Series series);

// Gives `series` its present name; false if that is the one it has.
bool ApplyRename(const v1::Rename& rename, v1::Series* series);
bool ApplyRenames(const v1::Policy& policy, v1::Series* series);

// Whether policy adds `branch` to the default branch in getting findings.
bool TracksBranch(const v1::Policy& policy, absl::string_view branch);

// Returns `policy` with each `baseline_from` resolved to a full revision in
// `first_parents`, or cleared if there is none. Resolving a tag or an
// abbreviation scans the whole history, so do this once before applying a
// policy to many histories.
v1::Policy PinBaselines(v1::Policy policy,
                        const model::FirstParentHistory& first_parents);

// Applies the rules to each series. Renames must already be applied.
void ApplySettings(const v1::Policy& policy, model::History* history);

// The same, and then drops what is not to be judged: ignored series, and what
// was measured before a rule's `baseline_from`, if that commit is in
// `first_parents`.
void ApplyPolicy(const v1::Policy& policy,
                 const model::FirstParentHistory& first_parents,
                 model::History* history);

}  // namespace benchwatch::policy

#endif  // CORE_POLICY_RULES_H_
