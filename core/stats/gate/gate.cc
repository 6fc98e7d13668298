#include "core/stats/gate/gate.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/stats/gate/evidence.h"
#include "core/stats/gate/settings.h"
#include "core/stats/numerics/distributions.h"

namespace benchwatch::stats {
namespace {

// What a series is judged by, besides its evidence.
struct GateTerms {
  double share = 1;
  double min_change = 0;
  double tick = 0;
  // The conclusion about its group.
  Conclusion group = Conclusion::kSame;
};

// The model's limits for one series, on the series' scale and within bounds.
struct GateLimits {
  GateLimits(const LimitModel& model, const Evidence& evidence,
             const Features& features, int runs, const GateTerms& terms) {
    const ModelLimits limits =
        PredictLimits(model, features, runs, terms.share);
    const auto bound = [&](double limit) {
      return std::max(std::min(limit, kGate.widest_limit) * evidence.noise,
                      kGate.narrowest_ticks * terms.tick);
    };
    centre = limits.centre * evidence.noise;
    for (size_t i = 0; i < kSummaryCount; ++i) {
      blend += limits.weights[i] * evidence.summaries[i];
    }
    alarm = bound(limits.alarm);
    suspect = bound(limits.suspect);
  }

  double blend = 0;
  double centre = 0;
  double alarm = 0;
  double suspect = 0;
};

// Judges one series. Each rule gives the change at which it applies, if all of
// the head's runs moved alike. So a slower head is never judged better.
class SeriesJudge {
 public:
  SeriesJudge(const Evidence& evidence, const GateTerms& terms,
              const GateOptions& options, StudentTable& student)
      : evidence_(evidence),
        terms_(terms),
        options_(options),
        limits_(*options.model, evidence, evidence.features, evidence.runs,
                terms),
        // A group that has surely moved has done so by the code's doing.
        group_moved_(terms.group == Conclusion::kWorse ||
                     terms.group == Conclusion::kBetter),
        margin_(student.UpperQuantile(evidence.degrees, kIntervalTail) *
                evidence.change_error *
                (group_moved_ ? evidence.measured_noise : evidence.noise)),
        base_is_far_(evidence.BaseIsFar(terms.min_change)),
        base_moved_alone_(evidence.BaseMovedAlone(terms.min_change)) {}

  TestResult Judge() const {
    const double change = evidence_.change;
    const double alarm_at = AlarmAt();
    TestResult result = Conclude(alarm_at);
    // The level is steadier than the base commit's own value, but must not
    // contradict it, unless that commit's whole run would hide the change.
    double base = base_is_far_ ? evidence_.newest : 0;
    if (base_is_far_ && !base_moved_alone_ &&
        (result.conclusion == Conclusion::kBetter
             ? base - change
             : (result.conclusion == Conclusion::kSame ? alarm_at : change) -
                   base) < terms_.min_change) {
      base = 0;
      if (result.conclusion != Conclusion::kSame)
        result.caveat = Caveat::kBaseRunOutOfLine;
    }
    if (result.conclusion == Conclusion::kSame) result.caveat = Excuse(base);

    // The shared part may be the machine's doing or the code's, and the base
    // commit's value a step or a spike. The interval covers them all.
    const double own = group_moved_ ? change : evidence_.own_change;
    result.base = evidence_.level + base;
    result.head = evidence_.level + change;
    result.low = std::min({change, own, change - base}) - margin_;
    result.high = std::max({change, own, change - base}) + margin_;
    if (evidence_.base_move != 0) {
      result.low = std::min(result.low, own - evidence_.base_move - margin_);
      result.high = std::max(result.high, own - evidence_.base_move + margin_);
    }
    result.detectable = alarm_at - base;
    result.base_begin = evidence_.level_begin;
    return result;
  }

 private:
  // The change at which `error` would lie `limit` above the centre.
  double Crossing(double error, double centre, double limit) const {
    // The series of a group that got better need not follow it.
    const double spared = terms_.group == Conclusion::kBetter
                              ? std::max(-evidence_.shared, 0.0)
                              : 0;
    return evidence_.change - error + centre + limit + spared;
  }

  // A head must be worse than both the level and a base commit that moved.
  double OwnCrossing(double error, double centre, double limit) const {
    const double least =
        terms_.min_change +
        (base_moved_alone_ ? std::max(evidence_.newest, 0.0) : 0);
    return std::max(least, Crossing(error, centre, limit) +
                               std::max(evidence_.base_move, 0.0));
  }

  // Where the head loses a gain that the base commit alone shows.
  double LosesGainAt() const {
    return std::max(evidence_.newest + terms_.min_change,
                    Crossing(limits_.blend, limits_.centre, limits_.alarm) +
                        evidence_.base_move);
  }

  // Where the series shares the conclusion about its group.
  double FollowsGroupAt() const {
    return (base_is_far_ && (base_moved_alone_ || evidence_.newest < 0)
                ? evidence_.newest
                : 0) +
           std::max(terms_.min_change,
                    evidence_.change - evidence_.summaries[kAgreedMeasured] +
                        limits_.alarm);
  }

