#include "core/stats/gate/shared_noise.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/stats/gate/settings.h"
#include "core/stats/numerics/order.h"

namespace benchwatch::stats {
namespace {

// Makes least squares fit Student's t, under which a spike counts for little.
double RobustWeight(double error, double scale) {
  return 1 / (scale * scale + error * error / 4);
}

// The values around the middle of a slot, which are enough to give its median
// with any one value left out.
class SlotMiddle {
 public:
  SlotMiddle() = default;
  explicit SlotMiddle(std::vector<double>& values) : known_(true) {
    const auto upper = values.begin() + std::ssize(values) / 2;
    std::ranges::nth_element(values, upper);
    const bool odd = values.size() % 2 == 1;
    below_ = *std::max_element(values.begin(), upper);
    above_ = odd ? *std::min_element(upper + 1, values.end()) : *upper;
    median_ = odd ? *upper : std::midpoint(below_, above_);
    if (odd) {
      below_ = std::midpoint(below_, median_);
      above_ = std::midpoint(above_, median_);
    }
  }

  bool known() const { return known_; }
  double median() const { return median_; }
  double MedianWithout(double value) const {
    if (value == median_) return below_ + above_ - median_;
    return value < median_ ? above_ : below_;
  }

 private:
  bool known_ = false;
  double below_ = 0;
  double median_ = 0;
  double above_ = 0;
};

// The past or the head of a group, by slot.
class GroupSide {
 public:
  using Readings = std::vector<RunValue> GateSeries::*;
  using Values = std::vector<double> Deviations::*;

  GroupSide(absl::Span<Deviations* const> members, Readings readings,
            Values values)
      : readings_(readings), values_(values) {
    std::vector<std::vector<double>> by_slot;
    std::vector<int> commits;
    size_t voters = 0;
    for (const Deviations* member : members) {
      if (!member->series->gates) continue;
      ++voters;
      for (size_t i = 0; const RunValue& reading : member->series->*readings) {
        if (reading.slot >= std::ssize(by_slot)) {
          by_slot.resize(reading.slot + 1);
          commits.resize(reading.slot + 1);
        }
        by_slot[reading.slot].push_back((member->*values)[i++]);
        commits[reading.slot] = reading.commit;
      }
    }
    slots_.resize(by_slot.size());
    for (int slot = 0; slot < std::ssize(by_slot); ++slot) {
      if (by_slot[slot].size() < std::max(kGate.min_group, voters / 2 + 1))
        continue;
      slots_[slot].middle = SlotMiddle(by_slot[slot]);
      medians_.push_back({.slot = slot,
                          .commit = commits[slot],
                          .value = slots_[slot].middle.median()});
    }
  }

  const std::vector<RunValue>& medians() const { return medians_; }

  // For each reading of `member`, the median of the others; 0 if there is none.
  void FindCommons(const Deviations& member,
                   std::vector<double>& commons) const {
    const std::vector<RunValue>& readings = member.series->*readings_;
    commons.assign(readings.size(), 0);
    for (size_t i = 0; i < readings.size(); ++i) {
      if (readings[i].slot >= std::ssize(slots_)) continue;
      const SlotMiddle& middle = slots_[readings[i].slot].middle;
      commons[i] = member.series->gates
                       ? middle.MedianWithout((member.*values_)[i])
                       : middle.median();
    }
  }

  // Subtracts each reading's loading times its common part, and adds the
  // reading to its slot's slope.
  void Subtract(absl::Span<const double> commons,
                absl::Span<const double> loadings, double scale,
                Deviations& member) {
    const std::vector<RunValue>& readings = member.series->*readings_;
    for (size_t i = 0; i < readings.size(); ++i) {
      double& value = (member.*values_)[i];
      if (member.series->gates) {
        const double gap = value - commons[i];
        slots_[readings[i].slot].Add(loadings[i] - 1, gap,
                                     RobustWeight(gap, scale));
      }
      value -= loadings[i] * commons[i];
    }
  }

