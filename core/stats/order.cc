#include "core/stats/order.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>
#include <vector>

namespace benchwatch::stats {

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
  constexpr size_t kFew = 16;
  if (values.size() <= kFew) {
    // Sorts with no branch to mispredict. Most trials have this few samples.
    std::array<double, kFew> sorted{};
    for (size_t count = 0; double value : values) {
      for (size_t i = 0; i < count; ++i) {
        const double lower = std::min(sorted[i], value);
        value = std::max(sorted[i], value);
        sorted[i] = lower;
      }
      sorted[count++] = value;
    }
    return std::midpoint(sorted[(values.size() - 1) / 2],
                         sorted[values.size() / 2]);
  }
  std::vector<double> copy(values.begin(), values.end());
  const auto middle = copy.begin() + std::ssize(copy) / 2;
  std::ranges::nth_element(copy, middle);
  if (copy.size() % 2 == 1) return *middle;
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
  // The median of |a - b| for two standard normal values.
  constexpr double kMedianDifference = 0.954;
  if (values.size() < 2) return 0;
  std::vector<double> differences(values.size() - 1);
  for (size_t i = 0; i < differences.size(); ++i) {
    differences[i] = std::abs(values[i + 1] - values[i]);
  }
  return Median(differences) / kMedianDifference;
}

}  // namespace benchwatch::stats