  double OwnAlarmAt() const {
    return OwnCrossing(limits_.blend, limits_.centre, limits_.alarm);
  }

  double AlarmAt() const {
    double at = OwnAlarmAt();
    if (options_.trust_base_commit && evidence_.base_move < 0)
      at = std::min(at, LosesGainAt());
    if (terms_.group == Conclusion::kWorse) at = std::min(at, FollowsGroupAt());
    return at;
  }

  GateLimits LimitsOfOneRun() const {
    if (evidence_.runs == 1) return limits_;
    return {*options_.model, evidence_, ForOneRun(evidence_.features), 1,
            terms_};
  }

  TestResult Conclude(double alarm_at) const {
    const double change = evidence_.change;
    if (change > OwnAlarmAt()) return {Conclusion::kWorse};
    const bool loses_gain = evidence_.base_move < 0 && change > LosesGainAt();
    if (change > alarm_at) {
      return {Conclusion::kWorse, loses_gain && options_.trust_base_commit
                                      ? Caveat::kBaseMoved
                                      : Caveat::kMovedWithGroup};
    }
    if (change > OwnCrossing(limits_.blend, limits_.centre, limits_.suspect)) {
      return {Conclusion::kSuspect};
    }
    if (loses_gain) return {Conclusion::kSuspect, Caveat::kBaseMoved};
    if (terms_.group > Conclusion::kSame && change > FollowsGroupAt()) {
      return {Conclusion::kSuspect, Caveat::kMovedWithGroup};
    }
    if (std::abs(change) < terms_.min_change) return {};
    const GateLimits single = LimitsOfOneRun();
    if (evidence_.runs > 1 &&
        change >
            OwnCrossing(evidence_.median_error, single.centre, single.alarm)) {
      return {Conclusion::kSuspect, Caveat::kRunsDisagree};
    }
    return {IsBetter(single) ? Conclusion::kBetter : Conclusion::kSame};
  }

  // The model knows only the worse side, so its limit for one run is mirrored.
  bool IsBetter(const GateLimits& single) const {
    const double base = base_moved_alone_ ? std::min(evidence_.newest, 0.0) : 0;
    // On a slow machine, a steady series only seems to get better.
    const double own = terms_.group == Conclusion::kBetter
                           ? evidence_.change
                           : std::max(evidence_.own_change, evidence_.change);
    return base - evidence_.change >= terms_.min_change &&
           std::min(evidence_.base_move, 0.0) - own >
               single.alarm * evidence_.wide_noise / evidence_.noise;
  }

  // Why a change from `base` that looks large is not a worse or better one.
  Caveat Excuse(double base) const {
    const double large = std::max(terms_.min_change, limits_.alarm);
    const double change = evidence_.change;
    if (std::abs(change - base) < large) {
      return base_moved_alone_ && std::abs(change) >= large ? Caveat::kBaseMoved
                                                            : Caveat::kNone;
    }
    if (base_moved_alone_ && std::abs(change) < std::abs(change - base)) {
      return Caveat::kBaseOutOfLine;
    }
    if (std::abs(evidence_.own_change) < large) return Caveat::kMovedWithGroup;
    return change > 0 && evidence_.median_error < large
               ? Caveat::kMovedWithSiblings
               : Caveat::kNone;
  }

  const Evidence& evidence_;
  const GateTerms& terms_;
  const GateOptions& options_;
  const GateLimits limits_;
  const bool group_moved_;
  // Half the width of the interval.
  const double margin_;
  const bool base_is_far_;
  const bool base_moved_alone_;
};

}  // namespace

GateResult JudgeAgainstPast(absl::Span<const GateSeries> all_series,
                            const GateOptions& options) {
  const SuiteEvidence suite = GatherEvidence(all_series, options.min_change);
  StudentTable student;
  GateResult result;
  result.groups.resize(suite.groups.size());
  const auto group_count = static_cast<double>(std::ranges::count_if(
      suite.groups, [](const auto& group) { return group.has_value(); }));
  for (size_t g = 0; g < suite.groups.size(); ++g) {
    if (!suite.groups[g]) continue;
    const GateTerms terms{.share = options.share / group_count,
                          .min_change = g < options.group_min_changes.size()
                                            ? options.group_min_changes[g]
                                            : options.min_change};
    TestResult& group = result.groups[g].emplace(
        SeriesJudge(*suite.groups[g], terms, options, student).Judge());
    group.head -= std::exchange(group.base, 0);
  }

  result.all_series.reserve(all_series.size());
  for (size_t i = 0; i < all_series.size(); ++i) {
    const GateSeries& series = all_series[i];
    GateTerms terms{
        .share = series.gates_apart ? options.apart_share : options.share,
        .min_change = series.min_change.value_or(options.min_change),
        .tick = series.tick};
    if (series.group != GateSeries::kNoGroup && result.groups[series.group]) {
      terms.group = result.groups[series.group]->conclusion;
    }
    result.all_series.push_back(
        SeriesJudge(suite.all_series[i], terms, options, student).Judge());
  }
  return result;
}

}  // namespace benchwatch::stats
