#include "core/analysis/compare/limits.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <optional>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "core/analysis/compare/input.h"
#include "core/analysis/compare/policy.h"
#include "core/analysis/compare/row.h"
#include "core/analysis/compare/verdict.h"
#include "core/model/metrics.h"
#include "core/model/series.h"
#include "core/policy/rules.h"
#include "core/stats/numerics/order.h"

namespace benchwatch::analysis {
namespace {

using LimitOutcome = LimitJudge::Outcome;

// A value exactly at its limit passes, even if converting its unit rounded it
// up.
constexpr double kLimitRounding = 1e-12;

bool HasFloor(const v1::Row& row) {
  return row.direction() == v1::DIRECTION_HIGHER_IS_BETTER;
}

std::string FormatFactor(double factor) {
  return factor >= 1000 ? absl::StrFormat("%.0f", factor)
                        : absl::StrFormat("%.4g", factor);
}

LimitOutcome MarkPastLimit(const v1::Rule& rule, const char* method,
                           const std::string& reason, v1::Row& row) {
  // What a comparison lacked does not matter now.
  if (row.verdict() == v1::VERDICT_INCONCLUSIVE && row.method().empty()) {
    row.clear_reason();
  }
  comparison::AddReason(
      row.auxiliary() ? reason + ", but this metric does not gate" : reason,
      row);
  if (row.verdict() != v1::VERDICT_FAILED) {
    row.set_verdict(row.auxiliary() ? v1::VERDICT_CHANGED
                                    : v1::VERDICT_REGRESSION);
    row.set_method(method);
    row.set_rule(rule.name());
  }
  return LimitOutcome::kPast;
}

LimitOutcome JudgeBudget(const policy::Settings& settings, v1::Row& row) {
  const v1::Rule& rule = *settings.budget;
  const double budget = rule.budget().value();
  row.set_budget(budget);
  if (!row.head().has_value()) return LimitOutcome::kUnknown;
  const double excess =
      (row.head().value() - budget) * (HasFloor(row) ? -1 : 1);
  if (excess <= std::abs(budget) * kLimitRounding) return LimitOutcome::kWithin;
  v1::Series series;
  series.set_auxiliary(row.auxiliary());
  row.set_auxiliary(!policy::BudgetGates(settings, series));
  return MarkPastLimit(
      rule, kByBudget,
      HasFloor(row) ? "short of its budget" : "over its budget", row);
}

// Without a baseline, staying within the limits is enough for a verdict.
void ConcludeByLimits(LimitOutcome outcome, const v1::Policy& policy,
                      v1::Row& row) {
  if (outcome == LimitOutcome::kPast && row.verdict() != v1::VERDICT_FAILED) {
    return;
  }
  const policy::Settings settings = comparison::SettingsOfRow(policy, row);
  row.set_rule((settings.budget ? settings.budget : settings.ratio)->name());
  if (!row.method().empty()) return;
  row.set_method(settings.budget ? kByBudget : kByRatio);
  if (outcome == LimitOutcome::kWithin) row.set_verdict(v1::VERDICT_UNCHANGED);
}

}  // namespace

void LimitJudge::AddVariants(const model::History& head) {
  if (policy_.rules().empty()) return;
  for (const model::SeriesHistory& entry : head.series) {
    if (entry.series.auxiliary()) {
      auxiliary_.emplace(head.timeline.environment,
                         model::SeriesKey(entry.series));
    }
    std::vector<double> values;
    for (const model::Observation& observation : entry.observations) {
      if (observation.value) values.push_back(*observation.value);
    }
    if (values.empty()) continue;
    levels_.try_emplace(
        {head.timeline.environment, model::SeriesKey(entry.series)},
        stats::Median(values));
  }
}

bool LimitJudge::IsPromoted(const v1::Row& row) const {
  return !row.auxiliary() && model::ResourceOf(row) != model::Resource::kNone &&
         auxiliary_.contains(
             std::pair(row.environment(), model::SeriesKey(row)));
}

LimitOutcome LimitJudge::Judge(v1::Row& row) const {
  policy::Settings settings = comparison::SettingsOfRow(policy_, row);
  // A limit that was written for a benchmark's time does not apply to its CPU
  // time.
  for (const v1::Rule** limit : {&settings.ratio, &settings.budget}) {
    if (*limit != nullptr && !policy::NamesMetric(*limit) && IsPromoted(row)) {
      *limit = nullptr;
    }
  }
  const Outcome ratio =
      settings.ratio ? JudgeRatio(*settings.ratio, row) : Outcome::kNoLimit;
  const Outcome budget =
      settings.budget ? JudgeBudget(settings, row) : Outcome::kNoLimit;
  return std::max(ratio, budget);
}

LimitOutcome LimitJudge::JudgeRatio(const v1::Rule& rule, v1::Row& row) const {
  v1::Series own_series;
  model::CopySeriesIdentity(row, &own_series);
  const std::optional<v1::Series> other =
      policy::OtherVariant(rule.ratio(), own_series);
  if (!other) return Outcome::kNoLimit;
  if (!row.head().has_value()) return Outcome::kUnknown;
  const std::string name = model::FormatParameters(rule.ratio().against());
  const auto found =
      levels_.find(std::pair(row.environment(), model::SeriesKey(*other)));
  if (found == levels_.end() || found->second <= 0) {
    comparison::AddReason(absl::StrCat("its ratio limit is not checked, as ",
                                       name, " has no value above zero"),
                          row);
    return Outcome::kUnknown;
  }
  const double own = row.head().value();
  const double factor =
      HasFloor(row) ? found->second / std::max(own, 0.0) : own / found->second;
  const double limit = rule.ratio().limit();
  if (factor <= limit * (1 + kLimitRounding)) return Outcome::kWithin;
  return MarkPastLimit(
      rule, kByRatio,
      absl::StrCat(FormatFactor(factor), " times as bad as ", name,
                   ", where the limit is ", FormatFactor(limit)),
      row);
}

std::vector<v1::Row> CheckLimits(const model::Runs& runs,
                                 const v1::Policy& policy) {
  std::map<std::string, std::vector<const v1::Run*>> by_environment;
  for (const v1::Run& run : runs) {
    by_environment[run.environment()].push_back(&run);
  }
  v1::Comparison limited;
  for (const auto& [environment, repeats] : by_environment) {
    ComparisonInput input{
        .head = model::HistoryFromRuns(model::MakeRepeats(repeats))};
    policy::ApplyPolicy(policy, {}, &input.head);
    v1::Comparison all;
    comparison::JudgeInput(input, 1, {.policy = policy}, all);
    LimitJudge judge(policy);
    judge.AddVariants(input.head);
    for (v1::Row& row : *all.mutable_rows()) {
      // Limits need no baseline, so do not report its absence.
      if (row.method().empty() && row.head().has_value()) row.clear_reason();
      const LimitOutcome outcome = judge.Judge(row);
      if (outcome == LimitOutcome::kNoLimit) continue;
      ConcludeByLimits(outcome, policy, row);
      *limited.add_rows() = std::move(row);
    }
  }
  comparison::SetOverallVerdict(limited);
  return {limited.rows().begin(), limited.rows().end()};
}

}  // namespace benchwatch::analysis
