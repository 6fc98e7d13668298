#include "core/stats/change_points/ramps.h"

#include <algorithm>
#include <cmath>
#include <optional>
#include <utility>

#include "core/stats/change_points/tuning.h"
#include "core/stats/numerics/order.h"

namespace benchwatch::stats {
namespace {

// How far along a ramp from `foot` to `top` a point is, from 0 to 1.
double RampShare(int point, int foot, int top) {
  return std::clamp(static_cast<double>(point - foot) / (top - foot), 0.0, 1.0);
}

// Flat up to the point `foot`, straight to the point `top`, and flat again.
struct Ramp {
  int foot = 0;
  int top = 0;
  double base = 0;
  double rise = 0;
  // The sum of squares that it explains, and that of its own shape.
  double explained = 0;
  double leverage = 0;
};

// Least squares for any foot and top, each in constant time.
class RampFitter {
 public:
  explicit RampFitter(absl::Span<const double> values)
      : count_(static_cast<int>(values.size())),
        sums_(count_ + 1),
        moments_(count_ + 1) {
    for (int i = 0; i < count_; ++i) {
      sums_[i + 1] = sums_[i] + values[i];
      moments_[i + 1] = moments_[i] + i * values[i];
    }
  }

  Ramp Fit(int foot, int top) const {
    const double length = top - foot;
    const double high = count_ - top;
    const double x = high + (length - 1) / 2;
    const double xx = high + (length - 1) * (2 * length - 1) / (6 * length);
    const double xy =
        sums_[count_] - sums_[top] +
        (moments_[top] - moments_[foot] - foot * (sums_[top] - sums_[foot])) /
            length;
    const double leverage = xx - x * x / count_;
    const double covariance = xy - x * sums_[count_] / count_;
    const double rise = covariance / leverage;
    return {foot,
            top,
            (sums_[count_] - rise * x) / count_,
            rise,
            rise * covariance,
            leverage};
  }

  // Moves the foot and the top in turn until neither gains.
  Ramp Best() const {
    constexpr int kMaxRounds = 6;
    Ramp best = Fit(0, count_ - 1);
    const auto consider = [&](int foot, int top) {
      const Ramp ramp = Fit(foot, top);
      if (ramp.explained > best.explained) best = ramp;
    };
    for (int round = 0; round < kMaxRounds; ++round) {
      const double known = best.explained;
      for (int foot = 0; foot < best.top; ++foot) consider(foot, best.top);
      for (int top = best.foot + 1; top < count_; ++top)
        consider(best.foot, top);
      if (best.explained == known) break;
    }
    return best;
  }

