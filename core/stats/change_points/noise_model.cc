#include "core/stats/change_points/noise_model.h"

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <numeric>

#include "core/stats/change_points/tuning.h"
#include "core/stats/numerics/order.h"

namespace benchwatch::stats {
namespace {

// No table reaches farther from its level.
constexpr int kMaxReach = 1024;
constexpr int kPriorReach = 6 * kCellsPerDeviation;

// Student's t with four degrees of freedom, for each cell.
double PriorDensity(int cell) {
  const double r = static_cast<double>(cell) / kCellsPerDeviation;
  const double base = 1 + r * r / 4;
  return 0.375 / kCellsPerDeviation / (base * base * std::sqrt(base));
}

// The table for a density whose first entry is for the residual `lowest`, where
// no point costs more than `spike_nats`.
GainTable ToGains(absl::Span<const double> density, int lowest,
                  double spike_nats) {
  const double floor = std::ranges::max(density) * std::exp(-spike_nats);
  const auto counts = [&](double value) { return value > floor; };
  const auto begin = std::ranges::find_if(density, counts);
  const auto end =
      std::find_if(density.rbegin(), density.rend(), counts).base();
  GainTable table{lowest + static_cast<int>(begin - density.begin()),
                  std::vector<int16_t>(end - begin)};
  std::transform(begin, end, table.gains.begin(), [&](double value) {
    return static_cast<int16_t>(
        counts(value) ? kGainPerNat * std::log(value / floor) + 0.5 : 0);
  });
  return table;
}

// Half the width of the kernel at a residual; far points are less exact.
int KernelReach(int residual) {
  return kNoiseTuning.kernel_cells +
         std::abs(residual) / kNoiseTuning.kernel_cells;
}

// The usual move of values that keep flipping between the same few; else 0.
double TimerTick(absl::Span<const double> values) {
  std::vector<double> moves;
  int flips = 0;
  double left = values.front();
  for (size_t i = 1; i < values.size(); ++i) {
    if (values[i] == values[i - 1]) continue;
    if (values[i] == left) ++flips;
    left = values[i - 1];
    moves.push_back(std::abs(values[i] - left));
  }
  const bool flickers =
      flips >= kNoiseTuning.timer_flips &&
      moves.size() >= kNoiseTuning.timer_moves * values.size();
  return flickers ? Median(moves) : 0;
}

}  // namespace

double NoiseScale(absl::Span<const double> values, double least) {
  const double noise = NeighbourNoise(values);
  // A coarse timer looks exact until it flips, so allow for half a tick.
  return std::max({least, noise, noise < least ? TimerTick(values) / 2 : 0});
}

std::vector<int> ToCells(absl::Span<const double> values, double noise) {
  constexpr int kLongestGap = 2 * kMaxReach + 2;
  const double per_unit = kCellsPerDeviation / noise;
  const auto [low, high] = std::ranges::minmax(values);
  std::vector<int> cells(values.size());
  if ((high - low) * per_unit < 2 * kLongestGap) {
    for (size_t i = 0; i < values.size(); ++i) {
      cells[i] = static_cast<int>((values[i] - low) * per_unit);
    }
    return cells;
  }
  std::vector<int> order(values.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {}, [&](int i) { return values[i]; });
  double position = 0;
  double previous = low;
  for (const int i : order) {
    position +=
        std::min<double>((values[i] - previous) * per_unit, kLongestGap);
    previous = values[i];
    cells[i] = static_cast<int>(position);
  }
  return cells;
}

GainTable HeavyTailedGains() {
  std::vector<double> density;
  for (int cell = -kPriorReach; cell <= kPriorReach; ++cell) {
    density.push_back(PriorDensity(cell));
  }
  return ToGains(density, -kPriorReach, kNoiseTuning.prior_spike_nats);
}

GainTable LearnGains(absl::Span<const int> residuals) {
  const auto [least, most] = std::ranges::minmax(residuals);
  const int low =
      std::clamp(least - KernelReach(least), -kMaxReach, -kPriorReach);
  const int high = std::clamp(most + KernelReach(most), kPriorReach, kMaxReach);
  std::vector<double> histogram(high - low + 1);
  for (const int residual : residuals) {
    if (residual >= low && residual <= high) ++histogram[residual - low];
  }

  std::vector<double> density(histogram.size());
  for (int cell = -kPriorReach; cell <= kPriorReach; ++cell) {
    density[cell - low] = kNoiseTuning.prior_points * PriorDensity(cell);
  }
  for (int centre = low; centre <= high; ++centre) {
    if (histogram[centre - low] == 0) continue;
    // A triangle, whose area is the centre's weight.
    const int reach = KernelReach(centre);
    const double slope = histogram[centre - low] / (reach * reach);
    const int last = std::min(high, centre + reach);
    for (int cell = std::max(low, centre - reach); cell <= last; ++cell) {
      density[cell - low] += slope * (reach - std::abs(cell - centre));
    }
  }
  return ToGains(density, low, kNoiseTuning.learned_spike_nats);
}

}  // namespace benchwatch::stats
