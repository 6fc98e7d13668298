#include "core/policy/warnings.h"

#include <algorithm>

#include "absl/strings/str_cat.h"
#include "core/model/text.h"
#include "core/policy/rules.h"

namespace benchwatch::policy {
namespace {

// Empty if the rule has an effect.
std::string WhyIdle(const v1::Rule& rule, const std::vector<v1::Series>& all,
                    const model::CommitGraph& graph) {
  const std::string& unit = rule.budget().unit();
  bool selects = false;
  bool has_unit = unit.empty();
  for (const v1::Series& series : all) {
    if (!Selects(rule.selector(), series)) continue;
    selects = true;
    has_unit |= series.unit() == unit;
  }
  if (!selects) return "matches no series";
  if (!has_unit)
    return "matches no series in its budget's unit, " + model::Quote(unit);
  if (rule.baseline_from().empty()) return "";
  const absl::StatusOr<std::string> revision =
      graph.Resolve(rule.baseline_from());
  return revision.ok() ? ""
                       : absl::StrCat("starts no baseline yet: ",
                                      revision.status().message());
}

}  // namespace

std::vector<std::string> FindIdleParts(const v1::Policy& policy,
                                       std::vector<v1::Series> series,
                                       const model::CommitGraph& graph) {
  std::vector<std::string> warnings;
  if (series.empty()) return warnings;
  for (const v1::Rename& rename : policy.renames()) {
    bool used = false;
    for (v1::Series& one : series) used |= ApplyRename(rename, &one);
    if (used) continue;
    const v1::Selector& from = rename.from();
    warnings.push_back(
        absl::StrCat("the rename from ",
                     model::Quote(from.benchmark().empty() ? from.suite()
                                                           : from.benchmark()),
                     " matches no series"));
  }
  for (const v1::Rule& rule : policy.rules()) {
    if (const std::string why = WhyIdle(rule, series, graph); !why.empty()) {
      warnings.push_back(
          absl::StrCat("the rule ", model::Quote(rule.name()), " ", why));
    }
  }
  for (const std::string& name : policy.expected_environments()) {
    if (std::ranges::count(series, name, &v1::Series::environment) == 0) {
      warnings.push_back(absl::StrCat("the expected environment ",
                                      model::Quote(name),
                                      " has never reported"));
    }
  }
  return warnings;
}

}  // namespace benchwatch::policy
