#include "core/stats/shared_noise.h"

#include <algorithm>
#include <cmath>

#include "core/stats/order.h"

namespace benchwatch::stats {

SlotMedians::SlotMedians(absl::Span<const std::vector<Reading>* const> series) {
  std::vector<std::vector<double>> values;
  std::vector<Reading> examples;
  for (const std::vector<Reading>* readings : series) {
    for (const Reading& reading : *readings) {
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

double Loading(const std::vector<Reading>& past, const SlotMedians& shared) {
  // The precision of the belief that the loading is 1.
  constexpr double kPriorWeight = 30;
  constexpr double kMaxLoading = 3;
  constexpr double kMinScale = 1e-3;
  std::vector<double> gaps;
  gaps.reserve(past.size());
  for (const Reading& reading : past) {
    gaps.push_back(
        std::abs(reading.value - shared.At(reading.slot).value_or(0)));
  }
  const double scale = 1.5 * Median(gaps) + kMinScale;

  double loading = 1;
  for (int pass = 0; pass < 2; ++pass) {
    double products = kPriorWeight;
    double squares = kPriorWeight;
    for (const Reading& reading : past) {
      const double common = shared.At(reading.slot).value_or(0);
      const double error = reading.value - loading * common;
      const double weight = 1 / (scale * scale + error * error / 4);
      products += weight * reading.value * common;
      squares += weight * common * common;
    }
    loading = std::clamp(products / squares, 0.0, kMaxLoading);
  }
  return loading;
}

}  // namespace benchwatch::stats
