#include "core/analysis/findings/value_findings.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <optional>
#include <utility>

#include "absl/strings/string_view.h"
#include "absl/types/span.h"
#include "core/analysis/compare/machine_pools.h"
#include "core/analysis/findings/hardware_changes.h"
#include "core/stats/change_points/suite.h"
#include "core/stats/numerics/order.h"
#include "core/stats/numerics/parallel.h"

namespace benchwatch::analysis {
namespace {

// Turns the changes in a CommitSeries into findings, if this window is to
// report them.
class ChangeDescriber {
 public:
  ChangeDescriber(const model::SeriesHistory& series, bool promoted,
                  const WindowView& window, const CommitSeries& by_commit,
                  bool adjusted)
      : series_(series),
        promoted_(promoted),
        window_(window),
        by_commit_(by_commit),
        adjusted_(adjusted) {}

  std::optional<v1::Finding> Describe(const stats::Step& step) const {
    // A step that comes with other hardware needs more points: it may be the
    // first runs of a second CPU model that will alternate with the first.
    constexpr int kLastingOnOtherHardware = 6;
    if (!Reports(step.place, step.place.latest)) return std::nullopt;
    v1::Finding finding =
        Start(v1::KIND_STEP, step.place, step.after > step.before);
    SetMedians(step.begin, step.place.likeliest, step.end, finding);
    const bool medians_agree = (by_commit_.scale.ToScore(finding.after()) >
                                by_commit_.scale.ToScore(finding.before())) ==
                               (step.after > step.before);
    if (adjusted_ || !medians_agree) {
      SetLevels(by_commit_.scale.ToValue(step.before),
                by_commit_.scale.ToValue(step.after), finding);
    }
    SetInterval(step.margin, finding);
    const bool recent =
        step.end == static_cast<int>(by_commit_.commits.size()) &&
        finding.points_after() < kLastingOnOtherHardware;
    finding.set_provisional(step.provisional ||
                            (recent && ChangesModel(finding)));
    if (finding.provisional() && window_.closed()) return std::nullopt;
    return finding;
  }

  std::optional<v1::Finding> Describe(const stats::Drift& drift) const {
    if (!Reports(drift.onset, drift.last)) return std::nullopt;
    v1::Finding finding =
        Start(v1::KIND_DRIFT, drift.onset, drift.after > drift.before);
    SetLevels(by_commit_.scale.ToValue(drift.before),
              by_commit_.scale.ToValue(drift.after), finding);
    SetInterval(drift.margin, finding);
    finding.set_points_before(drift.onset.likeliest - drift.begin);
    finding.set_points_after(drift.last + 1 - drift.onset.likeliest);
    finding.mutable_drift()->set_end_commit(
        window_.timeline().commits[by_commit_.commits[drift.last]]);
    SetDriftRate(finding);
    return finding;
  }

  std::optional<v1::Finding> Describe(const stats::SpreadChange& change) const {
    if (!Reports(change.place, change.place.latest) ||
        (change.provisional && window_.closed())) {
      return std::nullopt;
    }
    v1::Finding finding = Start(v1::KIND_SPREAD, change.place, change.widened);
    SetMedians(change.begin, change.place.likeliest, change.end, finding);
    if (!change.widened && SettledAtWorseLevel(change, finding)) {
      return std::nullopt;
    }
    finding.set_provisional(change.provisional);
    v1::Spread& spread = *finding.mutable_spread();
    spread.set_noise_before(change.before.noise);
    spread.set_noise_after(change.after.noise);
    spread.set_slow_share_before(change.before.slow_share);
    spread.set_slow_share_after(change.after.slow_share);
    const double level = finding.after();
    const double slow = by_commit_.scale.ToValue(
        by_commit_.scale.ToScore(level) + change.slow_offset);
    if (change.slow_offset > 0 && level > 0 && slow > 0) {
      spread.set_slow_factor(std::max(slow / level, level / slow));
    }
    return finding;
  }

 private:
  // A series that is now always in its slow mode has less spread, but that is
  // not an improvement.
  bool SettledAtWorseLevel(const stats::SpreadChange& change,
                           const v1::Finding& finding) const {
    constexpr double kClearLoss = 0.1;
    return by_commit_.scale.ToScore(finding.after()) -
               by_commit_.scale.ToScore(finding.before()) >
           std::max(kClearLoss, change.before.noise);
  }

  static bool ChangesModel(const v1::Finding& finding) {
    return std::ranges::any_of(
        finding.hardware_changes(),
        [](const auto& change) { return change.name() == "cpu_model"; });
  }

  bool Reports(const stats::ChangeLocation& place, int last) const {
    return window_.Reports(by_commit_.commits[place.earliest],
                           by_commit_.commits[last]);
  }

  v1::Finding Start(v1::Kind kind, const stats::ChangeLocation& place,
                    bool worse) const {
    const int last_good = by_commit_.commits[place.earliest - 1];
    const int first_bad = by_commit_.commits[place.latest];
    v1::Finding finding =
        window_.NewFinding(series_.series, kind, last_good,
                           by_commit_.commits[place.likeliest], first_bad);
    if (promoted_) finding.set_auxiliary(false);
    if (series_.series.direction() == v1::DIRECTION_UNSPECIFIED && !promoted_) {
      finding.set_effect(v1::EFFECT_CHANGE);
    } else {
      finding.set_effect(worse ? v1::EFFECT_REGRESSION
                               : v1::EFFECT_IMPROVEMENT);
    }
    for (v1::Difference& difference : LastingDifferences(
             series_, window_.timeline(), last_good, first_bad)) {
      *finding.add_hardware_changes() = std::move(difference);
    }
    return finding;
  }

