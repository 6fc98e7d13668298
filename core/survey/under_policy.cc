#include "core/survey/under_policy.h"

#include <algorithm>
#include <map>
#include <utility>

#include "absl/strings/str_cat.h"
#include "core/analysis/compare/limits.h"
#include "core/model/normal_names.h"
#include "core/model/series.h"
#include "core/policy/rules.h"
#include "core/survey/axis.h"

namespace benchwatch::survey {
namespace {

// False if the policy ignores it.
bool FollowRules(const v1::Policy& policy, const std::string& environment,
                 v1::Measurement& measurement) {
  v1::Series series;
  model::CopySeriesFields(measurement, &series);
  series.set_environment(environment);
  policy::ApplyRenames(policy, &series);
  model::CopySeriesIdentity(series, &measurement);
  const policy::Settings settings = policy::SettingsFor(policy, series);
  if (settings.direction) {
    measurement.set_direction(settings.direction->direction());
  }
  if (settings.gate) measurement.set_auxiliary(!settings.gate->gate());
  return !settings.ignored();
}

}  // namespace

void FollowPolicy(const v1::Policy& policy, model::Runs& runs) {
  // Release 0.1.0 stored names in any normal form.
  for (v1::Run& run : runs) model::NormalizeNames(&run);
  if (policy.rules().empty() && policy.renames().empty()) return;
  for (v1::Run& run : runs) {
    google::protobuf::RepeatedPtrField<v1::Measurement> kept;
    for (v1::Measurement& measurement : *run.mutable_measurements()) {
      if (FollowRules(policy, run.environment(), measurement)) {
        *kept.Add() = std::move(measurement);
      }
    }
    *run.mutable_measurements() = std::move(kept);
  }
}

void AddLimits(const model::Runs& runs, const std::string& key,
               v1::Policy policy, v1::Matrix& matrix) {
  if (std::ranges::none_of(policy.rules(), [](const v1::Rule& rule) {
        return rule.has_budget() || rule.has_ratio();
      })) {
    return;
  }
  // A second renaming could change a name again.
  policy.clear_renames();
  const Axis axis(key, runs);
  std::map<std::string, model::Runs> by_column;
  for (const v1::Run& run : runs) *by_column[axis.ColumnOf(run)].Add() = run;
  for (const auto& [column, own] : by_column) {
    for (v1::Row& row : analysis::CheckLimits(own, policy)) {
      if (!column.empty() && column != row.environment()) {
        row.set_reason(absl::StrCat(axis.name(), " ", column,
                                    row.reason().empty() ? "" : ": ",
                                    row.reason()));
      }
      *matrix.add_limits() = std::move(row);
    }
  }
  auto& limits = *matrix.mutable_limits();
  std::stable_sort(limits.pointer_begin(), limits.pointer_end(),
                   [](const v1::Row* a, const v1::Row* b) {
                     return a->verdict() < b->verdict();
                   });
}

}  // namespace benchwatch::survey
