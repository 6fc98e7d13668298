#include "core/stats/gate/scoring.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/stats/numerics/order.h"
#include "core/stats/numerics/parallel.h"

namespace benchwatch::stats {
namespace {

constexpr double kPriorReadings = 2;
// Of the two sides' squares. Noise is one-sided, and alarms are on the worse.
constexpr double kWorseSideWeight = 1.85;
// A series that has been quiet by luck is hit by the same spikes as the rest,
// so each is given this much of its group's typical noise.
constexpr double kBorrowedNoise = 0.35;
// That makes its noise as well known as this many more readings would, once
// the past is long enough for the calibration to check it.
constexpr double kBorrowedReadings = 6;
// A run that scatters wider than usual has its scores divided by a power of
// the ratio. The cap keeps a change to many series from hiding itself.
constexpr double kScatterPower = 0.7;
constexpr double kMaxScatter = 2;
constexpr size_t kMinScatterSeries = 10;

double WeightedSquare(double deviation) {
  return (deviation > 0 ? kWorseSideWeight : 2 - kWorseSideWeight) * deviation *
         deviation;
}

// Sets the noise and the scores from `own`.
void ScoreSeries(double prior_noise, double min_noise, ScoredSeries& series) {
  const Deviations& own = series.own;
  const double prior = kPriorReadings * prior_noise * prior_noise;
  double worse = prior;
  double better = prior;
  for (const RunValue& reading : own.past) {
    worse += WeightedSquare(reading.value);
    better += WeightedSquare(-reading.value);
  }
  const double degrees =
      static_cast<double>(own.past.size() - own.starts.size()) + kPriorReadings;
  const auto noise = [&](double squares, double count) {
    return std::sqrt(std::max(squares, prior) / count + min_noise * min_noise);
  };
  series.noise = noise(worse, degrees);
  series.wide_noise = noise(std::max(worse, better), degrees);
  series.scatter.assign(own.head.size(), 1);
  series.scores = {own.past, degrees, own.level_variance};
  for (RunValue& reading : series.scores.past) {
    reading.value /= noise(worse - WeightedSquare(reading.value), degrees - 1);
  }
}

ScoredSeries StartScoring(Deviations deviations) {
  ScoredSeries series{.own = std::move(deviations)};
  series.level = series.own.level;
  series.measured = ValuesOf(series.own.head);
  series.newest = series.level + NewestValue(series.own.past);
  return series;
}

// Whatever moves the level of `own` from here on is a step of the series.
void RefitLevel(double min_step, ScoredSeries& series) {
  const double before = series.own.level;
  const double newest = NewestValue(series.own.past);
  AllowForRecentMove(min_step, series.own);
  const double step = series.own.level - before;
  series.level += step;
  series.own_newest = newest - step;
  for (double& value : series.measured) value -= step;
}

void SubtractShared(const SlotMedians& past, const SlotMedians& head,
                    ScoredSeries& series) {
  std::vector<RunValue>& readings = series.own.past;
  for (size_t i = 0; i < readings.size(); ++i) {
    readings[i].value -=
        series.loading.held_out[i] * past.At(readings[i].slot).value_or(0);
  }
  for (RunValue& reading : series.own.head) {
    const double common = head.At(reading.slot).value_or(0);
    reading.value -= series.loading.overall * common;
    series.shared_errors.push_back(series.loading.error * std::abs(common));
  }
  Recentre(series.own);
}

// The series of one group. Only voters, which gate, decide what is shared.
struct Membership {
  std::vector<ScoredSeries*> all;
  std::vector<ScoredSeries*> voters;
  std::vector<double> voters_priors;
};

// The slope of `y` against `x`, through zero, if it is positive and explains
// much of `y`. The tenth with the largest `y` is left out, so that one odd run
// cannot make it up.
std::optional<double> ExplanatorySlope(absl::Span<const double> x,
                                       absl::Span<const double> y) {
  constexpr double kMinExplained = 0.25;
  std::vector<double> sizes(y.begin(), y.end());
  for (double& size : sizes) size = std::abs(size);
  const double largest = Quantile(sizes, 0.9);
  double xx = 0;
  double xy = 0;
  double yy = 0;
  for (size_t i = 0; i < y.size(); ++i) {
    if (sizes[i] > largest) continue;
    xx += x[i] * x[i];
    xy += x[i] * y[i];
    yy += y[i] * y[i];
  }
  if (xy <= 0 || xy * xy < kMinExplained * xx * yy) return std::nullopt;
  return xy / xx;
}

// `shared` less its regression on the runs' LoadingSlopes. Nothing where the
// past is too short to tell, or shows no such pattern.
std::optional<Deviations> RegressOutLoadingSlope(const Membership& group,
                                                 const SlotMedians& past,
                                                 const SlotMedians& head,
                                                 Deviations shared) {
  constexpr size_t kMinSlots = 15;
  if (group.voters.size() < kMinScatterSeries ||
      shared.past.size() < kMinSlots) {
    return std::nullopt;
  }
  std::vector<SeriesLoadings> pasts;
  std::vector<SeriesLoadings> heads;
  for (const ScoredSeries* series : group.voters) {
    const auto& [overall, error, held_out, leftover] = series->loading;
    pasts.push_back({&series->own.past, held_out, leftover});
    heads.push_back({&series->own.head,
                     std::vector(series->own.head.size(), overall), leftover});
  }
  const std::vector<double> loading_slopes = LoadingSlopes(pasts, past);
  const std::optional<double> slope =
      ExplanatorySlope(loading_slopes, ValuesOf(shared.past));
  if (!slope) return std::nullopt;
  const auto subtract = [&](const std::vector<double>& own_slopes,
                            std::vector<RunValue>& readings) {
    for (size_t i = 0; i < readings.size(); ++i) {
      readings[i].value -= *slope * own_slopes[i];
    }
  };
  subtract(loading_slopes, shared.past);
  subtract(LoadingSlopes(heads, head), shared.head);
  Recentre(shared);
  return shared;
}

std::optional<ScoredGroup> SplitOffShared(const Membership& group,
                                          double min_step) {
  std::vector<const std::vector<RunValue>*> pasts;
  std::vector<const std::vector<RunValue>*> heads;
  std::vector<double> level_variances;
  for (const ScoredSeries* series : group.voters) {
    pasts.push_back(&series->own.past);
    heads.push_back(&series->own.head);
    level_variances.push_back(series->own.level_variance);
  }
  const SlotMedians past(pasts);
  const SlotMedians head(heads);
  if (past.readings().size() < 2 || head.readings().empty()) {
    return std::nullopt;
  }
  for (ScoredSeries* series : group.all) {
    series->loading = FitLoading(series->own.past, past);
  }
  const auto score = [&](Deviations deviations) {
    ScoredSeries series = StartScoring(std::move(deviations));
    RefitLevel(min_step, series);
    ScoreSeries(Median(group.voters_priors), min_step / 8, series);
    return series;
  };
  const Deviations shared{.past = past.readings(),
                          .head = head.readings(),
                          .level_variance = Median(level_variances)};
  ScoredGroup scored{score(shared)};
  if (std::optional<Deviations> adjusted =
          RegressOutLoadingSlope(group, past, head, shared)) {
    scored.adjusted = score(*std::move(adjusted));
  }
  for (ScoredSeries* series : group.all) SubtractShared(past, head, *series);
  return scored;
}

std::vector<RunValue> Sizes(std::vector<RunValue> readings, double unit) {
  for (RunValue& reading : readings) {
    reading.value = std::abs(reading.value) / unit;
  }
  return readings;
}

SlotMedians MediansOf(const std::vector<std::vector<RunValue>>& series) {
  std::vector<const std::vector<RunValue>*> pointers;
  pointers.reserve(series.size());
  for (const std::vector<RunValue>& one : series) pointers.push_back(&one);
  return SlotMedians(pointers);
}

void DiscountScatteredRuns(const Membership& group) {
  if (group.voters.size() < kMinScatterSeries) return;
  std::vector<std::vector<RunValue>> pasts;
  std::vector<std::vector<RunValue>> heads;
  for (const ScoredSeries* series : group.voters) {
    pasts.push_back(Sizes(series->scores.past, 1));
    heads.push_back(Sizes(series->own.head, series->noise));
  }
  const SlotMedians past = MediansOf(pasts);
  const SlotMedians head = MediansOf(heads);
  const std::vector<double> sizes = ValuesOf(past.readings());
  const double usual = Median(sizes);
  if (usual <= 0) return;
  const auto scatter = [&](std::optional<double> size) {
    const double ratio =
        std::clamp(size.value_or(usual), usual, std::ranges::max(sizes)) /
        usual;
    return std::min(std::pow(ratio, kScatterPower), kMaxScatter);
  };
  std::vector<double> by_slot(past.readings().back().slot + 1, 1);
  for (const RunValue& size : past.readings()) {
    by_slot[size.slot] = scatter(size.value);
  }
  for (ScoredSeries* series : group.all) {
    for (RunValue& score : series->scores.past) {
      if (score.slot < std::ssize(by_slot)) score.value /= by_slot[score.slot];
    }
    for (size_t i = 0; i < series->scatter.size(); ++i) {
      series->scatter[i] = scatter(head.At(series->own.head[i].slot));
    }
  }
}

std::vector<Membership> GatherGroups(absl::Span<const GateSeries> all_series,
                                     std::vector<ScoredSeries>& scored) {
  std::vector<Membership> groups;
  for (size_t i = 0; i < all_series.size(); ++i) {
    if (all_series[i].group == GateSeries::kNoGroup) continue;
    groups.resize(std::max<size_t>(groups.size(), all_series[i].group + 1));
    Membership& group = groups[all_series[i].group];
    group.all.push_back(&scored[i]);
    if (!all_series[i].gates) continue;
    group.voters.push_back(&scored[i]);
    group.voters_priors.push_back(all_series[i].prior_noise);
  }
  return groups;
}

double TypicalNoise(const Membership& group) {
  std::vector<double> noises;
  noises.reserve(group.voters.size());
  for (const ScoredSeries* series : group.voters)
    noises.push_back(series->noise);
  return Median(noises);
}

}  // namespace

ScoredSuite ScoreSuite(absl::Span<const GateSeries> all_series,
                       double min_step) {
  // A higher threshold must not make old steps pass for noise.
  const auto own_step = [&](const GateSeries& series) {
    return std::min(min_step, series.min_change.value_or(min_step));
  };
  const int threads = ThreadsForSeries(all_series.size());
  ScoredSuite suite;
  suite.all_series.resize(all_series.size());
  RunInParallel(all_series.size(), threads, [&](size_t i) {
    suite.all_series[i] =
        StartScoring(ComputeDeviations(all_series[i], own_step(all_series[i])));
  });
  const std::vector<Membership> groups =
      GatherGroups(all_series, suite.all_series);
  suite.groups.resize(groups.size());
  RunInParallel(groups.size(), threads, [&](size_t g) {
    suite.groups[g] = SplitOffShared(groups[g], min_step);
  });
  const auto score = [&](size_t i, double borrowed) {
    ScoreSeries(all_series[i].prior_noise,
                std::hypot(all_series[i].min_noise, own_step(all_series[i]) / 8,
                           borrowed),
                suite.all_series[i]);
  };
  RunInParallel(all_series.size(), threads, [&](size_t i) {
    RefitLevel(own_step(all_series[i]), suite.all_series[i]);
    score(i, 0);
  });

  std::vector<double> borrowed(groups.size());
  for (size_t g = 0; g < groups.size(); ++g) {
    if (suite.groups[g]) borrowed[g] = kBorrowedNoise * TypicalNoise(groups[g]);
  }
  RunInParallel(all_series.size(), threads, [&](size_t i) {
    const int g = all_series[i].group;
    if (g == GateSeries::kNoGroup || !suite.groups[g]) return;
    score(i, borrowed[g]);
    Scores& scores = suite.all_series[i].scores;
    scores.degrees += std::min(kBorrowedReadings,
                               2 * static_cast<double>(scores.past.size()) - 3);
  });
  RunInParallel(groups.size(), threads, [&](size_t g) {
    if (suite.groups[g]) DiscountScatteredRuns(groups[g]);
  });
  return suite;
}

}  // namespace benchwatch::stats
