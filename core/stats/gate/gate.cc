#include "core/stats/gate/gate.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "core/stats/gate/calibration.h"
#include "core/stats/gate/scoring.h"
#include "core/stats/numerics/order.h"

namespace benchwatch::stats {
namespace {

// The shares of reports on unchanged code that may have an alarm or a suspect,
// for one, two, and three or more runs.
constexpr std::array<double, 3> kGateAlarmRates = {0.035, 0.02, 0.014};
constexpr std::array<double, 3> kGateSuspectRates = {0.25, 0.08, 0.04};
// The part of those that goes to whole groups.
constexpr double kGroupsShare = 0.18;

// In scores.
struct GateLimits {
  double alarm = 0;
  double suspect = 0;
  // The alarm's limit for a single run.
  double single = 0;
  // Half the width of the interval.
  double margin = 0;
};

// Series that share one part of the false-alarm limit.
class GateFamily {
 public:
  GateFamily(std::vector<const Scores*> members, double share,
             StudentTable* student)
      : calibration_(std::move(members), student),
        share_(share),
        student_(student) {}

  GateLimits LimitsOf(const ScoredSeries& series) {
    const Scores& scores = series.scores;
    const int runs = static_cast<int>(series.measured.size());
    const int stage = std::min<int>(runs, kGateAlarmRates.size()) - 1;
    // A short past has not shown its worst spikes, which fool a single run.
    constexpr double kUnseenSpikes = 10;
    const auto readings = static_cast<double>(scores.past.size());
    const double single = calibration_.Limit(
        scores, 1,
        share_ * kGateAlarmRates[0] * readings / (readings + kUnseenSpikes));
    return {runs == 1 ? single
                      : calibration_.Limit(scores, runs,
                                           share_ * kGateAlarmRates[stage]),
            calibration_.Limit(scores, runs, share_ * kGateSuspectRates[stage]),
            single,
            student_->UpperQuantile(scores.degrees, kIntervalTail) *
                ChangeDeviation(scores, runs)};
  }

 private:
  Calibration calibration_;
  double share_;
  StudentTable* student_;
};

// One way of looking at a head: with or without what its group shares.
struct HeadView {
  std::vector<double> deviations;
  // Where the base may lie.
  double base_low = 0;
  double base_high = 0;
  double noise = 0;
  double wide_noise = 0;
  std::vector<double> scatter;

