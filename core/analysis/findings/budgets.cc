#include "core/analysis/findings/budgets.h"

#include <algorithm>
#include <map>
#include <optional>
#include <string>
#include <tuple>
#include <utility>

#include "absl/time/time.h"
#include "core/analysis/findings/recovery.h"
#include "core/analysis/findings/value_findings.h"
#include "core/model/times.h"
#include "core/stats/change_points/changes.h"
#include "core/stats/numerics/order.h"
#include "core/stats/numerics/trend.h"

namespace benchwatch::analysis {
namespace {

constexpr double kDefaultWarnAt = 0.9;
// A warning ends only this far below where it began, so that noise does not
// raise it again and again.
constexpr double kWarningSlack = 0.97;
// How many of the newest measured commits give the trend and the pace.
constexpr int kTrendCommits = 60;
// A trend that needs more commits than this says nothing of when.
constexpr double kFarthestForecast = 50 * kTrendCommits;

// One series of one window, against its budget.
class BudgetCheck {
 public:
  BudgetCheck(const model::SeriesHistory& series, const WindowView& window,
              absl::Span<const v1::Finding> changes)
      : series_(series.series),
        window_(window),
        sign_(series_.direction() == v1::DIRECTION_HIGHER_IS_BETTER ? -1 : 1) {
    std::map<int, std::vector<double>> by_commit;
    for (const model::Observation& seen : series.observations) {
      if (!seen.value) continue;
      by_commit[window.timeline().runs[seen.run].commit].push_back(*seen.value);
    }
    for (const auto& [commit, runs] : by_commit) {
      const std::string& revision = window.timeline().commits[commit];
      if (std::ranges::any_of(changes, [&](const v1::Finding& change) {
            return change.kind() == v1::KIND_STEP &&
                   change.commit() == revision;
          })) {
        last_step_ = size();
      }
      commits_.push_back(commit);
      values_.push_back(stats::Median(runs));
    }
  }

  // A value is beyond the limit if it takes more than `share` of the budget,
  // and clear of it if it takes at most `clear_share`.
  void AddStretches(double share, double clear_share,
                    std::vector<v1::Finding>& found) const {
    const auto side = [&](int point) {
      if (TakesMore(values_[point], share)) return v1::EFFECT_REGRESSION;
      return TakesMore(values_[point], clear_share) ? v1::EFFECT_UNSPECIFIED
                                                    : v1::EFFECT_IMPROVEMENT;
    };
    for (int begin = 0, end = 0; begin < size(); begin = end) {
      const v1::Effect effect = side(begin);
      while (end < size() && side(end) == effect) ++end;
      const bool lasting = end - begin >= stats::kLastingPoints;
      const bool may_last =
          effect == v1::EFFECT_REGRESSION && end == size() && !window_.closed();
      if (effect == v1::EFFECT_UNSPECIFIED || !(lasting || may_last)) continue;
      v1::Finding& finding = found.emplace_back(Describe(begin, end));
      finding.set_effect(effect);
      finding.set_provisional(!lasting);
      finding.mutable_budget()->set_limit(series_.budget());
      finding.mutable_budget()->set_exceeded(share == 1);
    }
  }

  // In commits of the timeline after the series' last.
  std::optional<double> CommitsLeft() const {
    const int first = std::max(last_step_, size() - kTrendCommits);
    std::vector<double> ages;
    for (int i = first; i < size(); ++i)
      ages.push_back(commits_[i] - commits_.back());
    const std::optional<stats::Trend> trend =
        stats::FitTrend(ages, absl::MakeSpan(values_).subspan(first));
    if (!trend || sign_ * trend->slope <= 0) return std::nullopt;
    const double left = (series_.budget() - trend->intercept) / trend->slope;
    if (!(left > 0 && left <= kFarthestForecast)) return std::nullopt;
    return left;
  }

 private:
  int size() const { return static_cast<int>(values_.size()); }

  // Where higher is better, the budget is a floor.
  bool TakesMore(double value, double share) const {
    return sign_ > 0 ? value > share * series_.budget()
                     : share * value < series_.budget();
  }

  double LevelBefore(int end, int earliest) const {
    const int begin = std::max(earliest, end - stats::kLastingPoints);
    return stats::Median(absl::MakeSpan(values_).subspan(begin, end - begin));
  }

  v1::Finding Describe(int begin, int end) const {
    v1::Finding finding = window_.NewFinding(series_, v1::KIND_BUDGET,
                                             commits_[std::max(0, begin - 1)],
                                             commits_[begin], commits_[begin]);
    finding.set_after(LevelBefore(end, begin));
    finding.set_points_after(end - begin);
    if (begin == 0) {
      finding.clear_last_good_commit();
    } else {
      SetLevels(LevelBefore(begin, 0), finding.after(), finding);
      finding.set_points_before(std::min(begin, stats::kLastingPoints));
    }
    return finding;
  }

