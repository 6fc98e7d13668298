#include "core/analysis/findings/placed_finding.h"

#include <algorithm>

#include "absl/strings/str_cat.h"
#include "absl/strings/string_view.h"
#include "core/model/series.h"

namespace benchwatch::analysis {

std::optional<CommitRange> RangeOf(
    const v1::Finding& finding,
    const model::FirstParentHistory& first_parents) {
  const auto last_good = first_parents.Find(finding.last_good_commit());
  const auto commit = first_parents.Find(finding.commit());
  const auto first_bad = first_parents.Find(finding.first_bad_commit());
  if (commit && finding.has_budget() && finding.last_good_commit().empty()) {
    return CommitRange{*commit - 1, *commit, *commit};
  }
  if (!last_good || !commit || !first_bad || *last_good >= *first_bad) {
    return std::nullopt;
  }
  return CommitRange{*last_good, *commit, *first_bad};
}

std::string SubjectKey(const v1::Finding& finding) {
  const absl::string_view end("\0", 1);
  const v1::Kind kind =
      finding.kind() == v1::KIND_DRIFT ? v1::KIND_STEP : finding.kind();
  return absl::StrCat(finding.environment(), end, model::SeriesKey(finding),
                      end, finding.benchmark().empty() ? finding.job() : "",
                      end, kind,
                      finding.budget().exceeded() ? " exceeded" : "");
}

int TimelineIndex(const model::Timeline& timeline,
                  const model::FirstParentHistory& first_parents,
                  int position) {
  // The index differs from the position only by the number of unmeasured
  // commits.
  const int count = static_cast<int>(timeline.commits.size());
  const int unmeasured =
      static_cast<int>(first_parents.commits().size()) - count;
  const auto begin = timeline.commits.begin();
  const auto found = std::ranges::lower_bound(
      begin + std::clamp(position - std::max(0, unmeasured), 0, count),
      begin + std::min(position, count), position, {},
      [&](const std::string& commit) {
        return first_parents.Find(commit).value_or(0);
      });
  return static_cast<int>(found - begin);
}

policy::Settings SettingsOfFinding(const v1::Policy& rules,
                                   const v1::Finding& finding) {
  v1::Series series;
  model::CopySeriesFields(finding, &series);
  return policy::SettingsFor(rules, series);
}

double SpreadWidth(const v1::Spread& spread, bool after) {
  const double excess = std::max(0.0, spread.slow_factor() - 1);
  return after ? spread.noise_after() + spread.slow_share_after() * excess
               : spread.noise_before() + spread.slow_share_before() * excess;
}

}  // namespace benchwatch::analysis
