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
void ScoreTrack(double prior_noise, double min_noise, ScoredTrack& track) {
  const Deviations& own = track.own;
  const double prior = kPriorReadings * prior_noise * prior_noise;
  double worse = prior;
  double better = prior;
  for (const Reading& reading : own.past) {
    worse += WeightedSquare(reading.value);
    better += WeightedSquare(-reading.value);
  }
  const double degrees =
      static_cast<double>(own.past.size() - own.starts.size()) + kPriorReadings;
  const auto noise = [&](double squares, double count) {
    return std::sqrt(std::max(squares, prior) / count + min_noise * min_noise);
  };
  track.noise = noise(worse, degrees);
  track.wide_noise = noise(std::max(worse, better), degrees);
  track.scatter.assign(own.head.size(), 1);
  track.scores = {own.past, degrees, own.level_variance};
  for (Reading& reading : track.scores.past) {
    reading.value /= noise(worse - WeightedSquare(reading.value), degrees - 1);
  }
}

ScoredTrack StartScoring(Deviations deviations) {
  ScoredTrack track{.own = std::move(deviations)};
  track.level = track.own.level;
  track.measured = ValuesOf(track.own.head);
  track.newest = track.level + NewestValue(track.own.past);
  return track;
}

// Whatever moves the level of `own` from here on is a step of the series.
void SettleLevel(double min_step, ScoredTrack& track) {
  const double before = track.own.level;
  const double newest = NewestValue(track.own.past);
  AllowForRecentMove(min_step, track.own);
  const double step = track.own.level - before;
  track.level += step;
  track.own_newest = newest - step;
  for (double& value : track.measured) value -= step;
}

void SubtractShared(const SlotMedians& past, const SlotMedians& head,
                    ScoredTrack& track) {
  std::vector<Reading>& readings = track.own.past;
  for (size_t i = 0; i < readings.size(); ++i) {
    readings[i].value -=
        track.loading.held_out[i] * past.At(readings[i].slot).value_or(0);
  }
  for (Reading& reading : track.own.head) {
    const double common = head.At(reading.slot).value_or(0);
    reading.value -= track.loading.overall * common;
    track.shared_errors.push_back(track.loading.error * std::abs(common));
  }
  Recentre(track.own);
}

// The tracks of one group. Only voters, which gate, decide what is shared.
struct Membership {
  std::vector<ScoredTrack*> all;
  std::vector<ScoredTrack*> voters;
  std::vector<double> voters_priors;
};

