#include "core/policy/warnings.h"

#include <algorithm>
#include <set>
#include <utility>

#include "absl/container/flat_hash_set.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "core/model/series.h"
#include "core/model/text.h"
#include "core/policy/rules.h"

namespace benchwatch::policy {
namespace {

// Each series of some runs, once.
class DistinctSeries {
 public:
  void Add(const v1::Run& run, const v1::Measurement& measurement) {
    if (!seen_.emplace(run.environment(), model::SeriesKey(measurement))
             .second) {
      return;
    }
    v1::Series& series = all_.emplace_back();
    model::CopySeriesIdentity(measurement, &series);
    series.set_environment(run.environment());
  }

  std::vector<v1::Series>& all() { return all_; }

 private:
  absl::flat_hash_set<std::pair<std::string, std::string>> seen_;
  std::vector<v1::Series> all_;
};

// Empty if the rule has an effect.
std::string WhyUnused(const v1::Rule& rule,
                      const std::vector<v1::Series>& all) {
  std::set<std::string> units;
  bool has_variant = false;
  for (const v1::Series& series : all) {
    if (!Selects(rule.selector(), series)) continue;
    units.insert(model::Quote(series.unit()));
    if (rule.has_ratio() && !has_variant) {
      has_variant = OtherVariant(rule.ratio(), series).has_value();
    }
  }
  if (units.empty()) return "matches no series";
  if (const std::string& unit = rule.budget().unit();
      !unit.empty() && !units.contains(model::Quote(unit))) {
    return absl::StrCat("matches no series in its budget's unit, ",
                        model::Quote(unit), ", only in ",
                        absl::StrJoin(units, ", "));
  }
  if (rule.has_ratio() && !has_variant) {
    return "matches no other variant to hold against " +
           model::Quote(model::FormatParameters(rule.ratio().against()));
  }
  return "";
}

std::string WarnOfRule(const v1::Rule& rule, absl::string_view complaint) {
  return absl::StrCat("the rule ", model::Quote(rule.name()), " ", complaint);
}

}  // namespace

std::vector<std::string> FindUnusedRules(const v1::Policy& policy,
                                         std::vector<v1::Series> series) {
  std::vector<std::string> warnings;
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
    if (const std::string why = WhyUnused(rule, series); !why.empty()) {
      warnings.push_back(WarnOfRule(rule, why));
    }
  }
  return warnings;
}

std::vector<std::string> FindUnusedRules(
    const v1::Policy& policy, std::initializer_list<const model::Runs*> files) {
  if (policy.rules().empty() && policy.renames().empty()) return {};
  DistinctSeries distinct;
  for (const model::Runs* runs : files) {
    for (const v1::Run& run : *runs) {
      for (const v1::Measurement& measurement : run.measurements()) {
        distinct.Add(run, measurement);
      }
    }
  }
  return FindUnusedRules(policy, std::move(distinct.all()));
}

std::vector<std::string> FindUnusedParts(const v1::Policy& policy,
                                         std::vector<v1::Series> series,
                                         const model::CommitGraph& graph) {
  if (series.empty()) return {};
  std::vector<std::string> warnings = FindUnusedRules(policy, series);
  for (const v1::Rule& rule : policy.rules()) {
    if (rule.baseline_from().empty()) continue;
    const absl::Status status = graph.Resolve(rule.baseline_from()).status();
    if (status.ok()) continue;
    warnings.push_back(WarnOfRule(
        rule, absl::StrCat("starts no baseline yet: ", status.message())));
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
