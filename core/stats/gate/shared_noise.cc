#include "core/stats/gate/shared_noise.h"

#include <algorithm>
#include <cmath>

#include "core/stats/numerics/order.h"

namespace benchwatch::stats {
namespace {

// Makes least squares fit Student's t, under which a spike counts for little.
double RobustWeight(double error, double scale) {
  return 1 / (scale * scale + error * error / 4);
}

class WeightedSlope {
 public:
  void Add(double x, double y, double weight) {
    weights_ += weight;
    x_ += weight * x;
    y_ += weight * y;
    xx_ += weight * x * x;
    xy_ += weight * x * y;
  }

  // Near 0 where the x hardly differ.
  double Slope() const {
    constexpr double kMinVariance = 1e-4;
    if (weights_ == 0) return 0;
    return (xy_ - x_ * y_ / weights_) /
           (xx_ - x_ * x_ / weights_ + kMinVariance * weights_);
  }

 private:
  double weights_ = 0;
  double x_ = 0;
  double y_ = 0;
  double xx_ = 0;
  double xy_ = 0;
};

}  // namespace

SlotMedians::SlotMedians(
    absl::Span<const std::vector<RunValue>* const> series) {
  std::vector<std::vector<double>> values;
  std::vector<RunValue> examples;
  for (const std::vector<RunValue>* readings : series) {
    for (const RunValue& reading : *readings) {
      const size_t slot = reading.slot;
      if (slot >= values.size()) {
        values.resize(slot + 1);
        examples.resize(slot + 1);
      }
      values[slot].push_back(reading.value);
      examples[slot] = {.slot = reading.slot, .commit = reading.commit};
    }
  }
  const size_t needed = std::max<size_t>(kMinGroupSize, series.size() / 2 + 1);
  by_slot_.resize(values.size());
  for (size_t slot = 0; slot < values.size(); ++slot) {
    if (values[slot].size() < needed) continue;
    by_slot_[slot] = examples[slot].value = Median(values[slot]);
    readings_.push_back(examples[slot]);
  }
}

std::optional<double> SlotMedians::At(int slot) const {
  return slot < std::ssize(by_slot_) ? by_slot_[slot] : std::nullopt;
}

Loading FitLoading(const std::vector<RunValue>& past,
                   const SlotMedians& shared) {
  // The precision of the belief that the loading is 1.
  constexpr double kPriorWeight = 30;
  constexpr double kMaxLoading = 3;
  constexpr double kMinScale = 1e-3;
  const size_t count = past.size();
  std::vector<double> commons(count);
  std::vector<double> gaps(count);
  for (size_t i = 0; i < count; ++i) {
    commons[i] = shared.At(past[i].slot).value_or(0);
    gaps[i] = std::abs(past[i].value - commons[i]);
  }
  const double scale = 1.5 * Median(gaps) + kMinScale;

  Loading loading;
  std::vector<double> weighted(count);
  double products = 0;
  double squares = 0;
  for (int pass = 0; pass < 2; ++pass) {
    products = squares = kPriorWeight;
    double errors = 0;
    for (size_t i = 0; i < count; ++i) {
      const double error = past[i].value - loading.overall * commons[i];
      weighted[i] = commons[i] * RobustWeight(error, scale);
      products += weighted[i] * past[i].value;
      squares += weighted[i] * commons[i];
      errors += error * error;
    }
    loading.overall = std::clamp(products / squares, 0.0, kMaxLoading);
    loading.leftover = std::sqrt(errors / static_cast<double>(count));
  }
  loading.error = 1 / std::sqrt(squares);
  loading.held_out.reserve(count);
  for (size_t i = 0; i < count; ++i) {
    const double others =
        (products - weighted[i] * past[i].value) /
        std::max(squares - weighted[i] * commons[i], kPriorWeight);
    loading.held_out.push_back(std::clamp(others, 0.0, kMaxLoading));
  }
  return loading;
}

std::vector<double> LoadingSlopes(absl::Span<const SeriesLoadings> series,
                                  const SlotMedians& shared) {
  constexpr double kMinLeftover = 0.005;
  const size_t slot_count = shared.readings().back().slot + 1;
  std::vector<double> slopes(slot_count);
  for (int pass = 0; pass < 2; ++pass) {
    std::vector<WeightedSlope> fits(slot_count);
    for (const auto& [readings, loadings, leftover] : series) {
      for (size_t i = 0; i < readings->size(); ++i) {
        const RunValue& reading = (*readings)[i];
        const std::optional<double> common = shared.At(reading.slot);
        if (!common) continue;
        const double x = loadings[i] - 1;
        const double y = reading.value - *common;
        fits[reading.slot].Add(x, y,
                               RobustWeight(y - slopes[reading.slot] * x,
                                            leftover + kMinLeftover));
      }
    }
    std::ranges::transform(fits, slopes.begin(), &WeightedSlope::Slope);
  }
  std::vector<double> loading_slopes;
  for (const RunValue& common : shared.readings()) {
    loading_slopes.push_back(slopes[common.slot]);
  }
  return loading_slopes;
}

}  // namespace benchwatch::stats