// The slope of `y` against `x`, through zero, if it is positive and explains
// much of `y`. The tenth with the largest `y` is left out, so that one odd run
// cannot make it up.
std::optional<double> TellingSlope(absl::Span<const double> x,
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

// `shared` less its regression on the tilts of the runs. Nothing where the past
// is too short to tell, or shows no such pattern.
std::optional<Deviations> Untilt(const Membership& group,
                                 const SlotMedians& past,
                                 const SlotMedians& head, Deviations shared) {
  constexpr size_t kMinSlots = 15;
  if (group.voters.size() < kMinScatterSeries ||
      shared.past.size() < kMinSlots) {
    return std::nullopt;
  }
  std::vector<LoadedReadings> pasts;
  std::vector<LoadedReadings> heads;
  for (const ScoredTrack* track : group.voters) {
    const auto& [overall, error, held_out, leftover] = track->loading;
    pasts.push_back({&track->own.past, held_out, leftover});
    heads.push_back({&track->own.head,
                     std::vector(track->own.head.size(), overall), leftover});
  }
  const std::vector<double> tilts = Tilts(pasts, past);
  const std::optional<double> slope =
      TellingSlope(tilts, ValuesOf(shared.past));
  if (!slope) return std::nullopt;
  const auto subtract = [&](const std::vector<double>& own_tilts,
                            std::vector<Reading>& readings) {
    for (size_t i = 0; i < readings.size(); ++i) {
      readings[i].value -= *slope * own_tilts[i];
    }
  };
  subtract(tilts, shared.past);
  subtract(Tilts(heads, head), shared.head);
  Recentre(shared);
  return shared;
}

std::optional<ScoredGroup> SplitOffShared(const Membership& group,
                                          double min_step) {
  std::vector<const std::vector<Reading>*> pasts;
  std::vector<const std::vector<Reading>*> heads;
  std::vector<double> level_variances;
  for (const ScoredTrack* track : group.voters) {
    pasts.push_back(&track->own.past);
    heads.push_back(&track->own.head);
    level_variances.push_back(track->own.level_variance);
  }
  const SlotMedians past(pasts);
  const SlotMedians head(heads);
  if (past.readings().size() < 2 || head.readings().empty()) {
    return std::nullopt;
  }
  for (ScoredTrack* track : group.all) {
    track->loading = FitLoading(track->own.past, past);
  }
  const auto score = [&](Deviations deviations) {
    ScoredTrack track = StartScoring(std::move(deviations));
    SettleLevel(min_step, track);
    ScoreTrack(Median(group.voters_priors), min_step / 8, track);
    return track;
  };
  const Deviations shared{.past = past.readings(),
                          .head = head.readings(),
                          .level_variance = Median(level_variances)};
  ScoredGroup scored{score(shared)};
  if (std::optional<Deviations> untilted = Untilt(group, past, head, shared)) {
    scored.untilted = score(*std::move(untilted));
  }
  for (ScoredTrack* track : group.all) SubtractShared(past, head, *track);
  return scored;
}

std::vector<Reading> Sizes(std::vector<Reading> readings, double unit) {
  for (Reading& reading : readings) {
    reading.value = std::abs(reading.value) / unit;
  }
  return readings;
}

SlotMedians MediansOf(const std::vector<std::vector<Reading>>& series) {
  std::vector<const std::vector<Reading>*> pointers;
  pointers.reserve(series.size());
  for (const std::vector<Reading>& one : series) pointers.push_back(&one);
  return SlotMedians(pointers);
}

void DiscountScatteredRuns(const Membership& group) {
  if (group.voters.size() < kMinScatterSeries) return;
  std::vector<std::vector<Reading>> pasts;
  std::vector<std::vector<Reading>> heads;
  for (const ScoredTrack* track : group.voters) {
    pasts.push_back(Sizes(track->scores.past, 1));
    heads.push_back(Sizes(track->own.head, track->noise));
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
  for (const Reading& size : past.readings()) {
    by_slot[size.slot] = scatter(size.value);
  }
  for (ScoredTrack* track : group.all) {
    for (Reading& score : track->scores.past) {
      if (score.slot < std::ssize(by_slot)) score.value /= by_slot[score.slot];
    }
    for (size_t i = 0; i < track->scatter.size(); ++i) {
      track->scatter[i] = scatter(head.At(track->own.head[i].slot));
    }
  }
}

std::vector<Membership> GatherGroups(absl::Span<const Track> tracks,
                                     std::vector<ScoredTrack>& scored) {
  std::vector<Membership> groups;
  for (size_t i = 0; i < tracks.size(); ++i) {
    if (tracks[i].group == Track::kNoGroup) continue;
    groups.resize(std::max<size_t>(groups.size(), tracks[i].group + 1));
    Membership& group = groups[tracks[i].group];
    group.all.push_back(&scored[i]);
    if (!tracks[i].gates) continue;
    group.voters.push_back(&scored[i]);
    group.voters_priors.push_back(tracks[i].prior_noise);
  }
  return groups;
}

double TypicalNoise(const Membership& group) {
  std::vector<double> noises;
  noises.reserve(group.voters.size());
  for (const ScoredTrack* track : group.voters) noises.push_back(track->noise);
  return Median(noises);
}

}  // namespace

ScoredSuite ScoreSuite(absl::Span<const Track> tracks, double min_step) {
  // A higher threshold must not make old steps pass for noise.
  const auto own_step = [&](const Track& track) {
    return std::min(min_step, track.min_change.value_or(min_step));
  };
  const int threads = ThreadsForSeries(tracks.size());
  ScoredSuite suite;
  suite.tracks.resize(tracks.size());
  RunInParallel(tracks.size(), threads, [&](size_t i) {
    suite.tracks[i] = StartScoring(Deviate(tracks[i], own_step(tracks[i])));
  });
  const std::vector<Membership> groups = GatherGroups(tracks, suite.tracks);
  suite.groups.resize(groups.size());
  RunInParallel(groups.size(), threads, [&](size_t g) {
    suite.groups[g] = SplitOffShared(groups[g], min_step);
  });
  const auto score = [&](size_t i, double borrowed) {
    ScoreTrack(
        tracks[i].prior_noise,
        std::hypot(tracks[i].min_noise, own_step(tracks[i]) / 8, borrowed),
        suite.tracks[i]);
  };
  RunInParallel(tracks.size(), threads, [&](size_t i) {
    SettleLevel(own_step(tracks[i]), suite.tracks[i]);
    score(i, 0);
  });

  std::vector<double> borrowed(groups.size());
  for (size_t g = 0; g < groups.size(); ++g) {
    if (suite.groups[g]) borrowed[g] = kBorrowedNoise * TypicalNoise(groups[g]);
  }
  RunInParallel(tracks.size(), threads, [&](size_t i) {
    const int g = tracks[i].group;
    if (g == Track::kNoGroup || !suite.groups[g]) return;
    score(i, borrowed[g]);
    Scores& scores = suite.tracks[i].scores;
    scores.degrees += std::min(kBorrowedReadings,
                               2 * static_cast<double>(scores.past.size()) - 3);
  });
  RunInParallel(groups.size(), threads, [&](size_t g) {
    if (suite.groups[g]) DiscountScatteredRuns(groups[g]);
  });
  return suite;
}

}  // namespace benchwatch::stats
