#include "core/policy/validate.h"

#include <algorithm>
#include <cmath>
#include <string>

#include "absl/strings/str_cat.h"
#include "core/model/series.h"
#include "core/model/status_macros.h"
#include "core/model/text.h"
#include "core/model/units.h"
#include "core/model/validate.h"

namespace benchwatch::policy {
namespace {

constexpr int kMaxPolicyEntries = 2000;

absl::Status Demand(bool holds, absl::string_view key,
                    absl::string_view complaint) {
  if (holds) return absl::OkStatus();
  return absl::InvalidArgumentError(absl::StrCat(key, " ", complaint));
}

absl::Status DemandText(absl::string_view key, absl::string_view text) {
  return Demand(
      text.size() <= model::kMaxTextBytes && model::IsStorableText(text), key,
      absl::StrCat("must be UTF-8 without NUL, of at most ",
                   model::kMaxTextBytes, " bytes"));
}

absl::Status DemandTexts(absl::string_view key, const model::StringMap& map) {
  for (const auto& [name, value] : map) {
    RETURN_IF_ERROR(DemandText(key, name));
    RETURN_IF_ERROR(DemandText(key, value));
  }
  return absl::OkStatus();
}

absl::Status DemandNames(
    absl::string_view key,
    const google::protobuf::RepeatedPtrField<std::string>& names) {
  RETURN_IF_ERROR(
      Demand(names.size() <= kMaxPolicyEntries, key,
             absl::StrCat("may have at most ", kMaxPolicyEntries, " names")));
  for (const std::string& name : names) {
    RETURN_IF_ERROR(
        Demand(!name.empty(), key, "holds an empty name; remove it"));
    RETURN_IF_ERROR(DemandText(key, name));
  }
  return absl::OkStatus();
}

absl::Status ValidateSelector(const v1::Selector& selector) {
  RETURN_IF_ERROR(DemandText("suite", selector.suite()));
  RETURN_IF_ERROR(DemandText("benchmark", selector.benchmark()));
  RETURN_IF_ERROR(DemandText("metric", selector.metric()));
  RETURN_IF_ERROR(DemandText("environment", selector.environment()));
  return DemandTexts("parameters", selector.parameters());
}

absl::Status ValidateLimits(const v1::Rule& rule) {
  const v1::Quantity& budget = rule.budget();
  RETURN_IF_ERROR(Demand(std::isfinite(budget.value()) && budget.value() >= 0,
                         "budget", "must be finite and not negative"));
  RETURN_IF_ERROR(DemandText("budget", budget.unit()));
  RETURN_IF_ERROR(Demand(model::ParseUnit(budget.unit()).name == budget.unit(),
                         "budget",
                         "must be converted to a base unit, such as s or B"));
  if (rule.has_warn_at()) {
    RETURN_IF_ERROR(Demand(rule.has_budget(), "warn_at",
                           "needs a budget in the same rule"));
    RETURN_IF_ERROR(Demand(rule.warn_at() > 0 && rule.warn_at() <= 1, "warn_at",
                           "must be above 0% and at most 100%"));
  }
  if (!rule.has_ratio()) return absl::OkStatus();
  const v1::RatioLimit& ratio = rule.ratio();
  RETURN_IF_ERROR(Demand(!ratio.against().empty() &&
                             std::isfinite(ratio.limit()) && ratio.limit() > 0,
                         "ratio",
                         "needs the other variant and a limit above 0, as in "
                         R"({against = {variant = "old"}, limit = 2})"));
  return DemandTexts("ratio", ratio.against());
}

bool HasSetting(const v1::Rule& rule) {
  return rule.has_threshold() ||
         rule.direction() != v1::DIRECTION_UNSPECIFIED || rule.has_gate() ||
         rule.has_ignore() || !rule.baseline_from().empty() ||
         rule.has_budget() || rule.has_ratio();
}

absl::Status ValidateNewName(absl::string_view key, absl::string_view from,
                             absl::string_view to) {
  RETURN_IF_ERROR(DemandText(key, to));
  return Demand(std::ranges::count(to, '*') <= std::ranges::count(from, '*'),
                key,
                "has more * than the old name; each * repeats what one * of "
                "the old name matched, so remove the extra ones");
}

}  // namespace

absl::Status ValidateLists(const v1::Policy& policy) {
  RETURN_IF_ERROR(DemandNames("tracked_branches", policy.tracked_branches()));
  RETURN_IF_ERROR(
      DemandNames("expected_environments", policy.expected_environments()));
  const std::string too_many =
      absl::StrCat("may be given at most ", kMaxPolicyEntries, " times");
  RETURN_IF_ERROR(
      Demand(policy.rules_size() <= kMaxPolicyEntries, "rule", too_many));
  return Demand(policy.renames_size() <= kMaxPolicyEntries, "rename", too_many);
}

absl::Status ValidateRule(const v1::Rule& rule) {
  RETURN_IF_ERROR(DemandText("name", rule.name()));
  RETURN_IF_ERROR(ValidateSelector(rule.selector()));
  RETURN_IF_ERROR(
      Demand(std::isfinite(rule.threshold()) && rule.threshold() >= 0,
             "threshold", "must be finite and not negative"));
  RETURN_IF_ERROR(Demand(v1::Direction_IsValid(rule.direction()), "better",
                         "must be lower or higher"));
  RETURN_IF_ERROR(DemandText("baseline_from", rule.baseline_from()));
  RETURN_IF_ERROR(ValidateLimits(rule));
  return Demand(HasSetting(rule), "the rule",
                "sets nothing; give it threshold, better, gate, ignore, "
                "baseline_from, budget or ratio");
}

absl::Status ValidateRename(const v1::Rename& rename) {
  const v1::Selector& from = rename.from();
  RETURN_IF_ERROR(ValidateSelector(from));
  RETURN_IF_ERROR(Demand(!rename.benchmark().empty() || !rename.suite().empty(),
                         "the rename", "needs to or to_suite"));
  RETURN_IF_ERROR(
      Demand(rename.benchmark().empty() || !from.benchmark().empty(), "to",
             "needs from, the old name"));
  RETURN_IF_ERROR(Demand(!from.benchmark().empty() || !from.suite().empty(),
                         "to_suite", "needs from_suite or from"));
  RETURN_IF_ERROR(Demand(from.parameters().empty() && from.metric().empty() &&
                             from.environment().empty(),
                         "the rename",
                         "may choose by suite and benchmark only"));
  RETURN_IF_ERROR(ValidateNewName("to", from.benchmark(), rename.benchmark()));
  return ValidateNewName("to_suite", from.suite(), rename.suite());
}

absl::Status ValidatePolicy(const v1::Policy& policy) {
  RETURN_IF_ERROR(ValidateLists(policy));
  for (int number = 0; const v1::Rule& rule : policy.rules()) {
    const std::string place = absl::StrCat("rule ", ++number);
    RETURN_IF_ERROR(At(place, Demand(!rule.name().empty(), "name",
                                     "is empty; give the rule a name")));
    RETURN_IF_ERROR(At(place, ValidateRule(rule)));
  }
  for (int number = 0; const v1::Rename& rename : policy.renames()) {
    RETURN_IF_ERROR(
        At(absl::StrCat("rename ", ++number), ValidateRename(rename)));
  }
  return absl::OkStatus();
}

}  // namespace benchwatch::policy