  const v1::Series& series_;
  const WindowView& window_;
  const int sign_;
  // The commits that have a value, and the median of their runs.
  std::vector<int> commits_;
  std::vector<double> values_;
  int last_step_ = 0;
};

// Gives `open` the evidence of a later stretch beyond the same limit.
void ContinueStretch(PlacedFinding& open, const PlacedFinding& later) {
  v1::Finding& finding = open.finding;
  finding.set_after(later.finding.after());
  if (finding.has_before())
    SetLevels(finding.before(), finding.after(), finding);
  finding.set_points_after(later.index - open.index +
                           later.finding.points_after());
  finding.set_provisional(finding.provisional() && later.finding.provisional());
  *finding.mutable_budget() = later.finding.budget();
}

void SetReachTime(const model::FirstParentHistory& first_parents,
                  const model::Timeline& timeline, v1::Budget& budget) {
  constexpr absl::Duration kFarthest = absl::Hours(24 * 3650);
  const int newest = static_cast<int>(timeline.commits.size()) - 1;
  const int steps = std::min(newest, kTrendCommits);
  const v1::Commit& first =
      first_parents
          .commits()[*first_parents.Find(timeline.commits[newest - steps])];
  const v1::Commit& last =
      first_parents.commits()[*first_parents.Find(timeline.commits[newest])];
  if (!first.has_time() || !last.has_time()) return;
  const absl::Time now = model::FromProto(last.time());
  const absl::Duration left =
      (now - model::FromProto(first.time())) * (budget.commits_left() / steps);
  if (left <= absl::ZeroDuration() || left > kFarthest) return;
  *budget.mutable_reach_time() =
      model::ToProto(now + absl::Floor(left, absl::Seconds(1)));
}

}  // namespace

std::vector<v1::Finding> FindBudgetStretches(
    const model::SeriesHistory& series, const WindowView& window,
    const v1::Rule& rule, absl::Span<const v1::Finding> changes) {
  const BudgetCheck watch(series, window, changes);
  const double warn_at = rule.has_warn_at() ? rule.warn_at() : kDefaultWarnAt;
  std::vector<v1::Finding> found;
  if (warn_at < 1) watch.AddStretches(warn_at, kWarningSlack * warn_at, found);
  if (!found.empty() && found.back().effect() == v1::EFFECT_REGRESSION &&
      !window.closed()) {
    if (const std::optional<double> left = watch.CommitsLeft()) {
      found.back().mutable_budget()->set_commits_left(*left);
    }
  }
  watch.AddStretches(1, 1, found);
  return found;
}

void MergeBudgetStretches(std::vector<PlacedFinding>& stretches,
                          const model::FirstParentHistory& first_parents,
                          const model::Timeline& timeline) {
  // If two windows report one stretch, the one that saw more of it sorts last.
  std::ranges::stable_sort(stretches, {}, [](const PlacedFinding& placed) {
    return std::tuple(placed.index, placed.finding.points_after());
  });
  std::vector<PlacedFinding> kept;
  int recovered_at = 0;
  for (PlacedFinding& next : stretches) {
    const bool beyond = next.finding.effect() == v1::EFFECT_REGRESSION;
    const bool open = !kept.empty() && !kept.back().finding.has_recovery();
    if (open && beyond) {
      ContinueStretch(kept.back(), next);
    } else if (open) {
      v1::Finding& finding = kept.back().finding;
      finding.mutable_recovery()->set_share(1);
      finding.mutable_recovery()->set_commit(next.finding.commit());
      finding.mutable_budget()->clear_commits_left();
      recovered_at = next.index;
    } else if (beyond) {
      if (!kept.empty() && next.index - recovered_at <= kRelapseCommits) {
        const v1::Finding& old = kept.back().finding;
        next.finding.set_relapse_of(
            old.relapse_of().empty() ? old.commit() : old.relapse_of());
      }
      kept.push_back(std::move(next));
    }
  }
  if (!kept.empty() && kept.back().finding.budget().has_commits_left()) {
    SetReachTime(first_parents, timeline,
                 *kept.back().finding.mutable_budget());
  }
  stretches = std::move(kept);
}

void DropRedundantWarnings(absl::Span<const PlacedFinding> exceeded,
                           std::vector<PlacedFinding>& warnings) {
  std::erase_if(warnings, [&](const PlacedFinding& warning) {
    return std::ranges::any_of(exceeded, [&](const PlacedFinding& over) {
      return over.index == warning.index &&
             over.finding.provisional() == warning.finding.provisional() &&
             over.finding.recovery().commit() ==
                 warning.finding.recovery().commit();
    });
  });
}

}  // namespace benchwatch::analysis
