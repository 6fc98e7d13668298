#include "core/stats/gate/evidence.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "absl/container/inlined_vector.h"
#include "core/stats/gate/peers.h"
#include "core/stats/gate/settings.h"
#include "core/stats/gate/shared_noise.h"
#include "core/stats/gate/siblings.h"
#include "core/stats/numerics/order.h"
#include "core/stats/numerics/parallel.h"

namespace benchwatch::stats {
namespace {

using FewValues = absl::InlinedVector<double, 16>;

size_t AgreedRank(size_t runs) { return (runs - 1) / 3; }

void SetRuns(size_t runs, Features& features) {
  features[kInverseRuns] = 1 / static_cast<float>(runs);
  features[kAgreedRank] =
      static_cast<float>(AgreedRank(runs) + 1) / static_cast<float>(runs + 1);
}

// Sums of squares that weigh one side more.
struct SidedSquares {
  explicit SidedSquares(absl::Span<const double> values) {
    double above = 0;
    double all = 0;
    for (const double value : values) {
      above += value * std::max(value, 0.0);
      all += value * value;
    }
    worse = 2 * std::lerp(all - above, above, kGate.worse_side);
    better = 2 * all - worse;
  }

  double worse = 0;
  double better = 0;
};

double DegreesOf(const Deviations& deviations) {
  return static_cast<double>(deviations.past.size() - deviations.steps.size()) -
         1 + kGate.prior_readings;
}

// A standard deviation from the squares of the past and the prior.
double NoiseFrom(double squares, const Deviations& deviations) {
  const double prior = deviations.series->prior_noise;
  const double least = LeastNoise(deviations);
  return std::sqrt((squares + kGate.prior_readings * prior * prior) /
                       DegreesOf(deviations) +
                   least * least);
}

double MeanOf(absl::Span<const double> values) {
  double sum = 0;
  for (const double value : values) sum += value;
  return values.empty() ? 0 : sum / static_cast<double>(values.size());
}

// Largest first, and at least 0.
std::array<double, 3> LargestThree(absl::Span<const double> values) {
  std::array<double, 3> largest{};
  for (double value : values) {
    for (double& kept : largest) {
      const double lower = std::min(kept, value);
      kept = std::max(kept, value);
      value = lower;
    }
  }
  return largest;
}

void SetSize(Feature feature, double size, const Deviations& own,
             Evidence& evidence) {
  evidence.features[feature] = std::log(static_cast<float>(
      (std::max(size, 0.0) + LeastNoise(own)) / evidence.noise));
}

// To be called before the shared part is taken out.
Evidence DescribeMeasured(const Deviations& measured) {
  const double noise = NoiseFrom(SidedSquares(measured.past).worse, measured);
  Evidence evidence{.level = measured.level,
                    .runs = static_cast<int>(measured.head.size()),
                    .change = Median(measured.head),
                    .shared = MeanOf(measured.head),
                    .newest = NewestDeviation(measured),
                    .measured_noise = noise};
  evidence.summaries[kAgreedMeasured] =
      AgreedValue(measured.head, kGate.agreement * noise);
  return evidence;
}

// To be called after that. Whatever moves the level here is a step of the
// series.
void DescribeOwn(Deviations& own, Evidence& evidence) {
  const double newest = NewestDeviation(own);
  const double step = TakeOutRecentMove(own);
  evidence.level += step;
  evidence.change -= step;
  evidence.shared -= step + MeanOf(own.head);
  evidence.summaries[kAgreedMeasured] -= step;
  evidence.newest -= step;
  evidence.own_newest = newest - step;
  evidence.own_change = Median(own.head);
  evidence.level_begin = own.level_begin;
  evidence.base_move = own.base_move;
  const SidedSquares squares(own.past);
  evidence.noise = NoiseFrom(squares.worse, own);
  evidence.wide_noise = NoiseFrom(std::max(squares.worse, squares.better), own);
  evidence.degrees = DegreesOf(own);
  evidence.change_error = std::sqrt(1.0 / evidence.runs + own.level_variance);
  SetSize(kBetterSideRms, std::sqrt(squares.better / evidence.degrees), own,
          evidence);
}

void DescribePast(const Deviations& own, Evidence& evidence) {
  const auto set = [&](Feature feature, double size) {
    SetSize(feature, size, own, evidence);
  };
  const absl::Span<const double> past = own.past;
  const std::array<double, 3> largest = LargestThree(past);
  FewValues sizes(past.begin(), past.end());
  for (double& size : sizes) size = std::abs(size);
  const auto recent = past.last(std::min<size_t>(10, past.size()));
  const SidedSquares recent_squares(recent);
  set(kWorstLevel, own.worst_level);
  set(kBestLevel, -own.best_level);
  set(kMeasuredRms, evidence.measured_noise);
  set(kMedianSize, Median(sizes));
  set(kMeanSize, TypicalNoise(own));
  set(kLargest, largest.front());
  set(kThirdLargest, largest.back());
  set(kRecentLargest, std::ranges::max(recent));
  set(kRecentRms, std::sqrt((recent_squares.worse + recent_squares.better) /
                            static_cast<double>(2 * recent.size())));
  Features& features = evidence.features;
  const auto count = static_cast<float>(past.size());
  features[kLogNoise] =
      static_cast<float>(std::log(evidence.noise / kGate.run_noise));
  features[kPastShortness] = 1 / std::sqrt(count);
  features[kLevelShortness] =
      1 / std::sqrt(count - static_cast<float>(own.level_begin));
  features[kStepCount] = static_cast<float>(own.steps.size());
}

FewValues Errors(absl::Span<const double> deviations,
                 absl::Span<const double> predicted) {
  FewValues errors(deviations.begin(), deviations.end());
  for (size_t i = 0; i < predicted.size(); ++i) errors[i] -= predicted[i];
  return errors;
}

// The newest errors on the head's kinds of machine, newest first. A step can
// show on one kind alone.
FewValues NewestErrors(const GateSeries& series, const FewValues& errors,
                       size_t count) {
  FewValues newest;
  for (size_t i = errors.size(); i-- > 0 && newest.size() < count;) {
    if (std::ranges::count(series.head, series.past[i].machine,
                           &RunValue::machine) > 0) {
      newest.push_back(errors[i]);
    }
  }
  return newest;
}

void DescribeErrors(const Deviations& own, const Prediction& prediction,
                    Evidence& evidence) {
  const auto set = [&](Feature feature, double size) {
    evidence.features[feature] = static_cast<float>(size / evidence.noise);
  };
  const FewValues past = Errors(own.past, prediction.past);
  double steps = 0;
  for (size_t i = 1; i < past.size(); ++i) {
    steps += std::abs(past[i] - past[i - 1]);
  }
  FewValues least;
  least.reserve(past.size());
  for (size_t i = 2; i < past.size(); ++i) {
    least.push_back(std::min({past[i - 2], past[i - 1], past[i]}));
  }
  const FewValues newest = NewestErrors(*own.series, past, 8);
  const double predicted = MeanOf(prediction.head);
  set(kSharedSize, std::abs(evidence.shared));
  set(kPredictedRise, std::max(predicted, 0.0));
  set(kPredictedFall, std::min(predicted, 0.0));
  set(kLastError, newest.front());
  set(kMedianOfThree, Median(absl::MakeSpan(newest).subspan(0, 3)));
  set(kMedianOfEight, Median(newest));
  const double most = kGate.clip * evidence.noise;
  set(kRecentLevel, std::clamp(own.recent_level, -most, most));
  set(kUsualLeast, MeanOf(least));
  set(kHighestLeast, LargestThree(least).front());
  SetSize(kLeastRms, std::sqrt(SidedSquares(least).worse / evidence.degrees),
          own, evidence);
  const std::array<double, 3> largest = LargestThree(past);
  SetSize(kErrorRms, std::sqrt(SidedSquares(past).worse / evidence.degrees),
          own, evidence);
  SetSize(kLargestError, largest[0], own, evidence);
  SetSize(kSecondLargestError, largest[1], own, evidence);
  SetSize(kMeanErrorStep, steps / static_cast<double>(past.size() - 1), own,
          evidence);
  Features& features = evidence.features;
  features[kSiblingCorrelation] = static_cast<float>(prediction.correlation);
  features[kSiblingShift] = static_cast<float>(prediction.shift);
  features[kSiblingScatter] = static_cast<float>(prediction.scatter);
  SetRuns(own.head.size(), features);

  const FewValues head = Errors(own.head, prediction.head);
  const double softness = kGate.agreement * evidence.noise;
  // The shared part is an estimate, and the head gets the benefit of the doubt.
  const double doubt = own.loading_error * std::abs(evidence.shared);
  evidence.summaries[kAgreedError] = AgreedValue(head, softness) - doubt;
  evidence.summaries[kAveragedError] =
      AgreedValue(head, kGate.loose_agreement * evidence.noise) - doubt;
  evidence.summaries[kAgreedOwn] = AgreedValue(own.head, softness) - doubt;
  evidence.median_error = Median(head);
}

Evidence DescribeShared(const SharedNoise& shared,
                        absl::Span<Deviations* const> members,
                        double min_step) {
  Deviations medians{.series = &shared.medians, .min_step = min_step};
  for (const RunValue& reading : shared.medians.past) {
    medians.past.push_back(reading.value);
  }
  for (const RunValue& reading : shared.medians.head) {
    medians.head.push_back(reading.value);
  }
  std::vector<double> variances;
  variances.reserve(members.size());
  for (const Deviations* member : members) {
    variances.push_back(member->level_variance);
  }
  medians.level_variance = Median(variances);

  Evidence evidence = DescribeMeasured(medians);
  DescribeOwn(medians, evidence);
  DescribePast(medians, evidence);
  DescribeErrors(medians, PredictFromSlopes(medians, shared), evidence);
  evidence.features[kIsGroup] = 1;
  return evidence;
}

// The series of one group, or all that are in none.
struct SeriesPool {
  std::vector<Deviations*> deviations;
  std::vector<Evidence*> evidence;
};

std::optional<Evidence> DescribePool(const SeriesPool& pool, bool grouped,
                                     double min_step, int threads) {
  const std::optional<SharedNoise> shared =
      grouped ? TakeOutSharedNoise(pool.deviations) : std::nullopt;
  std::optional<Evidence> group;
  if (shared) group = DescribeShared(*shared, pool.deviations, min_step);

  RunInParallel(pool.evidence.size(), threads, [&](size_t i) {
    if (shared) Recentre(*pool.deviations[i]);
    DescribeOwn(*pool.deviations[i], *pool.evidence[i]);
  });
  const SiblingTable siblings(pool.deviations,
                              shared ? shared->medians : GateSeries());
  RunInParallel(pool.evidence.size(), threads, [&](size_t i) {
    Evidence& evidence = *pool.evidence[i];
    DescribePast(*pool.deviations[i], evidence);
    DescribeErrors(*pool.deviations[i], siblings.Predict(i), evidence);
    if (!group) return;
    evidence.features[kHasGroup] = 1;
    evidence.features[kGroupShift] =
        static_cast<float>(group->change / group->noise);
  });
  DescribePeers(pool.deviations, pool.evidence, group.has_value());
  return group;
}

}  // namespace

bool Evidence::BaseIsFar(double min_change) const {
  return std::abs(newest) >
         std::min(std::max(2 * noise, min_change), kGate.far_from_level);
}

bool Evidence::BaseMovedAlone(double min_change) const {
  return BaseIsFar(min_change) && own_newest / newest > 0.5;
}

double AgreedValue(absl::Span<const double> values, double softness) {
  if (values.size() == 1) return values.front();
  FewValues sorted(values.begin(), values.end());
  std::ranges::sort(sorted);
  const auto counted =
      absl::MakeConstSpan(sorted).subspan(AgreedRank(sorted.size()), 3);
  double sum = 0;
  for (const double value : counted) {
    sum += std::exp((counted.front() - value) / softness);
  }
  return counted.front() -
         softness * std::log(sum / static_cast<double>(counted.size()));
}

Features ForOneRun(Features features) {
  SetRuns(1, features);
  return features;
}

SuiteEvidence GatherEvidence(absl::Span<const GateSeries> all_series,
                             double min_step) {
  const size_t count = all_series.size();
  SuiteEvidence suite{.all_series = std::vector<Evidence>(count)};
  std::vector<Deviations> deviations(count);
  const int threads = ThreadsForSeries(count);
  RunInParallel(count, threads, [&](size_t i) {
    // A higher threshold must not make old steps pass for noise.
    deviations[i] = ComputeDeviations(
        all_series[i],
        std::min(min_step, all_series[i].min_change.value_or(min_step)));
    suite.all_series[i] = DescribeMeasured(deviations[i]);
  });

  // The first pool is for the series without a group.
  std::vector<SeriesPool> pools(1);
  for (size_t i = 0; i < count; ++i) {
    const size_t pool = all_series[i].group - GateSeries::kNoGroup;
    pools.resize(std::max(pools.size(), pool + 1));
    pools[pool].deviations.push_back(&deviations[i]);
    pools[pool].evidence.push_back(&suite.all_series[i]);
  }
  suite.groups.resize(pools.size() - 1);
  const bool few = std::ssize(pools) <= ThreadCount(threads);
  RunInParallel(pools.size(), few ? 1 : threads, [&](size_t pool) {
    const std::optional<Evidence> group =
        DescribePool(pools[pool], pool > 0, min_step, few ? threads : 1);
    if (group) suite.groups[pool - 1] = group;
  });
  CountPeers(all_series, absl::MakeSpan(suite.all_series));
  return suite;
}

}  // namespace benchwatch::stats
