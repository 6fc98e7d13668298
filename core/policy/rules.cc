#include "core/policy/rules.h"

#include <algorithm>
#include <optional>
#include <utility>
#include <vector>

#include "absl/strings/match.h"
#include "core/model/series.h"
#include "core/model/unicode.h"
#include "core/policy/pattern.h"

namespace benchwatch::policy {
namespace {

bool FitsPattern(const std::string& pattern, const std::string& text) {
  return pattern.empty() || Matches(pattern, text);
}

// A rename such as "sort*" to "sort_ints*" also selects its own results.
bool IsNewName(const std::string& from, const std::string& to,
               const std::string& name) {
  return to.empty() || (FitsPattern(from, to) && Matches(to, name));
}

// Resolves `name` as a revision, a tag or a unique abbreviation. Empty if it is
// none of those.
std::string RevisionAmong(const std::string& name,
                          const model::FirstParentHistory& first_parents) {
  constexpr size_t kShortestAbbreviation = 4;
  if (name.empty() || first_parents.Find(name)) return name;
  std::string tagged;
  std::vector<std::string> abbreviated;
  for (const v1::Commit& commit : first_parents.commits()) {
    if (std::ranges::count(commit.tags(), name) > 0) tagged = commit.revision();
    if (name.size() >= kShortestAbbreviation &&
        absl::StartsWith(commit.revision(), name)) {
      abbreviated.push_back(commit.revision());
    }
  }
  return tagged.empty() && abbreviated.size() == 1 ? abbreviated.front()
                                                   : tagged;
}

void DropBefore(int first, const model::FirstParentHistory& first_parents,
                const model::Timeline& timeline, model::SeriesHistory& entry) {
  std::erase_if(entry.observations, [&](const model::Observation& seen) {
    const int commit = timeline.runs[seen.run].commit;
    return first_parents.Find(timeline.commits[commit]).value_or(first) < first;
  });
}

}  // namespace

bool Selects(const v1::Selector& selector, const v1::Series& series) {
  return FitsPattern(selector.benchmark(), series.benchmark()) &&
         FitsPattern(selector.suite(), series.suite()) &&
         FitsPattern(selector.metric(), series.metric()) &&
         FitsPattern(selector.environment(), series.environment()) &&
         std::ranges::all_of(selector.parameters(), [&](const auto& wanted) {
           const auto found = series.parameters().find(wanted.first);
           return found != series.parameters().end() &&
                  Matches(wanted.second, found->second);
         });
}

Settings SettingsFor(const v1::Policy& policy, const v1::Series& series) {
  Settings settings;
  for (const v1::Rule& rule : policy.rules()) {
    if (!Selects(rule.selector(), series)) continue;
    if (rule.has_threshold()) settings.threshold = &rule;
    if (rule.direction() != v1::DIRECTION_UNSPECIFIED) {
      settings.direction = &rule;
    }
    if (rule.has_gate()) settings.gate = &rule;
    if (rule.has_ignore()) settings.ignore = &rule;
    if (!rule.baseline_from().empty()) settings.baseline_from = &rule;
    if (rule.has_ratio()) settings.ratio = &rule;
    const std::string& unit = rule.budget().unit();
    if (rule.has_budget() && (unit.empty() || unit == series.unit())) {
      settings.budget = &rule;
    }
  }
  return settings;
}

void ApplySettings(const Settings& settings, v1::Series* series) {
  if (settings.direction)
    series->set_direction(settings.direction->direction());
  if (settings.gate) series->set_auxiliary(!settings.gate->gate());
  if (settings.budget) series->set_budget(settings.budget->budget().value());
}

bool NamesMetric(const v1::Rule* rule) {
  return rule != nullptr && !rule->selector().metric().empty();
}

bool BudgetGates(const Settings& settings, const v1::Series& series) {
  return !series.auxiliary() ||
         (settings.gate == nullptr && NamesMetric(settings.budget));
}

std::optional<v1::Series> OtherVariant(const v1::RatioLimit& ratio,
                                       v1::Series series) {
  bool differs = false;
  for (const auto& entry : ratio.against()) {
    const auto own = series.mutable_parameters()->find(entry.first);
    if (own == series.mutable_parameters()->end()) return std::nullopt;
    std::string other = model::ToNfc(entry.second);
    differs |= own->second != other;
    own->second = std::move(other);
  }
  return differs ? std::optional(std::move(series)) : std::nullopt;
}

bool ApplyRename(const v1::Rename& rename, v1::Series* series) {
  const v1::Selector& from = rename.from();
  if (!Selects(from, *series) ||
      (IsNewName(from.suite(), rename.suite(), series->suite()) &&
       IsNewName(from.benchmark(), rename.benchmark(), series->benchmark()))) {
    return false;
  }
  if (!rename.suite().empty()) {
    series->set_suite(Rewrite(series->suite(), from.suite(), rename.suite()));
  }
  if (!rename.benchmark().empty()) {
    series->set_benchmark(
        Rewrite(series->benchmark(), from.benchmark(), rename.benchmark()));
  }
  return true;
}

bool ApplyRenames(const v1::Policy& policy, v1::Series* series) {
  if (policy.renames().empty()) return false;
  const std::string suite = series->suite();
  const std::string benchmark = series->benchmark();
  for (const v1::Rename& rename : policy.renames()) ApplyRename(rename, series);
  return series->suite() != suite || series->benchmark() != benchmark;
}

bool TracksBranch(const v1::Policy& policy, absl::string_view branch) {
  return std::ranges::any_of(policy.tracked_branches(),
                             [branch](const std::string& pattern) {
                               return Matches(pattern, branch);
                             });
}

v1::Policy PinBaselines(v1::Policy policy,
                        const model::FirstParentHistory& first_parents) {
  for (v1::Rule& rule : *policy.mutable_rules()) {
    rule.set_baseline_from(RevisionAmong(rule.baseline_from(), first_parents));
  }
  return policy;
}

void ApplySettings(const v1::Policy& policy, model::History* history) {
  for (model::SeriesHistory& entry : history->series) {
    ApplySettings(SettingsFor(policy, entry.series), &entry.series);
  }
}

void ApplyPolicy(const v1::Policy& policy,
                 const model::FirstParentHistory& first_parents,
                 model::History* history) {
  ApplySettings(policy, history);
  if (policy.rules().empty()) return;
  const v1::Policy pinned = PinBaselines(policy, first_parents);
  for (model::SeriesHistory& entry : history->series) {
    const Settings settings = SettingsFor(pinned, entry.series);
    if (settings.ignored()) entry.observations.clear();
    if (settings.baseline_from) {
      DropBefore(*first_parents.Find(settings.baseline_from->baseline_from()),
                 first_parents, history->timeline, entry);
    }
  }
  std::erase_if(history->series, [](const model::SeriesHistory& entry) {
    return entry.observations.empty();
  });
}

}  // namespace benchwatch::policy