 private:
  int count_;
  std::vector<double> sums_;
  std::vector<double> moments_;
};

// The staircase's values less its first level, with winsorised residuals.
std::vector<double> WithoutSpikes(absl::Span<const double> values,
                                  absl::Span<const Segment> staircase,
                                  double noise) {
  const double limit = kDriftTuning.winsor_deviations * noise;
  std::vector<double> clean;
  clean.reserve(staircase.back().end - staircase.front().begin);
  for (const Segment& stair : staircase) {
    for (int i = stair.begin; i < stair.end; ++i) {
      const double kept = std::clamp(values[i] - stair.level, -limit, limit);
      clean.push_back(stair.level - staircase.front().level + kept);
    }
  }
  return clean;
}

double SquaresAboutMean(absl::Span<const double> values) {
  double sum = 0;
  for (const double value : values) sum += value;
  const double mean = sum / static_cast<double>(values.size());
  double squares = 0;
  for (const double value : values) squares += (value - mean) * (value - mean);
  return squares;
}

// The change that the few points around the start of `after` make.
double Jump(absl::Span<const double> values, const Segment& after) {
  return Median(values.subspan(after.begin, kLastingPoints)) -
         Median(values.first(after.begin).last(kLastingPoints));
}

// Whether a stair is made of changes that are each too small to report.
bool IsSmallStair(absl::Span<const double> values, const Segment& before,
                  const Segment& stair, double min_step) {
  double largest = 0;
  for (int at = stair.begin + 1 - kLastingPoints;
       at < stair.begin + kLastingPoints; ++at) {
    largest = std::max(largest, std::abs(values[at] - values[at - 1]));
  }
  return std::abs(stair.level - before.level) <
             kDriftTuning.small_stair_steps * min_step &&
         std::min(largest, std::abs(Jump(values, stair))) < min_step;
}

// Whether the staircase goes far in small steps, as an exact metric can. The
// steps then fit better than any ramp, but each is too small to be reported.
bool AddsUpUnseen(absl::Span<const double> values,
                  absl::Span<const Segment> staircase, double noise,
                  double min_step) {
  for (size_t i = 1; i < staircase.size(); ++i) {
    if (!IsSmallStair(values, staircase[i - 1], staircase[i], min_step))
      return false;
  }
  return staircase.size() >= kDriftTuning.small_stairs &&
         std::abs(staircase.back().level - staircase.front().level) >=
             std::max(kDriftTuning.small_total_steps * min_step,
                      kDriftTuning.small_total_deviations * noise);
}

// The drift that fits the whole staircase better than its steps do, if any.
std::optional<Drift> DriftOfStaircase(absl::Span<const double> values,
                                      absl::Span<const Segment> staircase,
                                      double noise, double min_step) {
  const int begin = staircase.front().begin;
  const std::vector<double> clean = WithoutSpikes(values, staircase, noise);
  const int count = static_cast<int>(clean.size());
  if (count <= kDriftTuning.points) return std::nullopt;
  const RampFitter fitter(clean);
  const Ramp ramp = fitter.Best();
  if (ramp.top - ramp.foot < kDriftTuning.points ||
      std::abs(ramp.rise) <
          std::max(min_step, kDriftTuning.deviations * noise)) {
    return std::nullopt;
  }
  double stair_squares = 0;
  for (const Segment& stair : staircase) {
    stair_squares += SquaresAboutMean(
        absl::MakeSpan(clean).subspan(stair.begin - begin, stair.size()));
  }
  const double ramp_squares = SquaresAboutMean(clean) - ramp.explained;
  const double variance = std::max(stair_squares / count, noise * noise / 4);
  const double steps = static_cast<double>(staircase.size()) - 1;
  const double nats =
      (stair_squares - ramp_squares) / (2 * variance) +
      kDriftTuning.stair_penalty * std::log(count) * (steps - 1);
  if (nats < kDriftTuning.ramp_nats &&
      !AddsUpUnseen(values, staircase, noise, min_step)) {
    return std::nullopt;
  }

  const auto plausible = [&](int other) {
    return other >= 0 && other < ramp.top &&
           ramp.explained - fitter.Fit(other, ramp.top).explained <
               8 * variance;
  };
  int earliest = ramp.foot;
  int latest = ramp.foot;
  while (plausible(earliest - 1)) --earliest;
  while (plausible(latest + 1)) ++latest;
  int foot = ramp.foot;
  // A line through stairs starts half a stair before anything has changed.
  if (const int first = staircase[1].begin - begin - 1;
      nats < kDriftTuning.ramp_nats && first > latest && first < ramp.top) {
    foot = latest = first;
  }
  const double before = staircase.front().level + ramp.base;
  return Drift{
      .onset = {begin + foot + 1, begin + earliest + 1, begin + latest + 1},
      .begin = begin,
      .last = begin + ramp.top,
      .before = before,
      .after = before + ramp.rise,
      .margin = 3 * std::sqrt(variance / ramp.leverage)};
}

// Tries the whole staircase, then its parts on either side of its largest step.
void AddDrifts(absl::Span<const double> values,
               absl::Span<const Segment> staircase, double noise,
               double min_step, std::vector<Drift>& drifts) {
  if (staircase.size() < 2 ||
      std::abs(staircase.back().level - staircase.front().level) <
          min_step / 2) {
    return;
  }
  if (const auto drift = DriftOfStaircase(values, staircase, noise, min_step)) {
    drifts.push_back(*drift);
    return;
  }
  const auto height = [&](size_t i) {
    return std::abs(staircase[i].level - staircase[i - 1].level);
  };
  size_t largest = 1;
  for (size_t i = 2; i < staircase.size(); ++i) {
    if (height(i) > height(largest)) largest = i;
  }
  AddDrifts(values, staircase.subspan(0, largest), noise, min_step, drifts);
  AddDrifts(values, staircase.subspan(largest), noise, min_step, drifts);
}

// Whether it is brief, and the series then comes much of the way back.
bool IsExcursion(const Segment& before, const Segment& segment,
                 const Segment& after) {
  return segment.size() < kDriftTuning.points &&
         (segment.level - after.level) / (segment.level - before.level) >
             kDriftTuning.excursion_return;
}

// A brief excursion does not end a staircase: the stair before it takes its
// points.
std::vector<Segment> WithoutExcursions(absl::Span<const Segment> segments) {
  std::vector<Segment> stairs;
  for (size_t i = 0; i < segments.size(); ++i) {
    const Segment& segment = segments[i];
    if (i > 0 && i + 1 < segments.size() &&
        IsExcursion(stairs.back(), segment, segments[i + 1])) {
      stairs.back().end = segment.end;
    } else {
      stairs.push_back(segment);
    }
  }
  return stairs;
}

}  // namespace

std::vector<Drift> FindDrifts(absl::Span<const double> values,
                              absl::Span<const Segment> segments, double noise,
                              double min_step) {
  const std::vector<Segment> stairs = WithoutExcursions(segments);
  std::vector<Drift> drifts;
  const auto rises = [&](size_t i) {
    return stairs[i].level > stairs[i - 1].level;
  };
  for (size_t first = 1, end = 1; first < stairs.size(); first = end) {
    while (end < stairs.size() && rises(end) == rises(first)) ++end;
    AddDrifts(values,
              absl::MakeSpan(stairs).subspan(first - 1, end - first + 1), noise,
              min_step, drifts);
  }
  return drifts;
}

double Drifted(absl::Span<const Drift> drifts, int point) {
  double total = 0;
  for (const Drift& drift : drifts) {
    total += (drift.after - drift.before) *
             RampShare(point, drift.onset.likeliest - 1, drift.last);
  }
  return total;
}

}  // namespace benchwatch::stats