  void SetMedians(int begin, int at, int end, v1::Finding& finding) const {
    const absl::Span<const double> values = by_commit_.values;
    SetLevels(stats::Median(values.subspan(begin, at - begin)),
              stats::Median(values.subspan(at, end - at)), finding);
    finding.set_points_before(at - begin);
    finding.set_points_after(end - at);
  }

  void SetInterval(double margin, v1::Finding& finding) const {
    if (!finding.has_change()) return;
    const auto change_at = [&](double offset) {
      if (offset == 0) return finding.change();
      const double after = by_commit_.scale.ToValue(
          by_commit_.scale.ToScore(finding.after()) + offset);
      return (after - finding.before()) / std::abs(finding.before());
    };
    const double one = change_at(-margin);
    const double other = change_at(margin);
    if (!std::isfinite(one) || !std::isfinite(other)) return;
    finding.mutable_interval()->set_low(std::min(one, other));
    finding.mutable_interval()->set_high(std::max(one, other));
  }

  const model::SeriesHistory& series_;
  // As in policy::Gating.
  bool promoted_;
  const WindowView& window_;
  const CommitSeries& by_commit_;
  // Medians of the values are exact, but are not the levels if a drift or the
  // machine's noise was taken off the values.
  bool adjusted_;
};

// How far the level moved, or how far the runs scatter, in the series' unit.
double DifferenceOf(const v1::Finding& finding) {
  if (!finding.has_spread())
    return std::abs(finding.after() - finding.before());
  const v1::Spread& spread = finding.spread();
  return std::abs(finding.after()) *
         std::max({spread.noise_before(), spread.noise_after(),
                   spread.slow_factor() - 1});
}

}  // namespace

ValueChanges::ValueChanges(const model::History& history,
                           const WindowView& window,
                           absl::Span<const policy::Gating> gatings,
                           int threads)
    : history_(history),
      window_(window),
      gatings_(gatings),
      by_commit_(history.series.size()) {
  const MachinePools pools(history.timeline);
  stats::RunInParallel(by_commit_.size(), threads, [&](size_t i) {
    const model::SeriesHistory& series = history.series[i];
    if (series.observations.size() <= stats::kLastingPoints) return;
    by_commit_[i] = MakeCommitSeries(series, history.timeline, pools);
  });
  // Each shard of each job has a machine of its own.
  std::map<std::pair<absl::string_view, int>, int> machines;
  std::vector<stats::SuiteSeries> suite(by_commit_.size());
  for (size_t i = 0; i < suite.size(); ++i) {
    if (!by_commit_[i]) continue;
    const CommitSeries& own = *by_commit_[i];
    const v1::Run& run =
        *history.timeline.runs[history.series[i].observations.back().run].run;
    const auto machine = machines.try_emplace(
        {run.job(), run.shard()}, static_cast<int>(machines.size()));
    suite[i] = {.values = own.scores,
                .trials = own.trials,
                .min_step = own.scale.Distance(gatings[i].threshold),
                .commits = own.commits,
                .machine = machine.first->second};
  }
  changes_ = stats::FindSuiteChanges(suite, threads);
}

std::vector<v1::Finding> ValueChanges::Describe(size_t index) const {
  if (!by_commit_[index]) return {};
  const stats::Changes& changes = changes_[index];
  const policy::Gating& gating = gatings_[index];
  const ChangeDescriber describer(history_.series[index], gating.promoted,
                                  window_, *by_commit_[index],
                                  changes.denoised || !changes.drifts.empty());
  std::vector<v1::Finding> findings;
  const auto describe = [&](const auto& all) {
    for (const auto& change : all) {
      if (std::optional<v1::Finding> finding = describer.Describe(change)) {
        findings.push_back(*std::move(finding));
      }
    }
  };
  describe(changes.steps);
  describe(changes.drifts);
  describe(changes.spreads);
  for (v1::Finding& finding : findings) {
    // Only the level of memory and CPU time gates.
    if (gating.promoted && finding.has_spread()) finding.set_auxiliary(true);
  }
  std::erase_if(findings, [&](const v1::Finding& finding) {
    return DifferenceOf(finding) < gating.min_difference;
  });
  return findings;
}

void SetLevels(double before, double after, v1::Finding& finding) {
  finding.set_before(before);
  finding.set_after(after);
  finding.clear_change();
  if (before == 0) return;
  const double change = (after - before) / std::abs(before);
  if (std::isfinite(change)) finding.set_change(change);
}

void SetDriftRate(v1::Finding& finding) {
  const double commits = finding.points_after();
  const bool compounds = finding.before() > 0 && finding.after() > 0;
  finding.mutable_drift()->set_change_per_commit(
      compounds ? std::expm1(std::log1p(finding.change()) / commits)
                : finding.change() / commits);
}

}  // namespace benchwatch::analysis
