#include "core/stats/numerics/order.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <numeric>
#include <utility>
#include <vector>

namespace benchwatch::stats {
namespace {

// Drops values that lie on one side of the middle, and returns how many of them
// were below it. Unlike std::nth_element, it has no branch for noisy values to
// mispredict; medians are a fifth of a verdict's work.
size_t NarrowToMiddle(std::vector<double>& values) {
  constexpr size_t kNarrowEnough = 8;
  constexpr int kMostRounds = 20;
  const size_t lower_middle = (values.size() - 1) / 2;
  const size_t upper_middle = values.size() / 2;
  size_t dropped = 0;
  for (int round = 0; round < kMostRounds && values.size() > kNarrowEnough;
       ++round) {
    const auto [low, high] = std::minmax(values.front(), values.back());
    const double pivot =
        std::max(low, std::min(high, values[values.size() / 2]));
    size_t below = 0;
    for (const double value : values) below += value < pivot;
    const bool keep_below = upper_middle < dropped + below;
    if (!keep_below && (below == 0 || lower_middle < dropped + below)) break;
    size_t kept = 0;
    for (const double value : values) {
      values[kept] = value;
      kept += (value < pivot) == keep_below;
    }
    values.resize(kept);
    if (!keep_below) dropped += below;
  }
  return dropped;
}

// Sorts in registers, with no branch to mispredict. Most trials have this few
// samples.
template <size_t kCount>
double MedianOfFew(const double* values) {
  std::array<double, kCount> sorted{};
#pragma GCC unroll 16
  for (size_t count = 0; count < kCount; ++count) {
    double value = values[count];
#pragma GCC unroll 16
    for (size_t i = 0; i < count; ++i) {
      const double lower = std::min(sorted[i], value);
      value = std::max(sorted[i], value);
      sorted[i] = lower;
    }
    sorted[count] = value;
  }
  return std::midpoint(sorted[(kCount - 1) / 2], sorted[kCount / 2]);
}

// For one value, for two, and so on.
template <size_t... kIndexes>
constexpr auto MediansOfFew(std::index_sequence<kIndexes...>) {
  return std::array{&MedianOfFew<kIndexes + 1>...};
}

}  // namespace

double Quantile(absl::Span<const double> values, double share) {
  std::vector<double> copy(values.begin(), values.end());
  const double rank = share * static_cast<double>(copy.size() - 1);
  const auto below = copy.begin() + static_cast<int>(rank);
  std::nth_element(copy.begin(), below, copy.end());
  const double weight = rank - std::floor(rank);
  if (weight == 0) return *below;
  return std::lerp(*below, *std::min_element(below + 1, copy.end()), weight);
}

double Median(absl::Span<const double> values) {
  static constexpr auto kOfFew = MediansOfFew(std::make_index_sequence<16>());
  if (values.empty()) return std::nan("");
  if (values.size() <= kOfFew.size())
    return kOfFew[values.size() - 1](values.data());
  std::vector<double> copy(values.begin(), values.end());
  const auto rank =
      static_cast<std::ptrdiff_t>(values.size() / 2 - NarrowToMiddle(copy));
  const auto middle = copy.begin() + rank;
  std::ranges::nth_element(copy, middle);
  if (values.size() % 2 == 1) return *middle;
  return std::midpoint(*std::max_element(copy.begin(), middle), *middle);
}

double RelativeScatter(absl::Span<const double> values) {
  constexpr double kDeviationsPerMedianDistance = 1.4826;
  const double median = Median(values);
  std::vector<double> distances(values.begin(), values.end());
  for (double& value : distances) value = std::abs(value / median - 1);
  return kDeviationsPerMedianDistance * Median(distances);
}

double NeighbourNoise(absl::Span<const double> values) {
  if (values.size() < 2) return 0;
  std::vector<double> differences(values.size() - 1);
  for (size_t i = 0; i < differences.size(); ++i) {
    differences[i] = std::abs(values[i + 1] - values[i]);
  }
  return Median(differences) / kMedianDifference;
}

}  // namespace benchwatch::stats
