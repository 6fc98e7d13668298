#include "core/analysis/compare_policy.h"

#include <algorithm>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "core/analysis/compare.h"
#include "core/model/series.h"

namespace benchwatch::analysis {
namespace comparison {
namespace {

// The baseline's line, continued up to the head: a fresh baseline that starts
// between the two leaves the head nothing to be compared with.
model::Line LineThroughHead(const Contest& contest, const ContestLines& lines) {
  const std::string& base = contest.baseline.timeline.commits.back();
  const v1::Run& head = *contest.head.timeline.runs.back().run;
  const auto& [lower, upper] = lines;
  std::vector<v1::Commit> commits = lower.commits();
  if (const std::optional<int> joint = upper.Find(base)) {
    commits.insert(commits.end(), upper.commits().begin() + *joint + 1,
                   upper.commits().end());
  }
  for (const std::string& own :
       {head.pull_request().head_commit(), head.commit()}) {
    if (!own.empty() &&
        std::ranges::count(commits, own, &v1::Commit::revision) == 0) {
      commits.emplace_back().set_revision(own);
    }
  }
  return {std::move(commits), lower.approximate()};
}

}  // namespace

policy::Settings SettingsOfRow(const v1::Policy& policy, const v1::Row& row) {
  if (policy.rules().empty()) return {};
  v1::Series series;
  model::CopySeriesFields(row, &series);
  return policy::SettingsFor(policy, series);
}

void NameDecidingRule(const policy::Settings& settings, v1::Row& row) {
  const bool kept_from_gating = settings.gate != nullptr && row.auxiliary();
  if (!kept_from_gating && row.verdict() == v1::VERDICT_NEW) {
    if (settings.baseline_from) row.set_rule(settings.baseline_from->name());
  } else if (!kept_from_gating && row.has_change() &&
             row.verdict() != v1::VERDICT_FAILED) {
    for (const v1::Rule* rule : {settings.baseline_from, settings.gate,
                                 settings.direction, settings.threshold}) {
      if (rule != nullptr) row.set_rule(rule->name());
    }
  } else if (settings.gate != nullptr) {
    row.set_rule(settings.gate->name());
  }
}

}  // namespace comparison

bool NeedsLines(const v1::Policy& policy, const Contest& contest) {
  return !contest.baseline.timeline.commits.empty() &&
         std::ranges::any_of(policy.rules(), [](const v1::Rule& rule) {
           return !rule.baseline_from().empty();
         });
}

const std::string& ForkOf(const v1::Run& head) {
  const std::string& base = head.pull_request().base_commit();
  return base.empty() ? head.commit() : base;
}

void ApplyPolicyToContest(const v1::Policy& policy, const ContestLines& lines,
                          Contest& contest) {
  policy::ApplyPolicy(policy,
                      NeedsLines(policy, contest)
                          ? comparison::LineThroughHead(contest, lines)
                          : model::Line(),
                      &contest.baseline);
  const size_t reported = contest.head.series.size();
  for (model::History* history :
       {&contest.head, &contest.other_shards, &contest.other_pull_requests}) {
    policy::ApplyPolicy(policy, {}, history);
  }
  contest.ignored_count =
      static_cast<int>(reported - contest.head.series.size());
}

}  // namespace benchwatch::analysis
