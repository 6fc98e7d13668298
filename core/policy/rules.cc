#include "core/policy/rules.h"

#include <algorithm>
#include <map>
#include <utility>

#include "core/model/series.h"
#include "core/policy/pattern.h"

namespace benchwatch::policy {
namespace {

bool Selects(const v1::Selector& selector, const v1::Series& series) {
  const auto fits = [](const std::string& pattern, const std::string& text) {
    return pattern.empty() || Matches(pattern, text);
  };
  return fits(selector.benchmark(), series.benchmark()) &&
         fits(selector.suite(), series.suite()) &&
         fits(selector.metric(), series.metric()) &&
         fits(selector.environment(), series.environment()) &&
         std::ranges::all_of(selector.parameters(), [&](const auto& wanted) {
           const auto found = series.parameters().find(wanted.first);
           return found != series.parameters().end() &&
                  fits(wanted.second, found->second);
         });
}

void JoinRenamed(const v1::Policy& policy, model::History& history) {
  std::map<std::string, model::SeriesHistory> by_key;
  for (model::SeriesHistory& entry : history.series) {
    ApplyRenames(policy, &entry.series);
    model::SeriesHistory& joined = by_key[model::SeriesKey(entry.series)];
    if (joined.observations.empty() ||
        joined.observations.back().run < entry.observations.back().run) {
      joined.series = std::move(entry.series);
    }
    std::ranges::move(entry.observations,
                      std::back_inserter(joined.observations));
    std::ranges::stable_sort(joined.observations, {}, &model::Observation::run);
  }
  history.series.clear();
  for (auto& [key, entry] : by_key) history.series.push_back(std::move(entry));
}

void DropBefore(const std::string& revision, const model::Line& line,
                const model::Timeline& timeline, model::SeriesHistory& entry) {
  const std::optional<int> first = line.Find(revision);
  if (!first) return;
  std::erase_if(entry.observations, [&](const model::Observation& seen) {
    const int commit = timeline.runs[seen.run].commit;
    return line.Find(timeline.commits[commit]).value_or(*first) < *first;
  });
}

}  // namespace

Settings SettingsFor(const v1::Policy& policy, const v1::Series& series) {
  Settings settings;
  for (const v1::Rule& rule : policy.rules()) {
    if (!Selects(rule.selector(), series)) continue;
    if (rule.has_threshold()) settings.threshold = &rule;
    if (rule.direction() != v1::DIRECTION_UNSPECIFIED)
      settings.direction = &rule;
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

bool ApplyRenames(const v1::Policy& policy, v1::Series* series) {
  bool renamed = false;
  for (const v1::Rename& rename : policy.renames()) {
    if (!Selects(rename.from(), *series)) continue;
    if (!rename.suite().empty()) {
      series->set_suite(
          Rewrite(series->suite(), rename.from().suite(), rename.suite()));
    }
    if (!rename.benchmark().empty()) {
      series->set_benchmark(Rewrite(
          series->benchmark(), rename.from().benchmark(), rename.benchmark()));
    }
    renamed = true;
  }
  return renamed;
}

void ApplyPolicy(const v1::Policy& policy, const model::Line& line,
                 model::History* history) {
  if (!policy.renames().empty()) JoinRenamed(policy, *history);
  if (policy.rules().empty()) return;
  for (model::SeriesHistory& entry : history->series) {
    const Settings settings = SettingsFor(policy, entry.series);
    if (settings.direction) {
      entry.series.set_direction(settings.direction->direction());
    }
    if (settings.gate) entry.series.set_auxiliary(!settings.gate->gate());
    if (settings.budget)
      entry.series.set_budget(settings.budget->budget().value());
    if (settings.baseline_from) {
      DropBefore(settings.baseline_from->baseline_from(), line,
                 history->timeline, entry);
    }
    if (settings.ignore && settings.ignore->ignore())
      entry.observations.clear();
  }
  std::erase_if(history->series, [](const model::SeriesHistory& entry) {
    return entry.observations.empty();
  });
}

}  // namespace benchwatch::policy
