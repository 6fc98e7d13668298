// MergeWindowFindings: combines the changes that overlapping windows found into
// one list for each series.
#include <algorithm>
#include <cmath>
#include <iterator>
#include <map>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "core/analysis/findings/budgets.h"
#include "core/analysis/findings/failures.h"
#include "core/analysis/findings/findings.h"
#include "core/analysis/findings/placed_finding.h"
#include "core/analysis/findings/recovery.h"
#include "core/analysis/findings/resource_findings.h"
#include "core/analysis/findings/value_findings.h"
#include "core/model/series.h"
#include "core/policy/gating.h"
#include "core/policy/rules.h"
#include "core/stats/change_points/changes.h"

namespace benchwatch::analysis {
namespace {

using PlacedFindings = std::vector<PlacedFinding>;

bool GoesUp(const v1::Finding& finding) {
  if (finding.has_spread()) {
    return SpreadWidth(finding.spread(), true) >
           SpreadWidth(finding.spread(), false);
  }
  return finding.has_before() ? finding.after() > finding.before()
                              : finding.effect() == v1::EFFECT_REGRESSION;
}

// If two windows report one change, the report with more support is kept.
auto Support(const v1::Finding& finding) {
  return std::tuple(!finding.provisional(),
                    std::min(finding.points_before(), finding.points_after()),
                    finding.points_before(), finding.points_after(),
                    finding.before(), finding.after());
}

// Whether two findings that go the same way, with none between them, are one.
bool SameChange(const PlacedFinding& earlier, const PlacedFinding& later) {
  // A benchmark cannot start to fail, or fall silent, twice in a row.
  if (!later.finding.has_before()) return true;
  // In one window, a finding's evidence never reaches back past the last one.
  return earlier.range.Overlaps(later.range) ||
         later.index - earlier.index < later.finding.points_before();
}

void DropRepeats(PlacedFindings& findings) {
  PlacedFindings kept;
  for (PlacedFinding& next : findings) {
    if (kept.empty() || GoesUp(kept.back().finding) != GoesUp(next.finding) ||
        !SameChange(kept.back(), next)) {
      kept.push_back(std::move(next));
    } else if (next.index - kept.back().index <= kWindowMargin &&
               Support(next.finding) > Support(kept.back().finding)) {
      kept.back() = std::move(next);
    }
  }
  findings = std::move(kept);
}

int DriftEnd(const PlacedFinding& drift,
             const model::FirstParentHistory& first_parents) {
  return first_parents.Find(drift.finding.drift().end_commit())
      .value_or(drift.range.commit);
}

// Makes `drift` reach as far as `more`, which starts within it or right after.
void ExtendDrift(PlacedFinding& drift, const PlacedFinding& more,
                 const model::FirstParentHistory& first_parents) {
  const int end = DriftEnd(drift, first_parents);
  const int new_end = DriftEnd(more, first_parents);
  if (new_end <= end) return;
  v1::Finding& finding = drift.finding;
  const double old_change = finding.change();
  const int added = more.finding.points_after() *
                    static_cast<int64_t>(new_end - end) /
                    (new_end - more.range.commit + 1);
  finding.set_points_after(finding.points_after() + added);
  finding.mutable_drift()->set_end_commit(more.finding.drift().end_commit());
  SetLevels(finding.before(), more.finding.after(), finding);
  SetDriftRate(finding);
  if (finding.has_interval()) {
    v1::Interval& interval = *finding.mutable_interval();
    const double growth =
        std::max(1.0, (1 + finding.change()) / std::max(1.0, 1 + old_change));
    interval.set_low(finding.change() + (interval.low() - old_change) * growth);
    interval.set_high(finding.change() +
                      (interval.high() - old_change) * growth);
  }
}

// Joins the pieces of a drift that crosses windows. A window that saw only the
// drift's end may have reported it as steps, which are joined too.
void JoinDrifts(PlacedFindings& findings,
                const model::FirstParentHistory& first_parents) {
  PlacedFindings kept;
  std::optional<size_t> drift;
  for (PlacedFinding& next : findings) {
    if (drift && GoesUp(kept[*drift].finding) == GoesUp(next.finding)) {
      const v1::Finding& whole = kept[*drift].finding;
      const int end = DriftEnd(kept[*drift], first_parents);
      if (next.finding.has_drift() && next.range.last_good <= end) {
        ExtendDrift(kept[*drift], next, first_parents);
        continue;
      }
      if (next.range.commit <= end &&
          2 * std::abs(next.finding.after() - next.finding.before()) <
              std::abs(whole.after() - whole.before())) {
        continue;
      }
    }
    if (next.finding.has_drift()) drift = kept.size();
    kept.push_back(std::move(next));
  }
  findings = std::move(kept);
}

// A series that never fell silent has not resumed.
void DropFirstReports(PlacedFindings& silences) {
  if (silences.front().finding.effect() == v1::EFFECT_IMPROVEMENT) {
    silences.erase(silences.begin());
  }
}

void MergeFindingsOfSubject(PlacedFindings& findings,
                            const model::FirstParentHistory& first_parents,
                            double min_change) {
  std::ranges::sort(findings, {}, [](const PlacedFinding& placed) {
    return std::tuple(placed.range.commit, placed.finding.kind(),
                      GoesUp(placed.finding), Support(placed.finding),
                      placed.range.last_good, placed.range.first_bad);
  });
  const v1::Kind kind = findings.front().finding.kind();
  const auto drifts = std::ranges::stable_partition(
      findings, [](const auto& placed) { return !placed.finding.has_drift(); });
  PlacedFindings pieces(std::make_move_iterator(drifts.begin()),
                        std::make_move_iterator(drifts.end()));
  findings.erase(drifts.begin(), drifts.end());
  DropRepeats(findings);
  if (!pieces.empty()) {
    std::ranges::move(pieces, std::back_inserter(findings));
    std::ranges::stable_sort(findings, {}, &PlacedFinding::index);
    JoinDrifts(findings, first_parents);
  }
  if (kind == v1::KIND_SILENCE) DropFirstReports(findings);
  FollowRecoveries(findings, min_change);
}

// Noise often changes with the level, and then only the step is reported.
void DropSpreadsAtSteps(std::map<std::string, PlacedFindings>& subjects) {
  for (auto& [key, spreads] : subjects) {
    if (spreads.empty() || !spreads.front().finding.has_spread()) continue;
    v1::Finding as_step = spreads.front().finding;
    as_step.set_kind(v1::KIND_STEP);
    const auto found = subjects.find(SubjectKey(as_step));
    if (found == subjects.end()) continue;
    const PlacedFindings& steps = found->second;
    std::erase_if(spreads, [&](const PlacedFinding& spread) {
      auto step = std::ranges::upper_bound(
          steps, spread.range.last_good, {},
          [](const PlacedFinding& placed) { return placed.range.commit; });
      return step != steps.end() && !step->finding.provisional() &&
             step->range.Overlaps(spread.range);
    });
  }
}

void DropWarningsAtExcesses(std::map<std::string, PlacedFindings>& subjects) {
  for (auto& [key, exceeded] : subjects) {
    if (exceeded.empty() || !exceeded.front().finding.budget().exceeded())
      continue;
    v1::Finding as_warning = exceeded.front().finding;
    as_warning.mutable_budget()->set_exceeded(false);
    const auto found = subjects.find(SubjectKey(as_warning));
    if (found != subjects.end()) DropRedundantWarnings(exceeded, found->second);
  }
}

// Whether the finding's commit and those that confirm it were all imported.
bool RestsOnImport(const PlacedFinding& placed,
                   const model::Timeline& timeline) {
  const int end = placed.index + (placed.finding.kind() == v1::KIND_FAILURE
                                      ? kLastingFailures
                                      : stats::kLastingPoints);
  return std::ranges::all_of(
      model::RunsAt(timeline, placed.index, end),
      [](const auto& entry) { return entry.run->imported(); });
}

}  // namespace

std::vector<v1::Finding> MergeWindowFindings(
    std::vector<v1::Finding> changes,
    const model::FirstParentHistory& first_parents,
    absl::Span<const model::Timeline> timelines,
    const DetectorOptions& options) {
  absl::flat_hash_map<absl::string_view, const model::Timeline*> by_environment;
  for (const model::Timeline& timeline : timelines) {
    by_environment[timeline.environment] = &timeline;
  }
  std::map<std::string, PlacedFindings> subjects;
  for (v1::Finding& change : changes) {
    const std::optional<CommitRange> range = RangeOf(change, first_parents);
    const auto timeline = by_environment.find(change.environment());
    if (!range || timeline == by_environment.end()) continue;
    PlacedFindings& subject = subjects[SubjectKey(change)];
    PlacedFinding& placed = subject.emplace_back(PlacedFinding{
        std::move(change), *range,
        TimelineIndex(*timeline->second, first_parents, range->commit)});
    if (!placed.finding.benchmark().empty()) {
      placed.finding.set_imported(RestsOnImport(placed, *timeline->second));
    }
  }
  for (auto& [key, findings] : subjects) {
    const v1::Finding& first = findings.front().finding;
    if (first.has_budget()) {
      MergeBudgetStretches(findings, first_parents,
                           *by_environment[first.environment()]);
    } else {
      v1::Series series;
      model::CopySeriesFields(first, &series);
      MergeFindingsOfSubject(
          findings, first_parents,
          policy::ThresholdOf(policy::SettingsFor(options.policy, series),
                              series, options.min_change));
    }
  }
  DropWarningsAtExcesses(subjects);
  DropSpreadsAtSteps(subjects);

  std::vector<PlacedFinding*> order;
  for (auto& [key, findings] : subjects) {
    for (PlacedFinding& placed : findings) order.push_back(&placed);
  }
  std::ranges::stable_sort(order, {}, [](const PlacedFinding* placed) {
    return placed->range.commit;
  });
  ExcuseCpuFindings(options.policy, order);
  const std::string detector = DetectorName(options);
  std::vector<v1::Finding> settled;
  settled.reserve(order.size());
  for (PlacedFinding* placed : order) {
    v1::Finding& finding = settled.emplace_back(std::move(placed->finding));
    const v1::Commit& commit = first_parents.commits()[placed->range.commit];
    if (commit.has_time()) *finding.mutable_commit_time() = commit.time();
    finding.set_detector(detector);
  }
  return settled;
}

}  // namespace benchwatch::analysis
