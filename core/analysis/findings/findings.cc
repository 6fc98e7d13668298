// FindChanges. The other stages have files of their own.
#include "core/analysis/findings/findings.h"

#include <algorithm>
#include <initializer_list>
#include <utility>

#include "absl/strings/str_cat.h"
#include "core/analysis/compare/killed_steps.h"
#include "core/analysis/findings/budgets.h"
#include "core/analysis/findings/failures.h"
#include "core/analysis/findings/silent_series.h"
#include "core/analysis/findings/value_findings.h"
#include "core/analysis/findings/windows.h"
#include "core/policy/gating.h"
#include "core/policy/rules.h"
#include "core/stats/numerics/parallel.h"

namespace benchwatch::analysis {
namespace {

// Names in each of `more` the first of `rules` that there is.
void AddUnderRule(std::vector<v1::Finding> more,
                  std::initializer_list<const v1::Rule*> rules,
                  std::vector<v1::Finding>& found) {
  const auto* const rule = std::ranges::find_if(
      rules, [](const v1::Rule* one) { return one != nullptr; });
  for (v1::Finding& finding : more) {
    if (rule != rules.end()) finding.set_rule((*rule)->name());
    found.push_back(std::move(finding));
  }
}

}  // namespace

std::string DetectorName(const DetectorOptions& options) {
  return absl::StrCat("levels/", DetectorSourcesDigest(),
                      " min_change=", options.min_change);
}

std::vector<v1::Finding> FindChanges(const model::History& history,
                                     const Window& window,
                                     const EarlierSeries& earlier,
                                     const DetectorOptions& options) {
  const WindowView view(history.timeline, window, earlier);
  const JobSchedule schedule(view);
  policy::GatingRules gating(options.policy, options.min_change);
  gating.Add(history);
  std::vector<policy::Settings> all_settings(history.series.size());
  std::vector<policy::Gating> gatings(history.series.size());
  stats::RunInParallel(gatings.size(), options.threads, [&](size_t index) {
    const v1::Series& series = history.series[index].series;
    all_settings[index] = policy::SettingsFor(options.policy, series);
    gatings[index] = gating.For(all_settings[index], series);
  });
  const ValueChanges values(history, view, gatings, options.threads);
  return stats::JoinInParallel(
      history.series.size(), options.threads, [&](size_t index) {
        const model::SeriesHistory& series = history.series[index];
        const policy::Settings& settings = all_settings[index];
        std::vector<v1::Finding> found;
        if (IsKilledStep(series)) {
          AddUnderRule(
              FindFailures(WithImpliedPasses(series, history.timeline), view),
              {settings.gate}, found);
          return found;
        }
        AddUnderRule(values.Describe(index),
                     {settings.threshold, settings.direction, settings.gate,
                      settings.baseline_from},
                     found);
        AddUnderRule(FindFailures(series, view), {settings.gate}, found);
        AddUnderRule(schedule.FindSilences(series), {settings.gate}, found);
        if (settings.budget == nullptr) return found;
        for (v1::Finding& stretch :
             FindBudgetStretches(series, view, *settings.budget, found)) {
          stretch.set_auxiliary(!policy::BudgetGates(settings, series.series));
          stretch.set_rule(settings.budget->name());
          found.push_back(std::move(stretch));
        }
        return found;
      });
}

}  // namespace benchwatch::analysis