  std::vector<double> ScoresAbove(double base) const {
    std::vector<double> scores;
    scores.reserve(deviations.size());
    for (size_t i = 0; i < deviations.size(); ++i) {
      scores.push_back((deviations[i] - base) / noise / scatter[i]);
    }
    return scores;
  }
  double AgreedAbove(double base) const {
    std::vector<double> scores = ScoresAbove(base);
    return AgreedValue(absl::MakeSpan(scores));
  }
  // The base that explains the head best.
  double NearestBase() const {
    const double head = Median(deviations);
    return head - base_low < base_high - head ? base_low : base_high;
  }
};

HeadView OwnView(const ScoredSeries& series) {
  HeadView view{ValuesOf(series.own.head), series.own.base_low,
                series.own.base_high,      series.noise,
                series.wide_noise,         series.scatter};
  // Reruns narrow the limit, but do not average an error in the loading away.
  const double runs = std::min(static_cast<double>(view.scatter.size()), 3.0);
  for (size_t i = 0; i < series.shared_errors.size(); ++i) {
    view.scatter[i] =
        std::hypot(view.scatter[i],
                   std::sqrt(runs) * series.shared_errors[i] / view.noise);
  }
  return view;
}

// As measured. What the group shares is then part of the noise.
HeadView MeasuredView(const ScoredSeries& series, const ScoredSeries* group) {
  HeadView view = OwnView(series);
  if (group == nullptr) return view;
  const double loading = series.loading.overall;
  view.deviations = series.measured;
  view.base_low += loading * (group->level + group->own.base_low);
  view.base_high += loading * (group->level + group->own.base_high);
  view.noise = std::hypot(view.noise, loading * group->noise);
  view.wide_noise = std::hypot(view.wide_noise, loading * group->wide_noise);
  view.scatter.assign(view.scatter.size(), 1);
  return view;
}

struct Ruling {
  Conclusion conclusion = Conclusion::kSame;
  Caveat caveat = Caveat::kNone;
};

// A head is only worse, or better, if it is so wherever the base lies.
Ruling Rule(const HeadView& view, bool fresh_move, const GateLimits& limits) {
  const double agreed = view.AgreedAbove(view.base_high);
  if (agreed > limits.alarm) return {Conclusion::kWorse};
  if (agreed > limits.suspect) return {Conclusion::kSuspect};
  if (Median(view.ScoresAbove(view.base_high)) > limits.single) {
    return {Conclusion::kSuspect, Caveat::kRunsDisagree};
  }
  if (view.AgreedAbove(view.base_low) > limits.alarm) {
    // The base commit was better than ever, and the head is not.
    const bool undone = fresh_move && view.base_low < 0;
    return {undone ? Conclusion::kSuspect : Conclusion::kSame,
            Caveat::kBaseMoved};
  }
  const double gain = view.base_low - Median(view.deviations);
  if (gain > limits.single * view.wide_noise * Median(view.scatter)) {
    return {Conclusion::kBetter};
  }
  return {};
}

// A series is worse if its own part is, or if it follows a group that is.
Ruling Combine(Ruling own, Ruling measured, Conclusion group) {
  if (group == Conclusion::kBetter) return measured;
  if (own.conclusion == Conclusion::kBetter && group != Conclusion::kSame)
    own = {};
  if (group > Conclusion::kSame &&
      measured.conclusion > std::max(own.conclusion, Conclusion::kSame)) {
    const Conclusion conclusion = std::min(measured.conclusion, group);
    if (conclusion > own.conclusion)
      return {conclusion, Caveat::kMovedWithGroup};
  }
  return own;
}

// Whatever the scores say, the measured change must be large enough to matter.
bool Matters(Conclusion conclusion, const HeadView& measured,
             double min_change) {
  const double head = Median(measured.deviations);
  if (conclusion == Conclusion::kBetter)
    return measured.NearestBase() - head >= min_change;
  const double base = conclusion == Conclusion::kWorse ? measured.NearestBase()
                                                       : measured.base_low;
  return head - base >= min_change;
}

TestResult JudgeSeries(const ScoredSeries& series, const ScoredSeries* group,
                       Conclusion group_call, const GateLimits& limits,
                       double min_change) {
  const HeadView own = OwnView(series);
  const HeadView measured = MeasuredView(series, group);
  Ruling ruling =
      Combine(Rule(own, series.own.fresh_move, limits),
              Rule(measured, series.own.fresh_move, limits), group_call);
  if (ruling.conclusion != Conclusion::kSame &&
      !Matters(ruling.conclusion, measured, min_change)) {
    ruling = {};
  }

  const double base = measured.NearestBase();
  const double change = Median(measured.deviations) - base;
  // A group that has surely moved has done so by the code's doing.
  const bool group_moved =
      group_call == Conclusion::kWorse || group_call == Conclusion::kBetter;
  const double own_change =
      group_moved ? change : Median(own.deviations) - own.NearestBase();
  const double noise =
      group_moved ? measured.noise : own.noise * Median(own.scatter);
  const double margin = limits.margin * noise;
  const double detectable = std::max(min_change, limits.alarm * noise);
  if (ruling.conclusion == Conclusion::kSame &&
      ruling.caveat == Caveat::kNone && std::abs(change) >= detectable &&
      std::abs(own_change) < detectable) {
    ruling.caveat = Caveat::kMovedWithGroup;
  }
  // Otherwise what it shares may be the machine's doing or the code's, so the
  // interval covers both.
  return {.conclusion = ruling.conclusion,
          .caveat = ruling.caveat,
          .base = series.level + base,
          .head = series.level + base + change,
          .low = std::min(change, own_change) - margin,
          .high = std::max(change, own_change) + margin,
          .detectable = detectable,
          .base_begin = series.own.level_begin};
}

// The level is steadier than the base commit's own value, but must not
// contradict it. Where the two are far apart, that value becomes the base, and
// a conclusion that it does not support is withdrawn.
void RebaseOnNewestCommit(const ScoredSeries& series, Conclusion group_call,
                          double min_change, TestResult& test_result) {
  constexpr double kAlwaysFar = 0.1;
  const double shift = series.newest - test_result.base;
  const double margin = (test_result.high - test_result.low) / 2;
  if (std::abs(shift) <= std::min(std::max(margin, min_change), kAlwaysFar)) {
    return;
  }
  const double change = test_result.head - series.newest;
  // Otherwise its whole group moved at that commit, as on a slow machine.
  const bool moved_alone =
      (series.own_newest - OwnView(series).NearestBase()) / shift > 0.5;
  if (test_result.conclusion != Conclusion::kSame &&
      (test_result.conclusion == Conclusion::kBetter ? -change : change) <
          min_change) {
    if (!moved_alone) {
      test_result.caveat = Caveat::kBaseRunOutOfLine;
      return;
    }
    test_result.conclusion = Conclusion::kSame;
    test_result.caveat = Caveat::kBaseMoved;
  }
  if (test_result.conclusion == Conclusion::kSame &&
      std::abs(change) >= test_result.detectable) {
    test_result.caveat =
        moved_alone ? Caveat::kBaseOutOfLine : Caveat::kMovedWithGroup;
    if (change > 0 && group_call > Conclusion::kSame)
      test_result.conclusion = Conclusion::kSuspect;
  }
  test_result.base = series.newest;
  // The interval covers both bases.
  test_result.low -= std::max(shift, 0.0);
  test_result.high -= std::min(shift, 0.0);
  if (test_result.conclusion == Conclusion::kWorse) {
    test_result.detectable = std::min(test_result.detectable, change);
  }
}

// The adjusted series detects an even slowdown despite more machine noise. The
// plain one still catches a slowdown that happens to look like a slow machine.
TestResult JudgeGroup(const ScoredGroup& group, GateFamily& family,
                      double min_change) {
  const auto judge = [&](const ScoredSeries& series) {
    return JudgeSeries(series, nullptr, Conclusion::kSame,
                       family.LimitsOf(series), min_change);
  };
  TestResult result = judge(group.shared);
  if (!group.adjusted) return result;
  const double change = result.head - result.base;
  const TestResult adjusted = judge(*group.adjusted);
  const double margin = (adjusted.high - adjusted.low) / 2;
  result.low = std::min(change - margin, adjusted.low);
  result.high = std::max(change + margin, adjusted.high);
  result.detectable = std::min(result.detectable, adjusted.detectable);
  if (change >= min_change && adjusted.conclusion > result.conclusion) {
    result.conclusion = adjusted.conclusion;
    result.caveat = adjusted.caveat;
  }
  return result;
}

std::vector<std::optional<TestResult>> JudgeGroups(const ScoredSuite& suite,
                                                   const GateOptions& options,
                                                   StudentTable* student) {
  std::vector<const Scores*> members;
  for (const std::optional<ScoredGroup>& group : suite.groups) {
    if (!group) continue;
    members.push_back(&group->shared.scores);
    if (group->adjusted) members.push_back(&group->adjusted->scores);
  }
  GateFamily family(std::move(members), options.share * kGroupsShare, student);
  std::vector<std::optional<TestResult>> judgements(suite.groups.size());
  for (size_t g = 0; g < judgements.size(); ++g) {
    if (!suite.groups[g]) continue;
    const double min_change = g < options.group_min_changes.size()
                                  ? options.group_min_changes[g]
                                  : options.min_change;
    TestResult& test_result =
        judgements[g].emplace(JudgeGroup(*suite.groups[g], family, min_change));
    // Machines move a whole group all the time, but seldom further than ever.
    if (const ScoredSeries& shared = suite.groups[g]->shared;
        shared.own.fresh_move) {
      RebaseOnNewestCommit(shared, Conclusion::kSame, min_change, test_result);
    }
    test_result.head -= std::exchange(test_result.base, 0);
  }
  return judgements;
}

}  // namespace

GateResult JudgeAgainstPast(absl::Span<const GateSeries> all_series,
                            const GateOptions& options) {
  StudentTable student;
  const ScoredSuite suite = ScoreSuite(all_series, options.min_change);
  GateResult result{.groups = JudgeGroups(suite, options, &student)};

  std::vector<const Scores*> gating;
  std::vector<const Scores*> apart;
  std::vector<const Scores*> others;
  for (size_t i = 0; i < all_series.size(); ++i) {
    (all_series[i].gates         ? gating
     : all_series[i].gates_apart ? apart
                                 : others)
        .push_back(&suite.all_series[i].scores);
  }
  const bool has_groups = std::ranges::any_of(
      result.groups, [](const auto& group) { return group.has_value(); });
  const double share = options.share * (has_groups ? 1 - kGroupsShare : 1);
  GateFamily gating_family(std::move(gating), share, &student);
  GateFamily apart_family(std::move(apart), options.apart_share, &student);
  GateFamily other_family(std::move(others), share, &student);

  for (size_t i = 0; i < all_series.size(); ++i) {
    const int g = all_series[i].group;
    const bool grouped = g != GateSeries::kNoGroup && suite.groups[g];
    GateFamily& family = all_series[i].gates         ? gating_family
                         : all_series[i].gates_apart ? apart_family
                                                     : other_family;
    const Conclusion group_call =
        grouped ? result.groups[g]->conclusion : Conclusion::kSame;
    const double min_change =
        all_series[i].min_change.value_or(options.min_change);
    TestResult& test_result = result.all_series.emplace_back(JudgeSeries(
        suite.all_series[i], grouped ? &suite.groups[g]->shared : nullptr,
        group_call, family.LimitsOf(suite.all_series[i]), min_change));
    RebaseOnNewestCommit(suite.all_series[i], group_call, min_change,
                         test_result);
  }
  return result;
}

}  // namespace benchwatch::stats