  std::vector<double> Slopes() const {
    std::vector<double> slopes;
    slopes.reserve(medians_.size());
    for (const RunValue& median : medians_) {
      slopes.push_back(slots_[median.slot].Slope());
    }
    return slopes;
  }

 private:
  struct Slot {
    SlotMiddle middle;
    double weights = 0;
    double x = 0;
    double y = 0;
    double xx = 0;
    double xy = 0;

    void Add(double loading, double gap, double weight) {
      weights += weight;
      x += weight * loading;
      y += weight * gap;
      xx += weight * loading * loading;
      xy += weight * loading * gap;
    }
    // Near 0 where the loadings hardly differ.
    double Slope() const {
      return weights == 0 ? 0
                          : (xy - x * y / weights) / (xx - x * x / weights + 1);
    }
  };

  Readings readings_;
  Values values_;
  std::vector<Slot> slots_;
  std::vector<RunValue> medians_;
};

struct Loading {
  double overall = 1;
  // Its standard error.
  double error = 0;
  // The mean distance between the series and its group.
  double gap = 0;
};

// A robust regression (iteratively reweighted least squares), shrunk towards 1
// where the past says little. `held_out` receives each reading's loading as the
// other readings tell it: a head is not in its own fit either, so only that
// makes the past a fair yardstick.
Loading FitLoading(const Deviations& member, absl::Span<const double> commons,
                   std::vector<double>& held_out) {
  const std::vector<double>& past = member.past;
  double alone = 0;
  double together = 0;
  for (size_t i = 0; i < past.size(); ++i) {
    alone += std::abs(past[i]);
    together += std::abs(past[i] - commons[i]);
  }
  const auto count = static_cast<double>(past.size());
  const double scale = std::min(alone, together) / count + LeastNoise(member);
  Loading loading{.overall = alone < together ? 0.0 : 1.0,
                  .gap = together / count + LeastNoise(member)};
  std::vector<double>& weighted = held_out;
  weighted.resize(past.size());
  double products = 0;
  double squares = 0;
  for (int pass = 0; pass < 2; ++pass) {
    products = squares = kGate.loading_prior;
    for (size_t i = 0; i < past.size(); ++i) {
      const double error = past[i] - loading.overall * commons[i];
      weighted[i] = commons[i] * RobustWeight(error, scale);
      products += weighted[i] * past[i];
      squares += weighted[i] * commons[i];
    }
    loading.overall = std::max(products / squares, 0.0);
  }
  loading.error = 1 / std::sqrt(squares);
  for (size_t i = 0; i < past.size(); ++i) {
    held_out[i] =
        std::max(products - weighted[i] * past[i], 0.0) /
        std::max(squares - weighted[i] * commons[i], kGate.loading_prior);
  }
  return loading;
}

}  // namespace

std::optional<SharedNoise> TakeOutSharedNoise(
    absl::Span<Deviations* const> members) {
  GroupSide past(members, &GateSeries::past, &Deviations::past);
  GroupSide head(members, &GateSeries::head, &Deviations::head);
  if (past.medians().size() < 2 || head.medians().empty()) return std::nullopt;

  std::vector<double> commons;
  std::vector<double> loadings;
  std::vector<double> priors;
  for (Deviations* member : members) {
    past.FindCommons(*member, commons);
    const Loading loading = FitLoading(*member, commons, loadings);
    past.Subtract(commons, loadings, loading.gap, *member);
    head.FindCommons(*member, commons);
    loadings.assign(commons.size(), loading.overall);
    head.Subtract(commons, loadings, loading.gap, *member);
    member->loading_error = loading.error;
    if (member->series->gates) priors.push_back(member->series->prior_noise);
  }
  return SharedNoise{.medians = {.past = past.medians(),
                                 .head = head.medians(),
                                 .prior_noise = Median(priors)},
                     .past_slopes = past.Slopes(),
                     .head_slopes = head.Slopes()};
}

}  // namespace benchwatch::stats
